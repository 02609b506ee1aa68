#pragma once

#include "vision/alignment.hh"

// Disparity is parallax: x_right - x_left in pixels, in both eyes' maps.

namespace horopter::vision {

/// What can be told for sure about a pair, quickly.
struct Correspondence {
  int2 size{0};
  std::vector<Match> points;
  std::optional<Misalignment> misalignment;
  /// One value for each square of `cell` pixels, or NaN where there is no certain match. The right eye's is
  /// of its picture once aligned.
  PerEye<Pixels> parallax;
  int cell = 1;
  /// Only where the picture shows it clearly.
  bool looks_swapped = false;

  /// How far a value of `parallax` may be off, in pixels.
  float error() const { return 0.45f + 0.15f * cell; }
};

/// The defaults suit a flat picture. A wider view needs more pixels, and less of its width searched.
struct Search {
  /// The picture is halved until neither side is longer.
  int extent = 512;
  /// As a share of the width, either way.
  float reach = widest_parallax;
  /// In a panorama only the offset of a misalignment is taken out first, as its other terms would add
  /// parallax.
  bool is_flat = true;
};

Correspondence correspond(const Pair &pair, const Search &search = {});

/// A value for every pixel. What one eye alone sees takes the background's. Zero if nothing can be matched.
PerEye<Pixels> estimate_disparity(const Pair &pair);

/// 1 where the other eye cannot see what this eye's pixel shows, and 0 elsewhere.
Pixels occlusion(const Pixels &disparity, Eye eye);

} // namespace horopter::vision
