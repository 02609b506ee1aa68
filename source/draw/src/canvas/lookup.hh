#pragma once

#include "dna/view3d.hh"
#include "gpu/texture.hh"

namespace horopter::draw {

/// For each pixel of a canvas, its place in a picture from 0 to 1 and its brightness. Each of these makes it
/// again only if something has changed.
class Lookup {
public:
  const gpu::Texture &from_seat(const dna::Seat &seat, const image::Format &format, int2 canvas_size);
  const gpu::Texture &through_mesh(const Path &mesh_file, const image::Format &format, int2 canvas_size);

private:
  struct Key {
    dna::Seat seat;
    Path mesh;
    std::filesystem::file_time_type modified;
    image::Format format;
    int2 canvas_size{0};

    bool operator==(const Key &) const = default;
  };

  const gpu::Texture &keep(const Key &key, const image::Pixels &places);

  Key key_;
  gpu::Texture texture_;
};

} // namespace horopter::draw
