#pragma once

#include "dna/asset.hh"

namespace horopter::kernel {

struct Deformation {
  std::vector<float> morph_weights;
  /// For each joint, from the mesh at rest to the object's space.
  std::vector<float4x4> joints;

  bool operator==(const Deformation &) const = default;
};

/// Morphs the part, then skins it. The result has a mesh and bounds only.
dna::MeshPart deform(const dna::MeshPart &part, const Deformation &deformation);

} // namespace horopter::kernel
