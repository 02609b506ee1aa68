#pragma once

#include "image/image.hh"
#include "optics/parallax.hh"

namespace horopter::image {

/// Scales the whole data window to `size` pixels at the origin: Catmull-Rom, widened when shrinking.
Pixels resize(const Pixels &pixels, int2 size);
/// Filters in linear light.
Bytes resize(const Bytes &bytes, int2 size);
/// Scales the display window. Depth and other data take the nearest pixel, and disparity is scaled too.
Image resize(const Image &image, int2 size);

/// Lays the mask's opaque black over the colour of a picture of `size` pixels.
Pixels apply_mask(const Pixels &color, int2 size, const optics::WindowMask &mask);
Bytes apply_mask(const Bytes &color, const optics::WindowMask &mask);

} // namespace horopter::image
