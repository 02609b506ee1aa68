#pragma once

#include "optics/camera.hh"

#include <optional>

namespace horopter::optics {

/// A square 90 degree view along `forward`.
struct CubeFace {
  float3 forward, right, up;
};

/// The cells of the 3x2 layout, row by row: left, back, right; down, up, front.
const CubeFace &cube_face(int cell);

/// The map between pixel positions and directions in camera space (-Z forward, +Y up), for one point of view.
class Projection {
public:
  /// `extra_shift` moves a perspective picture right, in pixels.
  Projection(const Camera &camera, const Raster &raster, float extra_shift = 0.0f);

  /// A unit vector; nothing outside a fisheye's circle or a cube map's cells.
  std::optional<float3> direction(float2 pixel) const;
  /// May lie outside the raster. Nothing for a direction that the projection does not hold.
  std::optional<float2> pixel(const float3 &direction) const;
  /// The solid angle of a pixel that looks along this unit vector.
  float pixel_solid_angle(const float3 &direction) const;

  /// The position nearest to `pixel` in the same unbroken part of the picture as `anchor`: a cube map's cell.
  float2 confine(float2 pixel, float2 anchor) const;

  CameraType type() const { return type_; }
  int2 size() const { return size_; }
  /// Where the axis meets the picture, and the pixels in a unit of the projection: the focal length, a
  /// fisheye's radius, half a cube face, or a radian of longitude and latitude.
  float2 center() const { return center_; }
  float2 scale() const { return scale_; }

private:
  float3 tilted(const float3 &direction, float sign) const;

  CameraType type_;
  int2 size_;
  float2 center_;
  float2 scale_;
  float half_angle_;
  float tilt_cos_ = 1.0f;
  float tilt_sin_ = 0.0f;
  float2 longitude_;
};

} // namespace horopter::optics
