#pragma once

#include "image/buffer.hh"

namespace horopter::compositor {

/// With `sigma` in pixels along each axis, and the outermost pixels extended. The window starts at the
/// origin.
image::Pixels gaussian_blur(const image::Pixels &pixels, float2 sigma);

} // namespace horopter::compositor
