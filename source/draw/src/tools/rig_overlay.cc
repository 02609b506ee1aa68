#include "optics/parallax.hh"
#include "tools/overlays.hh"

namespace horopter::draw {

namespace {

constexpr PerEye<Pen> eye_pens{{{1.0f, 0.36f, 0.33f, 0.9f}, 1.25f, 0.2f},
                               {{0.25f, 0.85f, 0.95f, 0.9f}, 1.25f, 0.2f}};
constexpr Pen screen_pen{{0.45f, 0.95f, 0.6f, 0.9f}, 1.5f, 0.25f};
constexpr Pen near_pen{{1.0f, 0.45f, 0.35f, 0.8f}, 1.25f, 0.2f};
constexpr Pen far_pen{{0.4f, 0.6f, 1.0f, 0.8f}, 1.25f, 0.2f};
constexpr Pen window_pen{{1.0f, 0.85f, 0.2f, 0.9f}, 2.0f, 0.3f};

Pen fill_of(const Pen &pen, float opacity)
{
  return {pen.faded(opacity).color};
}

/// The active camera, as the overlays see it.
struct Rig {
  optics::Camera camera;
  optics::Raster raster;
  float4x4 pose;

  explicit Rig(const kernel::Snapshot &snapshot)
      : camera(snapshot.camera->optics),
        raster(snapshot.shot.render.raster),
        pose(optics::rigid_pose(tracer::middle(snapshot.camera->poses)))
  {
  }

  optics::View view(std::optional<Eye> eye = std::nullopt) const { return {camera, raster, pose, eye}; }
  float3 on_axis(float depth) const { return row(pose, 3) - row(pose, 2) * depth; }
  /// Of a share of the width.
  float depth_at(float parallax) const { return optics::depth_at(camera, raster, parallax * raster.size.x); }
  bool converges() const { return camera.stereo.convergence_mode != optics::ConvergenceMode::Parallel; }

