#include "seat.hh"

namespace horopter::draw {

namespace {

optics::Camera level_camera(const image::Lens &lens)
{
  optics::Camera camera{.type = lens.type, .dome = lens.dome};
  camera.dome.tilt = 0.0f;
  return camera;
}

optics::Camera viewer_camera(const dna::Seat &seat)
{
  return {.lens = 1.0f, .sensor_width = 2.0f * std::tan(0.5f * radians(seat.field_of_view))};
}

} // namespace

SeatMap::SeatMap(const dna::Seat &seat, const image::Lens &lens, const optics::Raster &picture,
                 int2 canvas_size)
    : picture_(level_camera(lens), picture), viewer_(viewer_camera(seat), {canvas_size})
{
  const float3 right(1.0f, 0.0f, 0.0f);
  pose_ = float4x4().setAxisAngle(right, radians(seat.look.y)) *
          float4x4().setAxisAngle(float3(0.0f, 1.0f, 0.0f), radians(-seat.look.x));
  if (lens.type != optics::CameraType::Equirectangular && lens.type != optics::CameraType::CubeMap) {
    const float3 place = seat.position * std::min(1.0f, 0.95f / std::max(length(seat.position), 1e-6f));
    pose_ *= float4x4().setTranslation(float3(place.x, place.z, -place.y)) *
             float4x4().setAxisAngle(right, -0.5f * pi);
  }
}

std::optional<float2> SeatMap::to_picture(float2 canvas_position) const
{
  const float3 place = row(pose_, 3);
  const float3 sight = transform_direction(pose_, *viewer_.direction(canvas_position));
  const float along = dot(place, sight);
  const auto pixel =
      picture_.pixel(place + sight * (std::sqrt(square(along) + 1.0f - dot(place, place)) - along));
  const Imath::Box2f inside(float2(0.0f), float2(picture_.size()));
  return pixel && inside.intersects(*pixel) ? pixel : std::nullopt;
}

std::optional<float2> SeatMap::to_canvas(float2 picture_position) const
{
  const std::optional<float3> on_dome = picture_.direction(picture_position);
  if (!on_dome) {
    return std::nullopt;
  }
  const float3 sight = *on_dome - row(pose_, 3);
  return viewer_.pixel({dot(sight, row(pose_, 0)), dot(sight, row(pose_, 1)), dot(sight, row(pose_, 2))});
}

} // namespace horopter::draw
