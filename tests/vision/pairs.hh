#pragma once

#include "vision/matches.hh"

namespace horopter::test {

/// A wall with a box in front of it, both covered in blotches of colour.
struct BoxScene {
  int2 size{240, 160};
  float wall = 4.0f;
  float box = -6.0f;
  /// As seen from between the eyes.
  image::Rect place{{90, 50}, {60, 60}};

  /// From a place on the baseline, where the eyes are at -0.5 and 0.5.
  image::Pixels color(float position) const;
  image::Pixels parallax(float position) const;
  vision::Pair pair() const { return {color(-0.5f), color(0.5f)}; }
};

/// Middlebury's photographs, and the left eye's true parallax, which is infinite where it is not known.
vision::Pair motorcycle();
image::Pixels motorcycle_parallax();

/// The mean difference of the colour channels, leaving out `margin` pixels all round.
float mean_difference(const image::Pixels &a, const image::Pixels &b, int margin = 0);

/// The value below which `share` of the finite samples lie.
float quantile(const image::Pixels &pixels, float share);

} // namespace horopter::test
