#pragma once

#include "vision/matches.hh"

namespace horopter::vision {

/// A piece of a straight edge that runs through `line_length` rows of both eyes.
struct Line {
  /// Its middle, half way between the eyes.
  float x;
  /// How much its place and its parallax grow with each row.
  float slope;
  float receding;
};

inline constexpr int line_length = 24;
inline constexpr int line_spacing = 6;

/// For each band of rows, from left to right. A band starts every `line_spacing` rows. `rough` is the left
/// eye's parallax, for pictures `zoom` times smaller. No texture is needed on either side of an edge.
std::vector<std::vector<Line>> match_lines(const Pair &grey, const Pixels &rough, int zoom);

} // namespace horopter::vision
