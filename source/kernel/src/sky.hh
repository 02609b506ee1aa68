#pragma once

#include "dna/shot.hh"

namespace horopter::kernel {

std::shared_ptr<const tracer::EnvironmentMap> gradient_map(const float3 &color, float gradient);

/// The sky and the ground, without the sun itself.
std::shared_ptr<const tracer::EnvironmentMap> daylight_map(const dna::Daylight &daylight);

/// `world` gives the strength and the rotation.
tracer::Light daylight_sun(const dna::World &world);

} // namespace horopter::kernel
