#pragma once

#include "kernel/cuts.hh"

namespace horopter::operators {

/// Throws if the edit has no strips, or lacks one of the frames that are asked for.
inline int last_frame_to_make(const dna::Edit &edit, const std::vector<int> &asked)
{
  const int last = kernel::last_frame(edit);
  if (last == 0) {
    throw Error("the edit has no strips");
  }
  if (std::ranges::any_of(asked, [&](int frame) { return frame < 1 || frame > last; })) {
    throw UsageError("the edit has frames 1 to {}", last);
  }
  return last;
}

} // namespace horopter::operators
