#pragma once

#include "optics/eye.hh"
#include "optics/projection.hh"

namespace horopter::optics {

/// In world space. What the camera sees lies from `start` to `end` along the unit direction.
struct Ray {
  float3 origin;
  float3 direction;
  float start = 0.0f;
  float end = infinity;

  float3 at(float distance) const { return origin + direction * distance; }
};

/// A camera pose without its scale and shear, which change neither the picture nor the stereo distances.
float4x4 rigid_pose(const float4x4 &pose);

/// What one eye of a placed camera sees, or with no eye the mono camera. The GL matrices, the ray of a pixel
/// and the pixel of a point all come from here. Domes and panoramas get omnidirectional stereo. A `lens`
/// argument is a point of the unit disk, which matters only with depth of field.
class View {
public:
  View(const Camera &camera, const Raster &raster, const float4x4 &camera_to_world, std::optional<Eye> eye);

  /// The same view with the camera in another pose, which must be rigid.
  View moved_to(const float4x4 &camera_to_world) const;

  std::optional<Ray> ray(float2 pixel, float2 lens = float2(0.0f)) const;
  /// May lie outside the raster. Clipping is ignored.
  std::optional<float2> project(const float3 &point, float2 lens = float2(0.0f)) const;
  /// Where something infinitely far along `direction` appears.
  std::optional<float2> project_direction(const float3 &direction) const;

  /// The area of a pixel's beam at unit distance, for a ray of this view.
  float pixel_solid_angle(const Ray &ray) const;
  /// False close to a panorama's poles, where the eyes move so fast that beams cross and that area does not
  /// hold.
  bool has_even_beams_at(const float3 &point) const;
  /// What the depth pass holds: the distance along the view's axis or, in a panorama, from its centre.
  float depth(const float3 &point) const;
  /// Where a panorama's eye is, from the centre, for the line of sight `direction` from the centre.
  float3 eye_offset(const float3 &direction) const;

  /// The eye's own pose; a panorama's is its centre's.
  const float4x4 &eye_to_world() const { return eye_to_world_; }
  /// For perspective views: OpenGL's clip space, y up.
  float4x4 eye_to_clip() const;

  const Projection &projection() const { return projection_; }
  bool has_depth_of_field() const { return aperture_radius_ > 0.0f; }

private:
  bool is_panoramic() const { return projection_.type() != CameraType::Perspective; }
  float3 to_eye_space(const float3 &direction) const;
  float3 up_axis() const;

  Projection projection_;
  float4x4 eye_to_camera_;
  float4x4 eye_to_world_;
  float clip_start_;
  float clip_end_;
  float aperture_radius_ = 0.0f;
  float focus_distance_;
  DomeSettings dome_;
  /// Signed: negative for the left eye.
  float circle_radius_ = 0.0f;
  float inverse_convergence_ = 0.0f;
};

} // namespace horopter::optics
