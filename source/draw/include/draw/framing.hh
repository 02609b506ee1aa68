#pragma once

#include "draw/screen.hh"
#include "kernel/snapshot.hh"
#include "optics/view.hh"

namespace horopter::draw {

/// What a viewport looks through, and where that lands in its window. Needs no OpenGL, and is cheap to make.
class Framing {
public:
  /// Of the stereo settings, the screen's count and not the view's, so that two windows can show one view.
  Framing(const kernel::Snapshot &snapshot, const dna::View3D &view, const Screen &screen);

  /// What is drawn, at the view's render scale. For rendered shading, give the tracer these three.
  /// Outside camera view the eyes converge on the view's target.
  tracer::PlacedCamera camera;
  optics::Raster raster;
  tracer::Views views = tracer::Views::Mono;

  Layout layout;
  /// Where `raster` lies on the canvas, unless it is seen from a seat or through a warp mesh.
  Area picture;
  /// In camera view, the edges of what the camera renders.
  std::optional<Area> frame;
  /// Set while a dome or panorama is seen from a seat.
  std::optional<dna::Seat> seat;
  /// Whether it is seen through the camera's warp mesh, where nothing can be picked or projected.
  bool is_warped = false;
  /// The screen's device pixel ratio.
  float scale = 1.0f;

  optics::View view(std::optional<Eye> eye, int rig = 0) const;
  /// The eye that a pointer looks through: nothing for mono, and for a fused pair.
  std::optional<Eye> eye_of(const Pointer &pointer) const;
  /// A fused pair is seen from midway between the eyes. Nothing outside a panorama's picture.
  std::optional<optics::Ray> ray(const Pointer &pointer, int rig = 0) const;
  /// Where a point appears on the canvas; with no eye, where it appears fused. Nothing if it is behind.
  std::optional<float2> project(const float3 &point, std::optional<Eye> eye = std::nullopt) const;
  /// The metres that a pixel of the canvas spans at a point.
  float pixel_size_at(const float3 &point) const;

private:
  std::optional<float2> to_raster(float2 position) const;
  std::optional<float2> to_canvas(std::optional<float2> pixel) const;
};

} // namespace horopter::draw
