#pragma once

#include <cstring>

/// Compiles a function for AVX2 as well, to be chosen at run time.
#define HOROPTER_WIDE_VECTORS [[gnu::target_clones("arch=x86-64-v3", "default")]]

namespace horopter::image {

/// In a vector register. Most often an RGBA pixel.
using Quad [[gnu::vector_size(16)]] = float;
/// Pass it by reference: its calling convention depends on AVX.
using Eight [[gnu::vector_size(32)]] = float;

inline Quad load_quad(const float *from)
{
  Quad value;
  std::memcpy(&value, from, sizeof(value));
  return value;
}

inline void store_quad(float *to, Quad value)
{
  std::memcpy(to, &value, sizeof(value));
}

/// NaN becomes zero.
inline Quad clip(Quad value, float most)
{
  value = value > 0.0f ? value : 0.0f;
  return value < most ? value : most;
}

} // namespace horopter::image
