#pragma once

#include "scene/lights.hh"

namespace horopter::draw {

/// The light of many lamps, summed at the corners of a grid, so that a pixel pays the same for any number of
/// them. It has no highlights and no shadows.
class LampGrid {
public:
  /// Does nothing if both are the same as before.
  void update(std::span<const Lamp> lamps, const Bounds &scene);

  /// Empty if there are no lamps. Its layout is in lights.glsl.
  const gpu::Texture &texture() const { return texture_; }
  /// To a space in which the corners lie at whole numbers.
  const float4x4 &from_world() const { return from_world_; }

private:
  std::vector<Lamp> lamps_;
  Bounds scene_;
  gpu::Texture texture_;
  float4x4 from_world_;
};

} // namespace horopter::draw
