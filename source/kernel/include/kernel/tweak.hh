#pragma once

#include "dna/edit.hh"

namespace horopter::kernel {

/// The active camera's, on the shot's first frame unless another is given.
dna::RigDistances rig_distances(const dna::Shot &shot, std::optional<double> frame = std::nullopt);

/// Whether two distances differ by no more than rounding.
bool is_same_distance(float a, float b);

/// Changes a distance that is `own` on some frame to `wanted` there, and its keyframes in proportion. Returns
/// false, having done nothing, if that is zero or the same.
bool rescale(dna::Shot &shot, std::string_view path, float own, float wanted);

/// Gives the active camera those of the distances that are not zero, on the shot's first frame. Its keyframes
/// change in proportion. Parallel eyes converge if they are given another convergence distance. Doing it
/// twice is the same as doing it once.
dna::Shot tweaked(dna::Shot shot, const dna::RigDistances &wanted);

} // namespace horopter::kernel
