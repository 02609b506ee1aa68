#pragma once

#include "vision/disparity.hh"

namespace horopter::vision {

/// A pair on its way to a Correspondence.
struct OrderEvidence {
  const Pair &color;
  /// From match_rows(), for pictures `scale` times smaller than `color`.
  const PerEye<Pixels> &rough;
  int scale;
  /// Aligned as they were for `rough`, and `zoom` times as large.
  const Pair &grey;
  int zoom;
  /// The left eye's Correspondence::parallax.
  const Pixels &certain;
  int cell;
  bool is_flat;
};

/// Whether the eyes have changed places. False if the pair shows too little depth to tell.
bool looks_swapped(const OrderEvidence &evidence);

} // namespace horopter::vision
