#pragma once

#include "base/math.hh"

#include <cstdint>

namespace horopter::tracer {

inline constexpr float below_one = 0x1.fffffep-1f;

constexpr uint32_t hash(uint32_t x)
{
  x = (x ^ (x >> 16)) * 0x21f0aaadU;
  x = (x ^ (x >> 15)) * 0x735a2d97U;
  return x ^ (x >> 15);
}

constexpr uint32_t hash(uint32_t a, uint32_t b)
{
  return hash(hash(a + 0x9e3779b9U) ^ b);
}

/// White noise, for walks whose length is not known beforehand.
class Random {
public:
  Random() = default;
  Random(uint32_t a, uint32_t b) : state_(uint64_t(hash(a, b)) << 32 | hash(b, ~a)) {}

  float next()
  {
    state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return float(uint32_t(state_ >> 40)) * 0x1p-24f;
  }

private:
  uint64_t state_ = 0;
};

/// Whether `u` falls below `chance`. Either way `u` is stretched to be uniform again.
inline bool choose(float &u, float chance)
{
  const bool chosen = u < chance;
  u = std::min(chosen ? u / chance : (u - chance) / (1.0f - chance), below_one);
  return chosen;
}

} // namespace horopter::tracer
