#pragma once

#include "image/image.hh"

namespace horopter::image {

/// The cubic that passes through the samples, and reproduces ramps and parabolas.
inline float catmull_rom(float distance)
{
  const float d = std::abs(distance);
  if (d < 1.0f) {
    return (1.5f * d - 2.5f) * d * d + 1.0f;
  }
  return d < 2.0f ? ((-0.5f * d + 2.5f) * d - 4.0f) * d + 2.0f : 0.0f;
}

/// Whether a pass holds light. Between two depths or two object numbers lies nothing that is in the scene.
inline bool is_filtered(std::string_view name, const Pass &layer)
{
  return name == pass::albedo ||
         (!name.contains("Crypto") && std::ranges::contains(layer.channel_names, "R"));
}

} // namespace horopter::image
