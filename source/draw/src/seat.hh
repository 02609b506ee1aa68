#pragma once

#include "dna/view3d.hh"
#include "optics/projection.hh"

namespace horopter::draw {

/// The map between a canvas that shows the view from a seat, and the flat picture of a dome or panorama.
/// A fisheye is laid on a level dome, with the bottom of the picture in front.
class SeatMap {
public:
  SeatMap(const dna::Seat &seat, const image::Lens &lens, const optics::Raster &picture, int2 canvas_size);

  std::optional<float2> to_picture(float2 canvas_position) const;
  std::optional<float2> to_canvas(float2 picture_position) const;

  int2 picture_size() const { return picture_.size(); }
  int2 canvas_size() const { return viewer_.size(); }

private:
  optics::Projection picture_;
  optics::Projection viewer_;
  /// From the viewer's camera space to the picture's, in which the dome has radius 1.
  float4x4 pose_;
};

} // namespace horopter::draw
