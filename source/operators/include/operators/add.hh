#pragma once

#include "dna/shot.hh"

// Each returns the new item's name.

namespace horopter::operators {

/// It becomes the active camera if there is none.
std::string add_camera(dna::Shot &shot, const float4x4 &pose);

/// `size` is the scale of the surroundings in metres: the light is as strong as it needs to be at that
/// distance.
std::string add_light(dna::Shot &shot, tracer::LightType type, const float3 &location, float size = 1.0f);

/// With a material of its own.
std::string add_shape(dna::Shot &shot, dna::Shape shape, const float3 &location, float size = 1.0f);

} // namespace horopter::operators