  /// A rectangle or, around a panorama, a circle.
  std::vector<float3> outline(float depth) const
  {
    if (!camera.is_panoramic()) {
      const std::array<float3, 4> corners = picture_corners(view(), depth);
      return {corners.begin(), corners.end()};
    }
    const bool level = camera.dome.up == optics::DomeUp::World;
    return ellipse(row(pose, 3), (level ? float3(1, 0, 0) : row(pose, 0)) * depth,
                   (level ? float3(0, 1, 0) : row(pose, 2)) * depth);
  }
};

bool shows_rig(const kernel::Snapshot &snapshot, const dna::View3D &view, const Framing &framing)
{
  return view.overlays.enabled && snapshot.camera && snapshot.shot.scene.stereo.enabled && !framing.frame;
}

void sketch_plane(Sketch &sketch, const Rig &rig, float depth, const Pen &pen)
{
  sketch.loop(rig.outline(depth), pen);
  if (!rig.camera.is_panoramic()) {
    sketch.patch(rig.outline(depth), fill_of(pen, 0.1f));
  }
}

/// What both eyes see between two depths.
void sketch_volume(Sketch &sketch, const Rig &rig, float near, float far)
{
  const auto shared = [&](float depth) {
    const std::array<float3, 4> left = picture_corners(rig.view(Eye::Left), depth);
    const std::array<float3, 4> right = picture_corners(rig.view(Eye::Right), depth);
    const bool left_is_further_right = dot(left[0] - right[0], row(rig.pose, 0)) > 0.0f;
    const auto &at_left = left_is_further_right ? left : right;
    const auto &at_right = left_is_further_right ? right : left;
    return std::array{at_left[0], at_right[1], at_right[2], at_left[3]};
  };
  const float screen = std::clamp(rig.converges() ? rig.camera.stereo.convergence_distance : far, near, far);
  for (const auto &[from, to, pen] : {std::tuple(near, screen, near_pen), std::tuple(screen, far, far_pen)}) {
    const std::array<float3, 4> front = shared(from);
    const std::array<float3, 4> back = shared(to);
    for (int side = 0; side < 4 && to > from; side++) {
      const int next = (side + 1) % 4;
      sketch.line(front[side], back[side], pen.faded(0.6f));
      sketch.patch(std::array{front[side], front[next], back[next], back[side]}, fill_of(pen, 0.07f));
    }
  }
}

/// Each corner lies where the two eyes' masks, seen together, put it.
void sketch_window(Sketch &sketch, const Rig &rig, float farthest)
{
  const optics::WindowMask left = optics::window_mask(rig.camera, rig.raster, Eye::Left);
  const optics::WindowMask right = optics::window_mask(rig.camera, rig.raster, Eye::Right);
  if (left.is_empty() && right.is_empty()) {
    return;
  }
  const std::array<float, 4> parallax{-left.left.x, -right.right.x, -right.right.y, -left.left.y};
  std::array<float3, 4> corners;
  for (int index = 0; index < 4; index++) {
    const float depth = std::min(optics::depth_at(rig.camera, rig.raster, parallax[index]), farthest);
    corners[index] = picture_corners(rig.view(), depth)[index];
  }
  sketch.loop(corners, window_pen);
}

} // namespace

void sketch_convergence_handle(Sketch &sketch, const kernel::Snapshot &snapshot, const dna::View3D &view,
                               const Framing &framing, bool highlight)
{
  if (!shows_rig(snapshot, view, framing) || !view.overlays.convergence_plane || !Rig(snapshot).converges()) {
    return;
  }
  const Rig rig(snapshot);
  const Pen pen = highlight ? Pen{{0.85f, 1.0f, 0.9f, 1.0f}, 2.5f, 0.6f} : screen_pen;
  const float depth = rig.camera.stereo.convergence_distance;
  sketch.loop(rig.outline(depth), pen);

  const float3 knob = rig.on_axis(depth);
  const float radius = 5.0f * framing.pixel_size_at(knob) * framing.scale;
  const float4x4 viewer = tracer::middle(framing.camera.poses);
  const std::vector<float3> disc = ellipse(knob, row(viewer, 0) * radius, row(viewer, 1) * radius, 16);
  sketch.patch(disc, {pen.color, 1.0f, 0.7f});
  sketch.loop(disc, pen);
}

void sketch_rig(Sketch &sketch, const kernel::Snapshot &snapshot, const dna::View3D &view,
                const Framing &framing, bool highlight_plane)
{
  if (!shows_rig(snapshot, view, framing)) {
    return;
  }
  const Rig rig(snapshot);
  const dna::Overlays &overlays = view.overlays;
  const float screen = rig.camera.stereo.convergence_distance;
  sketch_convergence_handle(sketch, snapshot, view, framing, highlight_plane);
  if (rig.camera.is_panoramic()) {
    if (overlays.eye_cameras) {
      sketch.loop(rig.outline(0.5f * rig.camera.stereo.interocular_distance), eye_pens.right);
    }
    return;
  }

  if (overlays.eye_cameras) {
    const float size = 55.0f * framing.pixel_size_at(row(rig.pose, 3)) * framing.scale;
    for (const Eye eye : both_eyes) {
      sketch_camera(sketch, rig.view(eye), size, eye_pens[eye]);
      const optics::Ray axis = *rig.view(eye).ray(float2(rig.raster.size) * 0.5f);
      sketch.line(axis.origin, axis.at(screen), eye_pens[eye].faded(0.45f));
    }
  }
  if (overlays.convergence_plane && rig.converges()) {
    sketch.patch(rig.outline(screen), fill_of(screen_pen, 0.12f));
  }

  // A budget that reaches infinity has no far plane; the volume then ends behind the scene.
  const float scene_end = snapshot.bounds.isEmpty() ? 0.0f
                                                    : rig.view().depth(snapshot.bounds.center()) +
                                                          0.5f * length(snapshot.bounds.size());
  const float farthest = std::min(std::max(scene_end, 2.0f * screen), rig.camera.clip_end);
  const optics::DepthBudget budget = snapshot.shot.scene.screen.budget();
  const float near = std::min(rig.depth_at(budget.in_front), farthest);
  const float far = rig.depth_at(budget.behind);
  if (overlays.near_far_planes) {
    sketch_plane(sketch, rig, near, near_pen);
    if (far < rig.camera.clip_end) {
      sketch_plane(sketch, rig, far, far_pen);
    }
  }
  if (overlays.stereo_volume) {
    sketch_volume(sketch, rig, near, far < rig.camera.clip_end ? far : farthest);
  }
  if (overlays.floating_window) {
    sketch_window(sketch, rig, farthest);
  }
}

bool is_on_convergence_plane(const kernel::Snapshot &snapshot, const dna::View3D &view,
                             const Framing &framing, const Pointer &pointer)
{
  Sketch handle;
  sketch_convergence_handle(handle, snapshot, view, framing, false);
  return handle.distance_to(framing, pointer) < grab_distance;
}

} // namespace horopter::draw
