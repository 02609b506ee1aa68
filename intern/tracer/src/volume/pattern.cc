#include "sampling/random.hh"
#include "tracer/density.hh"

namespace horopter::tracer {

namespace {

/// Bounds on gradient_noise and on its slope.
constexpr float noise_peak = 1.04f;
constexpr float noise_slope = 3.0f;
constexpr int most_octaves = 10;

/// Perlin's, with gradients toward the twelve edges of a cube.
float gradient_noise(const float3 &p)
{
  const float3 cell(std::floor(p.x), std::floor(p.y), std::floor(p.z));
  const float3 inside = p - cell;
  const auto whole = [](float value) { return uint32_t(int64_t(std::clamp(value, -1e18f, 1e18f))); };
  const uint32_t key =
      whole(cell.x) * 0x8da6b343U + whole(cell.y) * 0xd8163841U + whole(cell.z) * 0xcb1ab31fU;
  const auto corner = [&](uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t bits = hash(key + x * 0x8da6b343U + y * 0xd8163841U + z * 0xcb1ab31fU);
    const float3 offset = inside - float3(x, y, z);
    const int axis = int((bits >> 2) % 3);
    const float first = offset[axis];
    const float second = offset[axis == 2 ? 0 : axis + 1];
    return (bits & 1 ? first : -first) + (bits & 2 ? second : -second);
  };
  const auto ease = [](float t) { return t * t * t * (t * (6.0f * t - 15.0f) + 10.0f); };
  const float3 eased(ease(inside.x), ease(inside.y), ease(inside.z));
  const auto line = [&](uint32_t y, uint32_t z) { return mix(corner(0, y, z), corner(1, y, z), eased.x); };
  return mix(mix(line(0, 0), line(1, 0), eased.y), mix(line(0, 1), line(1, 1), eased.y), eased.z);
}

/// With a `reach`, a bound on the values within that distance: from above if it is positive.
float billows(const Volume &volume, const float3 &p, float reach)
{
  float sum = 0.0f;
  float frequency = 1.0f;
  for (int octave = 0; octave < std::clamp(volume.detail, 1, most_octaves); octave++) {
    const float noise = gradient_noise(p * frequency + float3(0.37f, 0.61f, 0.19f) * float(7 * octave + 1));
    sum += std::clamp(noise + noise_slope * reach * frequency, -noise_peak, noise_peak) / frequency;
    frequency *= 2.0f;
  }
  return std::clamp(2.0f * (sum + 1.5f * (volume.coverage - 0.5f)), 0.0f, 1.0f);
}

float3 in_pattern(const Volume &volume, const float3 &position)
{
  return (position - volume.offset) * (1.0f / volume.size);
}

} // namespace

float pattern_at(const Volume &volume, const float3 &position)
{
  const float3 p = in_pattern(volume, position);
  switch (volume.pattern) {
    case DensityPattern::Constant:
      break;
    case DensityPattern::Noise:
      return billows(volume, p, 0.0f);
    case DensityPattern::Gradient:
      return std::clamp(p.x, 0.0f, 1.0f);
    case DensityPattern::Height:
      return std::exp(-std::max(p.z, 0.0f));
    case DensityPattern::Grid:
      return volume.grid ? volume.grid->at(p) : 0.0f;
  }
  return 1.0f;
}

float2 pattern_range(const Volume &volume, const Bounds &box)
{
  const Bounds local(in_pattern(volume, box.min), in_pattern(volume, box.max));
  if (volume.pattern == DensityPattern::Noise) {
    const float reach = 0.5f * length(local.size());
    return {billows(volume, local.center(), -reach), billows(volume, local.center(), reach)};
  }
  if (volume.pattern == DensityPattern::Grid && volume.grid) {
    return volume.grid->range(local);
  }
  // The others rise or fall along one axis.
  const float first = pattern_at(volume, box.min);
  const float last = pattern_at(volume, box.max);
  return {std::min(first, last), std::max(first, last)};
}

} // namespace horopter::tracer
