#pragma once

#include "image/image.hh"

// All pictures in this module have their window at the origin, and the eyes of a pair have one size.

namespace horopter::vision {

using image::Pixels;
using optics::both_eyes;
using optics::Eye;
using optics::PerEye;

/// The colour of both eyes.
using Pair = PerEye<Pixels>;

/// The share of the width, either way, within which the eyes are searched for each other.
inline constexpr float widest_parallax = 0.21f;

/// Where one point of the scene is in each eye, in pixels.
using Match = PerEye<float2>;

/// Some hundred corners spread over the picture, to about a tenth of a pixel. The eyes may be misaligned and
/// differ in exposure. A few matches may be wrong.
std::vector<Match> match_points(const Pair &pair);

} // namespace horopter::vision
