#include "tools/overlays.hh"

namespace horopter::draw {

namespace {

constexpr std::array<const char *, 7> handle_names{" X", " Y", " Z", " YZ", " ZX", " XY", ""};

float snapped(float value, float step)
{
  return step * std::round(value / step);
}

float3 viewer_of(const Framing &framing)
{
  return row(tracer::middle(framing.camera.poses), 3);
}

/// Where the drag of a point is measured: at the point or, for the camera being looked through, ahead of it.
float3 anchor_of(const Framing &framing, const float3 &point)
{
  const float4x4 pose = optics::rigid_pose(tracer::middle(framing.camera.poses));
  return is_at_eye(framing, point)
             ? row(pose, 3) - row(pose, 2) * framing.camera.optics.stereo.convergence_distance
             : point;
}

float3 towards_viewer(const Framing &framing, const float3 &point)
{
  return framing.camera.optics.is_panoramic() ? normalize(viewer_of(framing) - anchor_of(framing, point))
                                              : normalize(row(tracer::middle(framing.camera.poses), 2));
}

/// The movement within a plane between two pointers. Beyond the plane's horizon it stays finite.
float3 slide(const Framing &framing, const Pointer &start, const Pointer &now, const float3 &point,
             const float3 &normal)
{
  const auto meet = [&](const optics::Ray &ray) {
    const float height = dot(point - ray.origin, normal);
    const float approach = std::max(dot(ray.direction, normal) * std::copysign(1.0f, height), 0.01f);
    return ray.at(std::abs(height) / approach);
  };
  const std::optional<optics::Ray> from = framing.ray(start);
  const std::optional<optics::Ray> to = framing.ray(now);
  const float3 moved = from && to ? meet(*to) - meet(*from) : float3(0.0f);
  return moved - normal * dot(moved, normal);
}

/// The same along a line, by way of the plane through it that faces the viewer best. Seen end on, a line is
/// followed by moving the pointer up and down.
float slide_along(const Framing &framing, const Pointer &start, const Pointer &now, const float3 &point,
                  const float3 &axis)
{
  const float3 sight = normalize(viewer_of(framing) - point);
  const float3 facing = sight - axis * dot(sight, axis);
  if (length(facing) < 0.05f) {
    return (now.position.y - start.position.y) * framing.pixel_size_at(point) *
           std::copysign(2.0f, dot(sight, axis));
  }
  return dot(slide(framing, start, now, point, normalize(facing)), axis);
}

float2 center_on_canvas(const Framing &framing, const Gizmo &gizmo, const Pointer &pointer)
{
  return framing.project(anchor_of(framing, row(gizmo.pose, 3)), framing.eye_of(pointer))
      .value_or(float2(framing.layout.canvas_size()) * 0.5f);
}

} // namespace

TransformDrag::TransformDrag(const Gizmo &gizmo, Handle handle, Framing framing, const Pointer &start)
    : gizmo_(gizmo), handle_(handle), framing_(std::move(framing)), start_(start), now_(start)
{
}

void TransformDrag::constrain(Handle handle)
{
  handle_ = handle;
}

void TransformDrag::move_to(const Pointer &pointer, bool snap)
{
  const float2 center = center_on_canvas(framing_, gizmo_, start_);
  const float2 from = now_.position - center;
  const float2 to = pointer.position - center;
  // The canvas has y down, so this is anticlockwise as it is seen.
  swept_ -= std::atan2(from.cross(to), from.dot(to));
  now_ = pointer;
  snap_ = snap;
}

void TransformDrag::type_amount(std::optional<float> amount)
{
  typed_ = amount;
}

float3 TransformDrag::translation() const
{
  const int axis = int(handle_) % 3;
  if (typed_) {
    return row(gizmo_.pose, handle_ == Handle::Free ? 0
                            : handle_ > Handle::Z   ? (axis + 1) % 3
                                                    : axis) *
           *typed_;
  }
  const float3 point = anchor_of(framing_, row(gizmo_.pose, 3));
  const float3 direction = row(gizmo_.pose, axis);
  const float3 moved = handle_ <= Handle::Z
                           ? direction * slide_along(framing_, start_, now_, point, direction)
                           : slide(framing_, start_, now_, point,
                                   handle_ == Handle::Free ? towards_viewer(framing_, point) : direction);
  if (!snap_) {
    return moved;
  }
  const float step =
      std::pow(10.0f, std::ceil(std::log10(8.0f * framing_.scale * framing_.pixel_size_at(point))));
  float3 rounded(0.0f);
  for (int index = 0; index < 3; index++) {
    rounded += row(gizmo_.pose, index) * snapped(dot(moved, row(gizmo_.pose, index)), step);
  }
  return rounded;
}

float3 TransformDrag::turn_axis() const
{
  return handle_ == Handle::Free ? towards_viewer(framing_, row(gizmo_.pose, 3))
                                 : row(gizmo_.pose, int(handle_) % 3);
}

float TransformDrag::angle() const
{
  const float3 sight = viewer_of(framing_) - anchor_of(framing_, row(gizmo_.pose, 3));
  const float turned = degrees(swept_) * (dot(turn_axis(), sight) < 0.0f ? -1.0f : 1.0f);
  return typed_.value_or(snap_ ? snapped(turned, 5.0f) : turned);
}

float TransformDrag::factor() const
{
  const float2 center = center_on_canvas(framing_, gizmo_, start_);
  // From a press close to the middle, the ratio of distances would leap.
  const float before = (start_.position - center).length();
  const float grown =
      1.0f + ((now_.position - center).length() - before) / std::max(before, 40.0f * framing_.scale);
  return typed_.value_or(std::max(snap_ ? snapped(grown, 0.1f) : grown, 0.001f));
}

float4x4 TransformDrag::change() const
{
  if (gizmo_.tool == Tool::Move) {
    return float4x4().setTranslation(translation());
  }
  if (gizmo_.tool == Tool::Rotate) {
    const float3 center = row(gizmo_.pose, 3);
    return float4x4().setTranslation(-center) * float4x4().setAxisAngle(turn_axis(), radians(angle())) *
           float4x4().setTranslation(center);
  }
  float3 factors(handle_ <= Handle::Z ? 1.0f : factor());
  if (handle_ != Handle::Free) {
    factors[int(handle_) % 3] = handle_ <= Handle::Z ? factor() : 1.0f;
  }
  return gizmo_.pose.inverse() * float4x4().setScale(factors) * gizmo_.pose;
}

std::string TransformDrag::describe() const
{
  const char *name = handle_names[int(handle_)];
  if (gizmo_.tool == Tool::Rotate) {
    return fmt::format("Rotate{} {:.1f}°", handle_ == Handle::Free ? "" : handle_names[int(handle_) % 3],
                       angle());
  }
  if (gizmo_.tool == Tool::Scale) {
    return fmt::format("Scale{} {:.3f}", name, factor());
  }
  const float3 moved = translation();
  if (handle_ <= Handle::Z) {
    return fmt::format("Move{} {:.3f} m", name, dot(moved, row(gizmo_.pose, int(handle_))));
  }
  return fmt::format("Move{} {:.3f}, {:.3f}, {:.3f} m", name, moved.x, moved.y, moved.z);
}

Gizmo TransformDrag::gizmo() const
{
  const Handle shown =
      gizmo_.tool == Tool::Rotate && handle_ != Handle::Free ? Handle(int(handle_) % 3) : handle_;
  return {gizmo_.tool, gizmo_.tool == Tool::Move ? gizmo_.pose * change() : gizmo_.pose, shown, true};
}

float dragged_convergence(const tracer::PlacedCamera &camera, const Framing &framing, const Pointer &start,
                          const Pointer &now)
{
  const float4x4 pose = optics::rigid_pose(tracer::middle(camera.poses));
  const float distance = camera.optics.stereo.convergence_distance;
  const float3 ahead = -row(pose, 2);
  const float moved = slide_along(framing, start, now, row(pose, 3) + ahead * distance, ahead);
  return std::max(distance + moved, std::min(camera.optics.clip_start, distance));
}

} // namespace horopter::draw
