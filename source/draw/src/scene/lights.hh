#pragma once

#include "scene/sky.hh"
#include "scene/stored_scene.hh"

namespace horopter::draw {

// The members of these two are those of lights.glsl.

struct Sun {
  float4 direction;
  float4 irradiance;
  std::array<float4x4, 2> to_map;
  float4 texel;
};

struct Lamp {
  float4 position_radius;
  float4 intensity_layer;
  float4 axis_texel;
  float4 cone;
  float4 depth_terms;

  bool operator==(const Lamp &) const = default;
};

/// The lights that stand for all that shines in a scene, the strongest first, with no shadows yet.
struct Lights {
  /// That are shaded one by one. The rest become part of the sky.
  static constexpr size_t most_suns = 4;
  /// That are shaded one by one. The rest of `lamps` go into a LampGrid.
  static constexpr size_t most_lamps = 32;

  Lights(const StoredScene &scene, const Sky &sky);

  std::array<float4, 9> sky_harmonics;
  std::vector<Sun> suns;
  std::vector<Lamp> lamps;
  /// The irradiance of the sky and the strongest sun.
  float daylight;
};

} // namespace horopter::draw
