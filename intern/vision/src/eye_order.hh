#pragma once

#include "vision/matches.hh"

namespace horopter::vision {

/// Whether the eyes have changed places. `parallax` is from match_rows(), for pictures `scale` times smaller.
/// False if the pair shows too few steps in depth to tell.
bool looks_swapped(const Pair &pair, const PerEye<Pixels> &parallax, int scale);

} // namespace horopter::vision
