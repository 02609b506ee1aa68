#pragma once

#include "base/math.hh"

#include <cstdint>

namespace horopter::tracer {

// One register of 128 bits, as every 64-bit processor has.
using Floats = float __attribute__((vector_size(16)));
using Ints = int32_t __attribute__((vector_size(16)));
using Shorts = int16_t __attribute__((vector_size(16)));
using Words = uint32_t __attribute__((vector_size(16)));

inline float4 to_float4(Floats lanes)
{
  return {lanes[0], lanes[1], lanes[2], lanes[3]};
}

inline Floats abs(Floats lanes)
{
  return Floats(Words(lanes) & 0x7fffffffU);
}

} // namespace horopter::tracer
