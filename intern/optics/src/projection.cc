#include "optics/projection.hh"

#include <array>

namespace horopter::optics {

namespace {

int cell_facing(const float3 &d)
{
  const float3 size{std::abs(d.x), std::abs(d.y), std::abs(d.z)};
  if (size.x >= size.y && size.x >= size.z) {
    return d.x < 0.0f ? 0 : 2;
  }
  if (size.y >= size.z) {
    return d.y < 0.0f ? 3 : 4;
  }
  return d.z < 0.0f ? 5 : 1;
}

/// The side of the picture that the sensor is fitted to, in square units.
float fitted_span(const Camera &camera, const Raster &raster)
{
  const float2 extent = float2(raster.size) * raster.pixel_aspect;
  switch (camera.sensor_fit) {
    case SensorFit::Horizontal:
      return extent.x;
    case SensorFit::Vertical:
      return extent.y;
    case SensorFit::Auto:
      break;
  }
  return std::max(extent.x, extent.y);
}

} // namespace

float2 focal_pixels(const Camera &camera, const Raster &raster)
{
  const float sensor = camera.sensor_fit == SensorFit::Vertical ? camera.sensor_height : camera.sensor_width;
  return float2(fitted_span(camera, raster) * camera.lens / sensor) / raster.pixel_aspect;
}

const CubeFace &cube_face(int cell)
{
  static constexpr std::array<CubeFace, 6> faces{{
      {{-1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
      {{0, 0, 1}, {-1, 0, 0}, {0, 1, 0}},
      {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
      {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
      {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
      {{0, 0, -1}, {1, 0, 0}, {0, 1, 0}},
  }};
  return faces[cell];
}

Projection::Projection(const Camera &camera, const Raster &raster, float extra_shift)
    : type_(camera.type),
      size_(raster.size),
      center_(float2(raster.size) * 0.5f),
      half_angle_(0.5f * radians(camera.dome.angle)),
      longitude_(radians(camera.dome.longitude.x), radians(camera.dome.longitude.y))
{
  const float2 size(raster.size);
  const float2 extent = size * raster.pixel_aspect;
  const float2 shift(-camera.shift_x, camera.shift_y);
  switch (type_) {
    case CameraType::Perspective:
      scale_ = focal_pixels(camera, raster);
      center_ += shift * fitted_span(camera, raster) / raster.pixel_aspect + float2(extra_shift, 0.0f);
      return;
    case CameraType::Fisheye:
      scale_ = float2(0.5f * std::min(extent.x, extent.y)) / raster.pixel_aspect;
      break;
    case CameraType::FisheyeFront:
    case CameraType::FisheyeRear:
      scale_ = float2(0.5f * extent.x) / raster.pixel_aspect;
      center_.y = type_ == CameraType::FisheyeFront ? scale_.y : size.y - scale_.y;
      break;
    case CameraType::CubeMap:
      scale_ = float2(std::min(extent.x / 6.0f, extent.y / 4.0f)) / raster.pixel_aspect;
      break;
    case CameraType::Equirectangular: {
      const float2 latitude(radians(camera.dome.latitude.x), radians(camera.dome.latitude.y));
      scale_ = size / float2(longitude_.y - longitude_.x, latitude.y - latitude.x);
      center_ = float2(-longitude_.x, latitude.y) * scale_;
      longitude_ += float2(camera.shift_x * (longitude_.y - longitude_.x));
      break;
    }
  }
  center_ += shift * size;
  tilt_cos_ = std::cos(radians(camera.dome.tilt));
  tilt_sin_ = std::sin(radians(camera.dome.tilt));
}

float3 Projection::tilted(const float3 &d, float sign) const
{
  const float sine = sign * tilt_sin_;
  return {d.x, d.y * tilt_cos_ - d.z * sine, d.y * sine + d.z * tilt_cos_};
}

std::optional<float3> Projection::direction(float2 pixel) const
{
  const float p = (pixel.x - center_.x) / scale_.x;
  const float q = (center_.y - pixel.y) / scale_.y;
  switch (type_) {
    case CameraType::Perspective:
      return normalize({p, q, -1.0f});
    case CameraType::Equirectangular:
      return tilted({std::cos(q) * std::sin(p), std::sin(q), -std::cos(q) * std::cos(p)}, 1.0f);
    case CameraType::CubeMap: {
      if (std::abs(p) > 3.0f || std::abs(q) > 2.0f) {
        return std::nullopt;
      }
      const int column = std::min(int(0.5f * (p + 3.0f)), 2);
      const int line = q > 0.0f ? 0 : 1;
      const CubeFace &face = cube_face(3 * line + column);
      const float3 on_face =
          face.forward + face.right * (p + 2.0f - 2.0f * column) + face.up * (q - 1.0f + 2.0f * line);
      return tilted(normalize(on_face), 1.0f);
    }
    default: {
      const float radius = std::sqrt(p * p + q * q);
      if (radius > 1.0f) {
        return std::nullopt;
      }
      const float theta = radius * half_angle_;
      const float spread = radius > 0.0f ? std::sin(theta) / radius : 0.0f;
      return tilted({spread * p, spread * q, -std::cos(theta)}, 1.0f);
    }
  }
}

std::optional<float2> Projection::pixel(const float3 &direction) const
{
  const auto place = [&](float p, float q) {
    return float2(center_.x + p * scale_.x, center_.y - q * scale_.y);
  };
  const float3 d = tilted(direction, -1.0f);
  switch (type_) {
    case CameraType::Perspective:
      if (d.z >= 0.0f) {
        return std::nullopt;
      }
      return place(d.x / -d.z, d.y / -d.z);
    case CameraType::Equirectangular: {
      const float middle = 0.5f * (longitude_.x + longitude_.y);
      float longitude = std::atan2(d.x, -d.z);
      longitude -= 2.0f * pi * std::round((longitude - middle) / (2.0f * pi));
      return place(longitude, std::atan2(d.y, std::sqrt(d.x * d.x + d.z * d.z)));
    }
    case CameraType::CubeMap: {
      const int cell = cell_facing(d);
      const CubeFace &face = cube_face(cell);
      const float3 on_face = d / dot(d, face.forward);
      return place(dot(on_face, face.right) - 2.0f + 2.0f * (cell % 3),
                   dot(on_face, face.up) + (cell < 3 ? 1.0f : -1.0f));
    }
    default: {
      const float off_axis = std::sqrt(d.x * d.x + d.y * d.y);
      const float radius = std::atan2(off_axis, -d.z) / half_angle_;
      if (radius > 1.0f) {
        return std::nullopt;
      }
      const float spread = off_axis > 0.0f ? radius / off_axis : 0.0f;
      return place(d.x * spread, d.y * spread);
    }
  }
}

float2 Projection::confine(float2 pixel, float2 anchor) const
{
  if (type_ == CameraType::CubeMap) {
    const float2 corner = center_ - scale_ * float2(3.0f, 2.0f);
    for (int axis = 0; axis < 2; axis++) {
      const float side = 2.0f * scale_[axis];
      const float start = corner[axis] + side * std::floor((anchor[axis] - corner[axis]) / side);
      pixel[axis] = std::clamp(pixel[axis], start + 1e-5f * side, start + (1.0f - 1e-5f) * side);
    }
  }
  return pixel;
}

float Projection::pixel_solid_angle(const float3 &direction) const
{
  const float3 d = tilted(direction, -1.0f);
  const float unit_area = 1.0f / (scale_.x * scale_.y);
  switch (type_) {
    case CameraType::Perspective:
      return unit_area * d.z * d.z * std::abs(d.z);
    case CameraType::Equirectangular:
      return unit_area * std::sqrt(d.x * d.x + d.z * d.z);
    case CameraType::CubeMap: {
      const float cosine = dot(d, cube_face(cell_facing(d)).forward);
      return unit_area * cosine * cosine * cosine;
    }
    default: {
      const float sine = std::sqrt(d.x * d.x + d.y * d.y);
      return unit_area * square(half_angle_) * (sine > 1e-6f ? sine / std::atan2(sine, -d.z) : 1.0f);
    }
  }
}

} // namespace horopter::optics
