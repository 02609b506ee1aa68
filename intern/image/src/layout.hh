#pragma once

#include "image/display_mode.hh"

namespace horopter::image {

/// The format of the eyes in a packed picture. Throws, naming `source`, if it cannot have this layout.
Format unpacked_format(const Format &packed, DisplayMode mode, const std::string &source);

/// How much a layout widens its pixels: 2, 1 or 1/2.
float squeeze_of(DisplayMode mode);

/// Whether neighbouring pixels belong to different eyes.
bool interleaves(DisplayMode mode);

/// Of a stereo frame. Disparity changes its sign.
Frame swap_eyes(Frame frame);

} // namespace horopter::image
