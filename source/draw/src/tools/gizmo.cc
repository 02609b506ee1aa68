#include "tools/overlays.hh"

namespace horopter::draw {

namespace {

/// In pixels, before the screen's scale.
constexpr float arm_length = 85.0f;

constexpr std::array all_handles{Handle::Free, Handle::X,  Handle::Y, Handle::Z,
                                 Handle::YZ,   Handle::ZX, Handle::XY};

/// A gizmo as one view sees it.
struct Figure {
  float3 center;
  float size;
  std::array<float3, 3> axes;
  float3 to_viewer;
  /// In the plane that faces the viewer.
  float3 across;
  float3 up;

  Figure(const Gizmo &gizmo, const Framing &framing)
      : center(row(gizmo.pose, 3)),
        size(arm_length * framing.scale * framing.pixel_size_at(center)),
        axes{row(gizmo.pose, 0), row(gizmo.pose, 1), row(gizmo.pose, 2)},
        to_viewer(normalize(row(tracer::middle(framing.camera.poses), 3) - center)),
        across(normalize(cross(row(tracer::middle(framing.camera.poses), 1), to_viewer))),
        up(cross(to_viewer, across))
  {
  }

  std::vector<float3> facing_circle(const float3 &at, float radius, int count = 48) const
  {
    return ellipse(at, across * (radius * size), up * (radius * size), count);
  }
};

void sketch_arm(Sketch &sketch, const Figure &figure, Tool tool, int axis, const Pen &pen)
{
  const float3 &direction = figure.axes[axis];
  // Seen end on, it could not be dragged.
  if (std::abs(dot(direction, figure.to_viewer)) > 0.985f) {
    return;
  }
  const float3 tip = figure.center + direction * figure.size;
  const float3 aside = normalize(cross(direction, figure.to_viewer)) * (0.065f * figure.size);
  const float3 neck = mix(figure.center, tip, tool == Tool::Move ? 0.8f : 1.0f);
  sketch.line(mix(figure.center, tip, 0.2f), neck, pen);
  const std::vector<float3> head = tool == Tool::Move ? std::vector{neck - aside, tip, neck + aside}
                                                      : figure.facing_circle(tip, 0.075f, 4);
  sketch.patch(head, pen);
  sketch.loop(head, {pen.color, 1.0f, 1.0f});
}

void sketch_tile(Sketch &sketch, const Figure &figure, int normal, const Pen &pen)
{
  if (std::abs(dot(figure.axes[normal], figure.to_viewer)) < 0.2f) {
    return;
  }
  const float3 u = figure.axes[(normal + 1) % 3] * figure.size;
  const float3 v = figure.axes[(normal + 2) % 3] * figure.size;
  const std::array<float3, 4> corners = rectangle(figure.center + (u + v) * 0.45f, u * 0.075f, v * 0.075f);
  sketch.patch(corners, pen.faded(0.5f));
  sketch.loop(corners, {pen.color, 1.0f, 1.0f});
}

void sketch_ring(Sketch &sketch, const Figure &figure, int axis, const Pen &pen, bool whole)
{
  const std::vector<float3> points = ellipse(figure.center, figure.axes[(axis + 1) % 3] * figure.size,
                                             figure.axes[(axis + 2) % 3] * figure.size, 64);
  for (size_t index = 0; index < points.size(); index++) {
    if (whole || dot(points[index] - figure.center, figure.to_viewer) > -0.15f * figure.size) {
      sketch.line(points[index], points[(index + 1) % points.size()], pen);
    }
  }
}

void sketch_handle(Sketch &sketch, const Gizmo &gizmo, const Figure &figure, Handle handle)
{
  const int axis = int(handle) % 3;
  Pen pen{handle == Handle::Free ? float4(0.9f, 0.9f, 0.9f, 0.8f) : axis_colors[axis], 2.0f, 1.0f};
  if (gizmo.highlight == handle) {
    pen = {mix(pen.color, float4(1.0f), 0.45f), 3.0f, 1.0f};
  }
  if (handle == Handle::Free) {
    const bool turns = gizmo.tool == Tool::Rotate;
    const std::vector<float3> circle = figure.facing_circle(figure.center, turns ? 1.2f : 0.13f);
    sketch.loop(circle, pen);
    if (!turns) {
      sketch.patch(circle, pen.faded(0.1f));
    }
  }
  else if (handle > Handle::Z) {
    if (gizmo.tool != Tool::Rotate) {
      sketch_tile(sketch, figure, axis, pen);
    }
  }
  else if (gizmo.tool == Tool::Rotate) {
    sketch_ring(sketch, figure, axis, pen, gizmo.dragging);
  }
  else {
    sketch_arm(sketch, figure, gizmo.tool, axis, pen);
  }
}

} // namespace

std::optional<Gizmo> gizmo_for(const kernel::Snapshot &snapshot, std::span<const int> objects, Tool tool)
{
  if (objects.empty()) {
    return std::nullopt;
  }
  float3 middle(0.0f);
  for (const int object : objects) {
    middle += row(snapshot.placements->at(object).pose, 3) / float(objects.size());
  }
  float4x4 pose = optics::rigid_pose(snapshot.placements->at(objects.back()).pose);
  if (tool != Tool::Scale || pose.determinant() < 0.5f) {
    pose.makeIdentity();
  }
  std::copy_n(&middle.x, 3, pose[3]);
  return Gizmo{tool, pose};
}

void sketch_gizmo(Sketch &sketch, const Gizmo &gizmo, const Framing &framing)
{
  const Figure figure(gizmo, framing);
  if (is_at_eye(framing, figure.center)) {
    return;
  }
  for (const Handle handle : all_handles) {
    if (!gizmo.dragging || gizmo.highlight == handle) {
      sketch_handle(sketch, gizmo, figure, handle);
    }
  }
  const Handle held = gizmo.dragging ? gizmo.highlight.value_or(Handle::Free) : Handle::Free;
  for (int axis = 0; axis < 3 && held != Handle::Free; axis++) {
    if ((axis == int(held) % 3) == (held <= Handle::Z)) {
      const float3 reach = figure.axes[axis] * (40.0f * figure.size);
      sketch.line(figure.center - reach, figure.center + reach,
                  Pen{axis_colors[axis], 1.0f, 0.5f}.faded(0.8f));
    }
  }
}

std::optional<Handle> handle_at(const Gizmo &gizmo, const Framing &framing, const Pointer &pointer)
{
  const Figure figure(gizmo, framing);
  std::optional<Handle> nearest;
  float distance = grab_distance;
  for (const Handle handle : all_handles) {
    Sketch sketch;
    sketch_handle(sketch, gizmo, figure, handle);
    if (const float apart = sketch.distance_to(framing, pointer); apart < distance) {
      nearest = handle;
      distance = apart;
    }
  }
  return is_at_eye(framing, figure.center) ? std::nullopt : nearest;
}

} // namespace horopter::draw
