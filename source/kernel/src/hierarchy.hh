#pragma once

#include "dna/shot.hh"

namespace horopter::kernel {

/// What an object has from itself and its ancestors.
struct Inherited {
  tracer::Poses poses;
  bool visible = true;
  /// As tracer::Instance::rig.
  int rig = 0;
  bool is_animated = false;
};

/// For each object, with a pose for each of `frames`, or just one if they are all the same.
std::vector<Inherited> evaluate_hierarchy(const dna::Shot &shot, const std::vector<double> &frames);

} // namespace horopter::kernel
