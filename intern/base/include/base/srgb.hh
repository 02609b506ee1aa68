#pragma once

#include <cmath>

// The transfer curve of IEC 61966-2-1. Both directions go on beyond 1.

namespace horopter::srgb {

/// The light up to which the curve is a straight line, and its slope there.
inline constexpr float toe_end = 0.0031308f;
inline constexpr float toe_slope = 12.92f;

inline float decode(float encoded)
{
  return encoded <= toe_end * toe_slope ? encoded / toe_slope
                                        : float(std::pow((encoded + 0.055) / 1.055, 2.4));
}

inline float encode(float linear)
{
  return linear <= toe_end ? linear * toe_slope : 1.055f * std::pow(linear, 1.0f / 2.4f) - 0.055f;
}

} // namespace horopter::srgb
