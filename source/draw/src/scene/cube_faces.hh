#pragma once

#include "scene/viewpoint.hh"

namespace horopter::draw {

/// The square views that a dome or panorama is drawn from, and where each of its pixels lies on them.
struct CubeFaces {
  struct Face {
    /// From the face's camera space to the panorama's.
    float4x4 turn;
    /// The part that the picture uses.
    Imath::Box2i pixels;
  };

  /// Pixels beyond 90 degrees at each edge, so that filtering never needs a neighbouring face.
  static constexpr int rim = 2;

  /// `resolution` is that of 90 degrees; 0 matches the picture's own detail.
  CubeFaces(const optics::Camera &camera, const optics::Raster &raster, int resolution, int largest_side);

  /// Of a face, with its rim.
  int side = 0;
  std::vector<Face> faces;
  /// For each pixel: its place on a face from -1 to 1 with y down, the face's index, and its coverage.
  std::vector<float4> places;

  Viewpoint viewpoint(const Face &face, const optics::Camera &camera, const float4x4 &camera_to_world,
                      std::optional<optics::Eye> eye) const;
};

} // namespace horopter::draw
