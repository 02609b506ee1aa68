#include "optics/view.hh"

#include "optics/parallax.hh"

#include <utility>

namespace horopter::optics {

namespace {

/// The eye's place along the baseline, in interocular distances.
float baseline_position(const Camera &camera, std::optional<Eye> eye)
{
  if (!eye || camera.is_panoramic()) {
    return 0.0f;
  }
  const Pivot pivot = camera.stereo.pivot;
  return 0.5f * (side(*eye) + (pivot == Pivot::Left ? 1.0f : pivot == Pivot::Right ? -1.0f : 0.0f));
}

float off_axis_shift(const Camera &camera, const Raster &raster, std::optional<Eye> eye)
{
  const StereoSettings &stereo = camera.stereo;
  if (stereo.convergence_mode != ConvergenceMode::OffAxis) {
    return 0.0f;
  }
  return focal_pixels(camera, raster).x * baseline_position(camera, eye) * stereo.interocular_distance /
         stereo.convergence_distance;
}

float4x4 place_eye(const StereoSettings &stereo, float position)
{
  float4x4 pose;
  const float offset = position * stereo.interocular_distance;
  pose[3][0] = offset;
  if (stereo.convergence_mode == ConvergenceMode::Toe) {
    const float toe = std::atan(0.5f * stereo.interocular_distance / stereo.convergence_distance);
    const float yaw = 2.0f * position * toe;
    pose[0][0] = pose[2][2] = std::cos(yaw);
    pose[2][0] = std::sin(yaw);
    pose[0][2] = -pose[2][0];
    if (stereo.pivot != Pivot::Center) {
      // The centred rig, moved rigidly so that the pivot eye lies on the camera.
      pose[3][0] = offset * std::cos(toe);
      pose[3][2] = -std::abs(offset) * std::sin(toe);
    }
  }
  return pose;
}

} // namespace

float4x4 rigid_pose(const float4x4 &pose)
{
  const float3 z = normalize(row(pose, 2));
  const float3 y = normalize(row(pose, 1) - z * dot(row(pose, 1), z));
  const float3 x = cross(y, z);
  const float3 origin = row(pose, 3);
  return {x.x, x.y, x.z, 0.0f, y.x, y.y, y.z, 0.0f, z.x, z.y, z.z, 0.0f, origin.x, origin.y, origin.z, 1.0f};
}

View::View(const Camera &camera, const Raster &raster, const float4x4 &camera_to_world,
           std::optional<Eye> eye)
    : projection_(camera, raster, off_axis_shift(camera, raster, eye)),
      eye_to_camera_(place_eye(camera.stereo, baseline_position(camera, eye))),
      eye_to_world_(eye_to_camera_ * rigid_pose(camera_to_world)),
      clip_start_(camera.clip_start),
      clip_end_(camera.clip_end),
      focus_distance_(camera.dof.focus_distance),
      dome_(camera.dome)
{
  if (!camera.is_panoramic()) {
    aperture_radius_ = camera.dof.enabled ? 0.5e-3f * camera.lens / camera.dof.f_stop : 0.0f;
  }
  else if (eye) {
    circle_radius_ = 0.5f * side(*eye) * camera.stereo.interocular_distance;
    inverse_convergence_ = inverse_convergence(camera.stereo);
  }
}

View View::moved_to(const float4x4 &camera_to_world) const
{
  View moved = *this;
  moved.eye_to_world_ = eye_to_camera_ * camera_to_world;
  return moved;
}

float3 View::to_eye_space(const float3 &direction) const
{
  return {dot(direction, row(eye_to_world_, 0)), dot(direction, row(eye_to_world_, 1)),
          dot(direction, row(eye_to_world_, 2))};
}

float3 View::up_axis() const
{
  return dome_.up == DomeUp::World ? float3(0.0f, 0.0f, 1.0f) : row(eye_to_world_, 1);
}

float3 View::eye_offset(const float3 &direction) const
{
  if (circle_radius_ == 0.0f) {
    return float3(0.0f);
  }
  const float3 up = up_axis();
  float radius = circle_radius_;
  if (dome_.pole_merge) {
    const float elevation = degrees(std::asin(std::min(std::abs(dot(direction, up)), 1.0f)));
    const float span = std::max(dome_.pole_merge_to - dome_.pole_merge_from, 1e-3f);
    radius *= std::cos(0.5f * pi * std::clamp((elevation - dome_.pole_merge_from) / span, 0.0f, 1.0f));
  }
  return normalize(cross(direction, up)) * radius;
}

std::optional<Ray> View::ray(float2 pixel, float2 lens) const
{
  std::optional<float3> local = projection_.direction(pixel);
  if (!local) {
    return std::nullopt;
  }
  if (is_panoramic()) {
    const float3 sight = transform_direction(eye_to_world_, *local);
    const float3 offset = eye_offset(sight);
    return Ray{row(eye_to_world_, 3) + offset, normalize(sight - offset * inverse_convergence_), clip_start_,
               clip_end_};
  }
  const float3 on_lens(lens.x * aperture_radius_, lens.y * aperture_radius_, 0.0f);
  if (has_depth_of_field()) {
    local = normalize(*local * (focus_distance_ / -local->z) - on_lens);
  }
  const float stretch = -1.0f / local->z;
  return Ray{transform_point(eye_to_world_, on_lens), transform_direction(eye_to_world_, *local),
             clip_start_ * stretch, clip_end_ * stretch};
}

std::optional<float2> View::project(const float3 &point, float2 lens) const
{
  const float3 from_eye = point - row(eye_to_world_, 3);
  if (!is_panoramic()) {
    float3 local = to_eye_space(from_eye);
    if (has_depth_of_field()) {
      local -= float3(lens.x, lens.y, 0.0f) * (aperture_radius_ * (1.0f + local.z / focus_distance_));
    }
    return projection_.pixel(local);
  }
  if (circle_radius_ == 0.0f) {
    return projection_.pixel(to_eye_space(from_eye));
  }
  // The point is t * sight + (1 - t / c) * offset(sight), with the two at right angles. The offset
  // turns slowly with the line of sight, so substitution settles in a few rounds.
  float3 sight = normalize(from_eye);
  for (int round = 0; round < 24; round++) {
    const float3 along = from_eye - eye_offset(sight) * (1.0f - dot(from_eye, sight) * inverse_convergence_);
    const float3 previous = std::exchange(sight, normalize(along));
    if ((sight - previous).length2() < square(2e-6f)) {
      return projection_.pixel(to_eye_space(sight));
    }
  }
  return std::nullopt;
}

std::optional<float2> View::project_direction(const float3 &direction) const
{
  if (inverse_convergence_ == 0.0f) {
    return projection_.pixel(to_eye_space(direction));
  }
  return project(row(eye_to_world_, 3) + direction * (1e6f / inverse_convergence_));
}

float View::pixel_solid_angle(const Ray &ray) const
{
  float3 sight = ray.direction;
  if (inverse_convergence_ > 0.0f) {
    const float3 toe = (ray.origin - row(eye_to_world_, 3)) * inverse_convergence_;
    sight = sight * std::sqrt(1.0f + toe.length2()) + toe;
  }
  return projection_.pixel_solid_angle(to_eye_space(sight));
}

bool View::has_even_beams_at(const float3 &point) const
{
  if (circle_radius_ == 0.0f) {
    return true;
  }
  const float3 from_center = point - row(eye_to_world_, 3);
  const float from_axis = length(cross(from_center, up_axis()));
  const float elevation =
      degrees(std::atan2(std::abs(dot(from_center, up_axis())), from_axis - std::abs(circle_radius_)));
  return from_axis > 12.0f * std::abs(circle_radius_) ||
         elevation < (dome_.pole_merge ? dome_.pole_merge_from : 80.0f);
}

float View::depth(const float3 &point) const
{
  const float3 from_eye = point - row(eye_to_world_, 3);
  return is_panoramic() ? length(from_eye) : -dot(from_eye, row(eye_to_world_, 2));
}

float4x4 View::eye_to_clip() const
{
  const float2 half_size = float2(projection_.size()) * 0.5f;
  const float2 scale = projection_.scale() / half_size;
  const float2 center = projection_.center() / half_size - float2(1.0f);
  const float depth_range = clip_end_ - clip_start_;
  float4x4 matrix(0.0f);
  matrix[0][0] = scale.x;
  matrix[1][1] = scale.y;
  matrix[2][0] = -center.x;
  matrix[2][1] = center.y;
  matrix[2][2] = -(clip_end_ + clip_start_) / depth_range;
  matrix[2][3] = -1.0f;
  matrix[3][2] = -2.0f * clip_end_ * clip_start_ / depth_range;
  return matrix;
}

} // namespace horopter::optics
