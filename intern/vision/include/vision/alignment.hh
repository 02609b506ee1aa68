#pragma once

#include "vision/matches.hh"

#include <optional>

namespace horopter::vision {

/// How the right eye's picture departs from one whose rows agree with the left's. The terms are small, and
/// are measured from the middle of the picture in half widths, y down.
struct Misalignment {
  float offset = 0.0f;
  /// Radians, anticlockwise.
  float roll = 0.0f;
  /// 0.01 is a right eye that must grow by 1%.
  float scale = 0.0f;
  /// From toe-in, and from a tilt.
  float keystone_x = 0.0f;
  float keystone_y = 0.0f;

  static constexpr std::array terms{&Misalignment::offset, &Misalignment::roll, &Misalignment::scale,
                                    &Misalignment::keystone_x, &Misalignment::keystone_y};
};

/// Ignores wrong matches. Nothing if too few agree.
std::optional<Misalignment> fit_misalignment(std::span<const Match> matches, int2 size);

/// From the pixels of the corrected eye to those of the eye as it is, for image::transform(). A `share` of 1
/// corrects the right eye and -1 the left; 0.5 and -0.5 make them meet half way.
float3x3 correction(const Misalignment &misalignment, int2 size, float share = 1.0f);

/// One frame's measurement, `distance` frames after the one in question.
struct Neighbor {
  int distance;
  Misalignment misalignment;
};

/// Follows a drift through the neighbours, but neither their noise nor a stray one.
Misalignment steady(std::span<const Neighbor> neighbors);

} // namespace horopter::vision
