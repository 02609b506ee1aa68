#include "draw/framing.hh"

#include "draw/navigation.hh"
#include "scene/scene_renderer.hh"
#include "seat.hh"

namespace horopter::draw {

namespace {

tracer::Views views_of(const dna::Shot &shot, const dna::ViewStereo &stereo)
{
  if (!shot.scene.stereo.enabled) {
    return tracer::Views::Mono;
  }
  static constexpr std::array views{tracer::Views::Both, tracer::Views::Left, tracer::Views::Right};
  return views[int(stereo.eye)];
}

/// The target lies on the screen, and infinity a comfortable way behind it.
tracer::PlacedCamera free_camera(const dna::View3D &view, const Bounds &scene)
{
  constexpr float parallax_of_infinity = 0.015f;
  const float4x4 pose = view_pose(view);
  const float reach = scene.isEmpty() ? 0.0f : length(scene.center() - row(pose, 3)) + length(scene.size());
  optics::Camera camera{.lens = view.lens,
                        .clip_start = 0.01f * view.distance,
                        .clip_end = std::max(100.0f * view.distance, reach)};
  camera.stereo.convergence_distance = view.distance;
  camera.stereo.interocular_distance =
      parallax_of_infinity * view.distance * camera.sensor_width / camera.lens;
  return {camera, {pose}};
}

/// In whole pixels, so that the picture is never resampled.
Area fitted_frame(const optics::Raster &raster, const dna::View3D &view, int2 canvas, bool fills)
{
  const float2 shape = float2(raster.size) * raster.pixel_aspect;
  const float fit = std::min(canvas.x / shape.x, canvas.y / shape.y);
  const float2 size = shape * (fit * (fills ? 1.0f : 0.92f * view.camera_zoom));
  const float2 origin = (float2(canvas) - size) * 0.5f + (fills ? float2(0.0f) : view.camera_pan * size);
  return {{std::round(origin.x), std::round(origin.y)},
          {std::max(std::round(size.x), 1.0f), std::max(std::round(size.y), 1.0f)}};
}

/// The same lines of sight over `picture` that the camera has over `frame`, with square pixels.
optics::Camera extended(optics::Camera camera, const optics::Raster &raster, const Area &frame,
                        const Area &picture)
{
  const optics::Projection projection(camera, raster);
  const float focal = projection.scale().x * frame.size.x / raster.size.x;
  const float2 center = frame.to_canvas(projection.center(), raster.size) - picture.origin;
  // The sensor changes and not the lens, which also sets the depth of field.
  camera.sensor_fit = optics::SensorFit::Horizontal;
  camera.sensor_width = camera.lens * picture.size.x / focal;
  camera.shift_x = (0.5f * picture.size.x - center.x) / picture.size.x;
  camera.shift_y = (center.y - 0.5f * picture.size.y) / picture.size.x;
  return camera;
}

} // namespace

Framing::Framing(const kernel::Snapshot &snapshot, const dna::View3D &view, const Screen &screen)
    : views(views_of(snapshot.shot, screen.stereo)),
      layout(screen, views == tracer::Views::Both),
      scale(screen.scale)
{
  const int2 canvas = layout.canvas_size();
  picture = {float2(0.0f), float2(canvas)};
  if (!view.camera_view || !snapshot.camera) {
    camera = free_camera(view, snapshot.bounds);
    raster = scaled({canvas}, view.draw.render_scale);
    return;
  }

  camera = *snapshot.camera;
  const optics::Raster &shot_raster = snapshot.shot.render.raster;
  if (view.seat.enabled && camera.optics.is_panoramic()) {
    seat = view.seat;
  }
  is_warped = view.warp && !seat && !snapshot.shot.camera()->camera.warp_mesh.empty();
  frame = fitted_frame(shot_raster, view, canvas, screen.is_output || seat || is_warped);
  if (camera.optics.is_panoramic() || is_warped) {
    picture = *frame;
    // A seat or a mirror magnifies the picture. Zooming in adds no detail beyond the render's own.
    const float wanted = frame->size.x * (seat || is_warped ? 2.0f : 1.0f);
    const float width = std::min(wanted, float(std::max(shot_raster.size.x, canvas.x)));
    raster = scaled(shot_raster, view.draw.render_scale * width / shot_raster.size.x);
    return;
  }
  if (screen.is_output) {
    picture = *frame;
  }
  camera.optics = extended(camera.optics, shot_raster, *frame, picture);
  raster = scaled({int2(picture.size)}, view.draw.render_scale);
}

optics::View Framing::view(std::optional<Eye> eye, int rig) const
{
  return {camera.for_rig(rig <= int(camera.rigs.size()) ? rig : 0), raster, tracer::middle(camera.poses),
          eye};
}

std::optional<Eye> Framing::eye_of(const Pointer &pointer) const
{
  return views == tracer::Views::Both ? pointer.eye : eyes_of(views)[0];
}

std::optional<float2> Framing::to_raster(float2 position) const
{
  if (seat) {
    return SeatMap(*seat, image::lens_of(camera.optics, raster), raster, layout.canvas_size())
        .to_picture(position);
  }
  return is_warped ? std::nullopt : std::optional(picture.to_picture(position, raster.size));
}

std::optional<float2> Framing::to_canvas(std::optional<float2> pixel) const
{
  if (!pixel || is_warped) {
    return std::nullopt;
  }
  if (seat) {
    return SeatMap(*seat, image::lens_of(camera.optics, raster), raster, layout.canvas_size())
        .to_canvas(*pixel);
  }
  return picture.to_canvas(*pixel, raster.size);
}

std::optional<optics::Ray> Framing::ray(const Pointer &pointer, int rig) const
{
  const std::optional<float2> pixel = to_raster(pointer.position);
  if (!pixel) {
    return std::nullopt;
  }
  if (const std::optional<Eye> eye = eye_of(pointer); eye || views == tracer::Views::Mono) {
    return view(eye, rig).ray(*pixel);
  }
  std::optional<optics::Ray> fused = view(Eye::Left, rig).ray(*pixel);
  if (const std::optional<optics::Ray> right = view(Eye::Right, rig).ray(*pixel); fused && right) {
    fused->origin = mix(fused->origin, right->origin, 0.5f);
    fused->direction = normalize(fused->direction + right->direction);
  }
  return fused;
}

std::optional<float2> Framing::project(const float3 &point, std::optional<Eye> eye) const
{
  if (eye || views != tracer::Views::Both) {
    return to_canvas(view(eye_of({.eye = eye})).project(point));
  }
  const std::optional<float2> left = project(point, Eye::Left);
  const std::optional<float2> right = project(point, Eye::Right);
  if (!left || !right) {
    return std::nullopt;
  }
  // At a panorama's seam the two can be a picture apart.
  return camera.optics.is_panoramic() ? to_canvas(view(std::nullopt).project(point))
                                      : mix(*left, *right, 0.5f);
}

float Framing::pixel_size_at(const float3 &point) const
{
  const optics::View mono = view(std::nullopt);
  const float depth = std::max(mono.depth(point), camera.optics.clip_start);
  if (seat) {
    return depth * 2.0f * std::tan(0.5f * radians(seat->field_of_view)) / layout.canvas_size().x;
  }
  const float per_pixel = std::sqrt(mono.projection().pixel_solid_angle({0.0f, 0.0f, -1.0f}));
  return depth * per_pixel * raster.size.x / picture.size.x;
}

} // namespace horopter::draw
