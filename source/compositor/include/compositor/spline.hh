#pragma once

#include "rna/value.hh"

namespace horopter::compositor {

/// The curve of the Curves node: a cubic through the points that never overshoots them, and goes on straight
/// beyond the ends.
class Spline {
public:
  explicit Spline(rna::Points points);

  float operator()(float x) const;

private:
  rna::Points points_;
  std::vector<float> slopes_;
};

} // namespace horopter::compositor
