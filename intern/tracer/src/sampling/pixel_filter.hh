#pragma once

#include "base/math.hh"

namespace horopter::tracer {

/// The pixel filter is a box blurred by a tent, with a standard deviation of 0.417 pixels. Its copies sum to
/// one everywhere, so a sample of one eye can be given to a single pixel of the other: the one that holds it
/// once the tent's part of its offset is taken away. No sample is spread over pixels, which would mislead the
/// denoiser.
struct FilterSample {
  /// From the pixel's centre, with the filter's density.
  float2 offset;
  float2 tent;
};

FilterSample sample_pixel_filter(const float4 &u);

} // namespace horopter::tracer
