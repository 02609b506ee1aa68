#pragma once

#include "dna/object.hh"

namespace horopter::kernel {

/// Made once, so the pointers never change.
const dna::MeshPart &shape_mesh(dna::Shape shape);

/// With flat faces that look outward.
std::shared_ptr<const tracer::Mesh> box_mesh(const Bounds &box);

} // namespace horopter::kernel
