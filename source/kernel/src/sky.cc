#include "sky.hh"

#include "kernel/objects.hh"

namespace horopter::kernel {

namespace {

float3 direction_at(float azimuth, float elevation)
{
  return {std::cos(elevation) * std::cos(azimuth), std::cos(elevation) * std::sin(azimuth),
          std::sin(elevation)};
}

/// What the air leaves of white light, with red at 1.
float3 sun_color(float elevation)
{
  const float air = 1.0f / (std::sin(radians(elevation)) + 0.08f);
  return {1.0f, std::exp(-0.06f * air), std::exp(-0.16f * air)};
}

std::shared_ptr<const tracer::EnvironmentMap> paint_map(int2 size,
                                                        const std::function<float3(const float3 &)> &radiance)
{
  auto map = std::make_shared<tracer::EnvironmentMap>(size);
  for (int y = 0; y < size.y; y++) {
    for (int x = 0; x < size.x; x++) {
      map->pixels.push_back(radiance(direction_at(pi - 2.0f * pi * (float(x) + 0.5f) / float(size.x),
                                                  0.5f * pi - pi * (float(y) + 0.5f) / float(size.y))));
    }
  }
  return map;
}

} // namespace

std::shared_ptr<const tracer::EnvironmentMap> gradient_map(const float3 &color, float gradient)
{
  return paint_map({256, 128},
                   [&](const float3 &look) { return color * (1.0f - 0.5f * gradient * (1.0f - look.z)); });
}

// A painter's sky, not a measured one: blue overhead, pale at the horizon, and warm around a low sun.
std::shared_ptr<const tracer::EnvironmentMap> daylight_map(const dna::Daylight &daylight)
{
  const float3 sun = direction_at(radians(daylight.sun_azimuth), radians(daylight.sun_elevation));
  const float3 tint = sun_color(daylight.sun_elevation);
  const float3 zenith(0.07f, 0.17f, 0.45f);
  const float3 horizon = float3(0.56f, 0.68f, 0.85f) * mix(float3(1.0f), tint, 0.6f);
  const float3 ground(0.16f, 0.18f, 0.21f);

  return paint_map({512, 256}, [&](const float3 &look) {
    const float haze = std::exp(-5.0f * std::abs(look.z));
    const float glow = 0.45f * std::exp(5.0f * (dot(look, sun) - 1.0f)) * (look.z > 0.0f ? 1.0f : haze);
    return mix(look.z > 0.0f ? zenith : ground, horizon, haze) + tint * glow;
  });
}

tracer::Light daylight_sun(const dna::World &world)
{
  const dna::Daylight &daylight = world.daylight;
  const float3 sun =
      direction_at(radians(daylight.sun_azimuth + world.rotation), radians(daylight.sun_elevation));
  return {.type = tracer::LightType::Sun,
          .color = sun_color(daylight.sun_elevation),
          .strength = daylight.sun_strength * world.strength,
          .angle = 1.5f,
          .poses = {to_matrix({.rotation = rotation_towards(-sun)})}};
}

} // namespace horopter::kernel
