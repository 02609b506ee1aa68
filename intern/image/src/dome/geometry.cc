#include "dome/geometry.hh"

#include "image/clip.hh"
#include "image/remap.hh"

namespace horopter::image {
namespace {

using optics::CameraType;

float2 center_of(int2 pixel)
{
  return float2(pixel) + float2(0.5f);
}

Format untilted(Format format)
{
  format.lens.dome.tilt = 0.0f;
  return format;
}

float pixels_per_radian(const Format &format)
{
  const float scale = projection_of(format).scale().y;
  if (is_fisheye(format.lens.type)) {
    return scale / radians(0.5f * format.lens.dome.angle);
  }
  // A cube face is coarser in its middle than on average, which is what counts for it.
  return format.lens.type == CameraType::CubeMap ? scale / radians(45.0f) : scale;
}

} // namespace

optics::Projection projection_of(const Format &format)
{
  optics::Camera camera{
      .type = format.lens.type, .sensor_fit = optics::SensorFit::Horizontal, .dome = format.lens.dome};
  camera.lens = 0.5f * camera.sensor_width / std::tan(radians(0.5f * format.lens.field_of_view));
  return {camera, {format.size, {format.pixel_aspect, 1.0f}}};
}

int2 reprojected_size(const Format &from, const Lens &to)
{
  const float per_degree = radians(pixels_per_radian(from));
  const auto even = [](float pixels) {
    return 2 * int(std::clamp(std::round(0.5f * pixels), 1.0f, float(longest_side)));
  };
  const int circle = even(per_degree * to.dome.angle);
  switch (to.type) {
    case CameraType::Fisheye:
      return int2(circle);
    case CameraType::FisheyeFront:
    case CameraType::FisheyeRear:
      return {circle, even(0.75f * circle)};
    case CameraType::CubeMap:
      return int2(3, 2) * even(per_degree * 90.0f);
    case CameraType::Equirectangular: {
      const int height = even(per_degree * (to.dome.latitude.y - to.dome.latitude.x));
      return {even(height * (to.dome.longitude.y - to.dome.longitude.x) /
                   (to.dome.latitude.y - to.dome.latitude.x)),
              height};
    }
    case CameraType::Perspective:
      break;
  }
  const float width = 2.0f * pixels_per_radian(from) * std::tan(radians(0.5f * to.field_of_view));
  return {even(width), even(width * 9.0f / 16.0f)};
}

Neighbourhood::Neighbourhood(const Format &format)
    : projection_(projection_of(untilted(format))), wraps_(closes_circle(format.lens))
{
}

float2 Neighbourhood::units(float2 position) const
{
  return (position - projection_.center()) / projection_.scale() * float2(1.0f, -1.0f);
}

int Neighbourhood::cube_cell(float2 position) const
{
  const float2 p = units(position);
  return std::clamp(int(0.5f * (p.x + 3.0f)), 0, 2) + (p.y > 0.0f ? 0 : 3);
}

bool Neighbourhood::holds(int2 first, int2 last, float2 anchor) const
{
  if (first.x < 0 || first.y < 0 || last.x >= projection_.size().x || last.y >= projection_.size().y) {
    return false;
  }
  if (projection_.type() == CameraType::Equirectangular || projection_.type() == CameraType::Perspective) {
    return true;
  }
  const float2 a = units(center_of(first));
  const float2 b = units(center_of(last));
  const float2 farthest(std::max(std::abs(a.x), std::abs(b.x)), std::max(std::abs(a.y), std::abs(b.y)));
  if (projection_.type() == CameraType::CubeMap) {
    const int cell = cube_cell(anchor);
    return farthest.x < 3.0f && farthest.y < 2.0f && cube_cell(center_of(first)) == cell &&
           cube_cell(center_of(last)) == cell;
  }
  return farthest.length2() <= 1.0f;
}

int2 Neighbourhood::resolve(int2 tap, float2 anchor) const
{
  if (holds(tap, tap, anchor)) {
    return tap;
  }
  const int2 size = projection_.size();
  float2 position = center_of(tap);
  if (wraps_) {
    position.x -= float(size.x) * std::floor(position.x / size.x);
  }
  else if (projection_.type() == CameraType::CubeMap) {
    // The face's plane goes on past its edge, and is seen through the next face.
    const int cell = cube_cell(anchor);
    const optics::CubeFace &face = optics::cube_face(cell);
    // Past a corner, the exact centre would look along the edge between two faces and be in neither.
    const float2 off_diagonal(0.05f, 0.0f);
    const float2 on_face =
        units(position + off_diagonal) - float2(2.0f * (cell % 3) - 2.0f, cell < 3 ? 1.0f : -1.0f);
    position = *projection_.pixel(face.forward + face.right * on_face.x + face.up * on_face.y);
  }
  else if (const float radius = units(position).length(); is_fisheye(projection_.type()) && radius > 1.0f) {
    const float rim = 1.0f - 0.75f / std::min(projection_.scale().x, projection_.scale().y);
    position = mix(projection_.center(), position, rim / radius);
  }
  return {std::clamp(int(position.x), 0, size.x - 1), std::clamp(int(position.y), 0, size.y - 1)};
}

float Neighbourhood::density(float2 position) const
{
  if (projection_.type() != CameraType::Equirectangular) {
    return 1.0f;
  }
  // Close enough to the cosine of the latitude, and never below it.
  return std::max(1.0f - square(units(position).y / (0.5f * pi)), 0.0f);
}

} // namespace horopter::image
