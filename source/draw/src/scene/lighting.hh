#pragma once

#include "scene/lamp_grid.hh"
#include "scene/shadow_maps.hh"
#include "scene/sky.hh"

namespace horopter::draw {

/// The lights and the world of a scene, as lights.glsl takes them.
class Lighting {
public:
  /// Shadows are finest around the camera's point of convergence, which is where its subject is.
  void update(StoredScene &scene, Shaders &shaders, const tracer::PlacedCamera &camera, bool shadows);

  const Defines &defines() const { return defines_; }
  void bind(gpu::Pass &pass) const;

  const Sky &sky() const { return sky_; }
  /// Towards the strongest sun, or straight up.
  const float3 &sun_direction() const { return sun_direction_; }
  /// Since the start.
  int64_t shadow_texels_drawn() const { return shadow_texels_drawn_; }

private:
  Sky sky_;
  ShadowMaps sun_maps_{2048};
  ShadowMaps lamp_maps_{512};
  LampGrid lamp_grid_;
  gpu::Buffer block_;
  Defines defines_;
  float3 sun_direction_{0.0f, 0.0f, 1.0f};
  int64_t shadow_texels_drawn_ = 0;
};

} // namespace horopter::draw
