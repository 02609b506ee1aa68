#include "draw/navigation.hh"

#include "kernel/objects.hh"

namespace horopter::draw {

namespace {

constexpr float shortest_distance = 1e-5f;
constexpr float longest_distance = 1e7f;

float4x4 turn_of(const dna::View3D &view)
{
  return kernel::to_matrix({.rotation = view.rotation});
}

} // namespace

float4x4 view_pose(const dna::View3D &view)
{
  return kernel::to_matrix({view.target + row(turn_of(view), 2) * view.distance, view.rotation});
}

void look_from(dna::View3D &view, const float4x4 &pose, float distance)
{
  const float4x4 rigid = optics::rigid_pose(pose);
  view.rotation = kernel::to_transform(rigid, view.rotation).rotation;
  view.distance = std::clamp(distance, shortest_distance, longest_distance);
  view.target = row(rigid, 3) - row(rigid, 2) * view.distance;
}

void orbit(dna::View3D &view, float2 angles)
{
  // Rotation about X comes first and about Z last, so these are the view's own X and the world's Z.
  view.rotation.x = std::remainder(view.rotation.x + angles.y, 360.0f);
  view.rotation.z = std::remainder(view.rotation.z + angles.x, 360.0f);
}

float2 orbit_angles(const Framing &framing, float2 drag)
{
  const bool upside_down = row(tracer::middle(framing.camera.poses), 1).z < -1e-3f;
  return drag * float2(upside_down ? 1.0f : -1.0f, -1.0f) * (0.4f / framing.scale);
}

void pan(dna::View3D &view, const Framing &framing, float2 drag)
{
  const float4x4 pose = optics::rigid_pose(tracer::middle(framing.camera.poses));
  const float metres = framing.pixel_size_at(row(pose, 3) - row(pose, 2) * view.distance);
  view.target += transform_direction(turn_of(view), float3(-drag.x, drag.y, 0.0f) * metres);
}

void zoom(dna::View3D &view, float factor, const std::optional<float3> &towards)
{
  const float distance = std::clamp(view.distance / factor, shortest_distance, longest_distance);
  view.target = mix(towards.value_or(view.target), view.target, distance / view.distance);
  view.distance = distance;
}

void frame_bounds(dna::View3D &view, const Bounds &bounds, int2 canvas_size)
{
  if (bounds.isEmpty()) {
    return;
  }
  view.target = bounds.center();
  const float focal = optics::focal_pixels({.lens = view.lens}, {canvas_size}).x;
  const float half_angle = std::atan(0.5f * std::min(canvas_size.x, canvas_size.y) / focal);
  if (const float radius = 0.5f * length(bounds.size()); radius > 0.0f) {
    view.distance = std::clamp(1.05f * radius / std::sin(half_angle), shortest_distance, longest_distance);
  }
}

Bounds bounds_of(const kernel::Snapshot &snapshot, std::span<const int> objects)
{
  Bounds bounds;
  for (const int object : objects) {
    const kernel::Snapshot::Placement &placement = snapshot.placements->at(object);
    bounds.extendBy(placement.bounds.isEmpty() ? Bounds(row(placement.pose, 3)) : placement.bounds);
  }
  return bounds;
}

void look_at_side(dna::View3D &view, Side side)
{
  static constexpr std::array<float3, 6> rotations{
      {{90, 0, 0}, {90, 0, 180}, {90, 0, 90}, {90, 0, -90}, {0, 0, 0}, {180, 0, 0}}};
  view.rotation = rotations[int(side)];
}

void pan_frame(dna::View3D &view, const Framing &framing, float2 drag)
{
  if (framing.frame) {
    const float2 moved = view.camera_pan + drag / framing.frame->size;
    view.camera_pan = {std::clamp(moved.x, -1.0f, 1.0f), std::clamp(moved.y, -1.0f, 1.0f)};
  }
}

void zoom_frame(dna::View3D &view, float factor)
{
  view.camera_zoom = std::clamp(view.camera_zoom * factor, 0.1f, 20.0f);
}

void look_around(dna::Seat &seat, float2 drag, int2 canvas_size)
{
  const float per_pixel =
      degrees(2.0f * std::tan(0.5f * radians(seat.field_of_view))) / std::max(canvas_size.x, canvas_size.y);
  seat.look = {std::remainder(seat.look.x - drag.x * per_pixel, 360.0f),
               std::clamp(seat.look.y + drag.y * per_pixel, -90.0f, 90.0f)};
}

void zoom(dna::Seat &seat, float factor)
{
  seat.field_of_view = std::clamp(seat.field_of_view / factor, 10.0f, 140.0f);
}

} // namespace horopter::draw
