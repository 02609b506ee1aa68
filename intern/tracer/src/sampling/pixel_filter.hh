#pragma once

#include "base/math.hh"

namespace horopter::tracer {

/// The pixel filter is a box blurred by a tent, with a standard deviation of 0.417 pixels. Its copies sum to
/// one everywhere, so a sample of one eye can be given to a single pixel of the other: the one that holds it
/// once the tent's part of its offset is taken away. No sample is spread over pixels, which would mislead the
/// denoiser.
/// Gives an offset from the pixel's centre, with the filter's density.
float2 sample_pixel_filter(float2 u);

/// The tent's part of such an offset. Drawing it second leaves the best stratified dimensions to the whole.
float2 sample_tent_part(float2 offset, float2 u);

} // namespace horopter::tracer
