#include "canvas/lookup.hh"

#include "base/files.hh"
#include "base/parallel.hh"
#include "image/warp_mesh.hh"
#include "seat.hh"

namespace horopter::draw {

const gpu::Texture &Lookup::from_seat(const dna::Seat &seat, const image::Format &format, int2 canvas_size)
{
  const Key key{.seat = seat, .format = format, .canvas_size = canvas_size};
  if (key == key_) {
    return texture_;
  }
  const SeatMap map(seat, format.lens, {format.size, {format.pixel_aspect, 1.0f}}, canvas_size);
  image::Pixels places(canvas_size, 4);
  parallel_for(canvas_size.y, [&](int y) {
    for (int x = 0; x < canvas_size.x; x++) {
      const std::optional<float2> pixel = map.to_picture({x + 0.5f, y + 0.5f});
      const float2 place = pixel.value_or(float2(0.0f)) / float2(format.size);
      std::ranges::copy(std::array{place.x, place.y, pixel ? 1.0f : 0.0f, 1.0f}, places.at(x, y));
    }
  });
  return keep(key, places);
}

const gpu::Texture &Lookup::through_mesh(const Path &mesh_file, const image::Format &format, int2 canvas_size)
{
  require_readable(mesh_file);
  const Key key{{}, mesh_file, std::filesystem::last_write_time(mesh_file), format, canvas_size};
  if (key == key_) {
    return texture_;
  }
  const image::WarpMesh mesh = image::read_warp_mesh(mesh_file);
  if (mesh_file != key_.mesh) {
    image::report_misfit(mesh, canvas_size);
  }
  return keep(key, image::warp_lookup(mesh, format, canvas_size));
}

const gpu::Texture &Lookup::keep(const Key &key, const image::Pixels &places)
{
  texture_.reshape({.format = gpu::Format::Rgba32f, .size = places.size()});
  texture_.upload(places.samples().data(), 4);
  key_ = key;
  return texture_;
}

} // namespace horopter::draw
