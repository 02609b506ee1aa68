#pragma once

#include "vision/disparity.hh"

namespace horopter::vision {

/// The colours that the eyes give to one spot of the scene.
using ColorSample = PerEye<float3>;

/// From the spots that both eyes see or, if there are few, from the same places in both pictures.
std::vector<ColorSample> color_samples(const Pair &pair, const Correspondence &correspondence);

/// How much brighter the right eye is than the left in each channel, on a display's scale of 0 to 1: the
/// typical difference in whichever of shadows, mid-tones and highlights differs most.
float3 color_difference(std::span<const ColorSample> samples);

/// Gives one eye the other's colours, by a curve for each channel and then a matrix.
class ColorMatch {
public:
  ColorMatch(std::span<const ColorSample> samples, Eye eye_to_change);

  Pixels apply(const Pixels &color, float strength = 1.0f) const;

private:
  static constexpr int knots = 256;

  float3 curved(const float3 &color) const;

  /// Square roots of light in, from 0 to `top_`, and square roots out.
  std::array<std::array<float, knots + 1>, 3> curves_{};
  float3 top_{1.0f};
  float3x3 matrix_;
};

} // namespace horopter::vision
