#pragma once

#include "rna/value.hh"

#include <span>

namespace horopter::compositor {

/// The curve of the Curves node: a cubic through the points that never overshoots them, and goes on straight
/// beyond the ends.
class Spline {
public:
  explicit Spline(rna::Points points);

  float operator()(float x) const
  {
    // Counting is quicker than searching, whose branches a picture's noise makes unforeseeable.
    const Piece *piece = pieces_.data();
    for (const Piece &next : std::span(pieces_).subspan(1)) {
      piece += next.start <= x;
    }
    const float t = x - piece->start;
    // An infinite value stays infinite on the straight ends.
    const float near = std::clamp(t, -1e30f, 1e30f);
    return piece->value + t * (piece->slope + near * (piece->square + near * piece->cube));
  }

private:
  /// A polynomial in the distance from its start. The first also holds all that comes before it.
  struct Piece {
    float start, value, slope;
    float square = 0.0f;
    float cube = 0.0f;
  };

  std::vector<Piece> pieces_;
};

} // namespace horopter::compositor
