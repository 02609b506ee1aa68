#pragma once

#include "image/image.hh"
#include "optics/projection.hh"

namespace horopter::image {

optics::Projection projection_of(const Format &format);

inline bool is_fisheye(optics::CameraType type)
{
  using enum optics::CameraType;
  return type == Fisheye || type == FisheyeFront || type == FisheyeRear;
}

inline bool closes_circle(const Lens &lens)
{
  return lens.type == optics::CameraType::Equirectangular &&
         lens.dome.longitude.y - lens.dome.longitude.x > 359.99f;
}

/// Which pixels lie next to which on the sphere: across a panorama's seam, from one cube face to the next,
/// and never outside a fisheye's circle.
class Neighbourhood {
public:
  explicit Neighbourhood(const Format &format);

  /// Whether the pixels from `first` to `last` are all real neighbours of the position `anchor`.
  bool holds(int2 first, int2 last, float2 anchor) const;
  /// The pixel that stands for `tap`, as seen from `anchor`.
  int2 resolve(int2 tap, float2 anchor) const;
  /// The width of a pixel's detail over its height: a panorama has none across its poles.
  float density(float2 position) const;
  /// For a cube map: which of its six cells a position is in.
  int cube_cell(float2 position) const;

private:
  /// From the middle of the picture, in units of the projection and with y up.
  float2 units(float2 position) const;

  optics::Projection projection_;
  bool wraps_;
};

} // namespace horopter::image
