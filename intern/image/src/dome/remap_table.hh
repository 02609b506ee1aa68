#pragma once

#include "image/remap.hh"

namespace horopter::image {

/// A bicubic sample of the source.
struct RemapSample {
  /// The index of the top left of its 4x4 pixels; or, if they are scattered, an index into the tile's
  /// stencils.
  uint32_t corner;
  /// How far it lies past the second column and row, in 256ths.
  uint8_t x;
  uint8_t y;
  bool is_scattered;
};

/// A square of the result, small enough that its part of the source stays in the cache.
struct RemapTile {
  Rect window;
  /// For each pixel, how many of the samples it is the mean of. None leaves it blank.
  std::vector<uint16_t> counts;
  bool has_one_each = false;
  std::vector<RemapSample> samples;
  std::vector<std::array<uint32_t, 16>> stencils;
  /// For each pixel, what multiplies its encoded colour. Empty if nothing does.
  std::vector<float> gains;
};

struct Remap::Table {
  Format from;
  Format to;
  bool is_reprojection = false;
  std::vector<RemapTile> tiles;
};

} // namespace horopter::image
