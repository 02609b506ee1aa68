#pragma once

#include "vision/matches.hh"

namespace horopter::vision {

/// A picture as seen from another place on the baseline: each pixel moves right by `travel` times its
/// disparity, and near covers far. A travel of 1 leads from the left eye to the right.
class NewView {
public:
  NewView(const Pixels &disparity, float travel);

  /// What is uncovered is filled from the background beside it.
  Pixels color(const Pixels &source) const;
  /// The same for depth and other data, which are not blended.
  Pixels data(const Pixels &source) const;
  /// The same, with what is uncovered taken from another view of the same place, if that has it.
  Pixels color(const Pixels &source, const NewView &other, const Pixels &other_source) const;
  /// 1 where the source has nothing to show.
  const Pixels &holes() const { return holes_; }

private:
  /// Where on its row of the source each pixel comes from, with centres at whole numbers.
  Pixels columns_;
  Pixels holes_;
};

} // namespace horopter::vision
