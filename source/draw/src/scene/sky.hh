#pragma once

#include "gpu/texture.hh"
#include "tracer/scene.hh"

namespace horopter::draw {

/// What lighting needs to know of an environment map, before its rotation and strength.
struct SkyLight {
  /// The radiance of a white matte surface, as the terms of sky_light() in lights.glsl. Without the sun.
  std::array<float3, 9> harmonics;
  /// A small bright patch is taken out of the map and made a sun, so that it casts shadows.
  float3 sun_direction{0.0f, 0.0f, 1.0f};
  float3 sun_irradiance{0.0f};
  /// Square octahedral maps without the sun, each half the size of the last and blurrier.
  std::vector<std::vector<float3>> reflections;
};

/// From the unit vector `d`.
void add_distant_light(std::array<float3, 9> &harmonics, const float3 &d, const float3 &irradiance);

SkyLight analyse_sky(const tracer::EnvironmentMap &map);

/// The world's map on the graphics card.
struct Sky {
  std::shared_ptr<const tracer::EnvironmentMap> source;
  SkyLight light;
  gpu::Texture picture;
  gpu::Texture reflections;

  /// Does nothing if the map is the same.
  void update(const std::shared_ptr<const tracer::EnvironmentMap> &map);
};

} // namespace horopter::draw
