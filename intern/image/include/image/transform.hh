#pragma once

#include "image/buffer.hh"

namespace horopter::image {

/// Bicubic is Catmull-Rom, held within the four nearest pixels so that bright edges do not ring.
enum class Filter { Nearest, Bilinear, Bicubic };
/// What lies beyond a picture's sides.
enum class Edge { Transparent, Extend, Mirror, Wrap };

/// A picture of `size` pixels whose point (x, y, 1) shows the source's point `(x, y, 1) * to_source`, which
/// may be projective. The source's window starts at the origin. What shrinks is filtered first.
Pixels transform(const Pixels &source, const float3x3 &to_source, int2 size, Filter filter, Edge edge);

inline float3x3 translation(float2 shift)
{
  return float3x3().setTranslation(shift);
}

} // namespace horopter::image
