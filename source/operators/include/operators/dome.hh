#pragma once

#include "dna/pictures.hh"

namespace horopter::operators {

/// Throws a UsageError unless `path` ends as warp meshes do, so that no picture or shot is written over.
void save_mirror_mesh(const image::MirrorRig &rig, const Path &path);

/// A dome master of `size` pixels across; or, with a warp mesh, the projector's frame of that size.
/// Zero is a usual size. Returns the files written.
std::vector<Path> save_alignment_grid(const Path &output, int2 size, float dome_angle, const Path &warp_mesh);

} // namespace horopter::operators
