#pragma once

#include "vision/matches.hh"

// All that is asked of OpenCV.

namespace horopter::vision {

inline constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

/// Semi-global matching of each eye's rows in the other's, for parallax from `range.x` to `range.y`.
/// NaN where the match is doubtful or the other eye does not confirm it.
PerEye<Pixels> match_rows(const Pair &grey, int2 range);

/// Weighted least squares with a ridge.
class LinearFit {
public:
  explicit LinearFit(int unknowns);

  /// Asks that the unknowns times `terms` add up to `value`.
  void add(std::span<const double> terms, double value, double weight = 1.0);
  /// Asks that one unknown be `value`.
  void prefer(int unknown, double value, double weight);
  std::vector<double> solve() const;

private:
  int unknowns_;
  std::vector<double> products_;
  std::vector<double> sums_;
};

} // namespace horopter::vision
