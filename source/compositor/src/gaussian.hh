#pragma once

#include "image/buffer.hh"

namespace horopter::compositor {

/// The sum of one blur or more, with each sigma in pixels along each axis and the outermost pixels extended.
/// The window starts at the origin.
image::Pixels gaussian_blur(const image::Pixels &pixels, std::span<const float2> sigmas);

} // namespace horopter::compositor
