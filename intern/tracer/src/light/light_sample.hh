#pragma once

#include "base/math.hh"

namespace horopter::tracer {

/// Light drawn for a point, before shadows.
struct LightSample {
  float3 direction;
  float distance = infinity;
  /// Radiance over the density of the draw. Zero where the draw found nothing.
  float3 light{0.0f};
  /// By solid angle; infinite for a light that no scattered ray can hit.
  float pdf = infinity;
};

} // namespace horopter::tracer
