#pragma once

#include "optics/parallax.hh"
#include "optics/screen.hh"

#include <string>

// The depth of one frame as a stereographer reads it, whether it was measured in a scene or in pictures.

namespace horopter::optics {

/// One eye's parallax, on a grid that covers the picture.
struct ParallaxGrid {
  int2 size{0};
  /// In the units of a DepthBudget, rows from the top. NaN where it is not known.
  std::vector<float> values;
  /// For each row, the shares of the width that are masked at the left and at the right.
  std::vector<float2> masked;
};

struct ParallaxSurvey {
  PerEye<ParallaxGrid> eyes;
  bool panoramic = false;
  /// The pixels in a unit of parallax: the picture's width, or a radian.
  float pixels_per_unit = 1.0f;
  /// How far a value may be off.
  float error = 0.0f;
  /// The share of values at each end that does not count.
  float strays = stray_share;
  /// How near to the side, as a share of the width, a value must be to count as cut by it.
  float edge_reach = 0.0f;
  /// In pixels, the most that the eyes' rows differ by over nearly all of the picture.
  std::optional<float> vertical;
  /// Depth over width as it is seen of things near the screen: 1 is true to life, and 0.5 is half as deep.
  std::optional<float> roundness;
};

/// Of a camera's rig on a screen.
float roundness(const StereoSettings &stereo, const Screen &screen, float nearest_depth);

struct ParallaxFigure {
  /// In the units of a DepthBudget.
  float value = 0.0f;
  float pixels = 0.0f;
  /// For flat pictures.
  float percent = 0.0f;
  float millimetres = 0.0f;
  /// As the audience sees it.
  float degrees = 0.0f;
};

/// A stretch of the left or right side that cuts off something nearer than itself.
struct WindowViolation {
  bool on_left = true;
  /// As shares of the height, from the top.
  float from = 0.0f;
  float to = 0.0f;
  /// Of the nearest thing there.
  ParallaxFigure parallax;
};

struct DepthReport {
  static constexpr int bins = 64;

  /// False if too little was seen; then only the limits and the histogram's range are filled in.
  bool is_known = false;
  bool panoramic = false;
  ParallaxFigure near, far;
  ParallaxFigure near_limit, far_limit;
  /// All of these allow for the survey's error.
  bool too_near = false, too_far = false, diverges = false;
  std::vector<WindowViolation> violations;
  std::optional<float> vertical;
  std::optional<float> roundness;
  /// The share of the known values in each of even bins from `lowest` to `highest`, which hold the budget
  /// too.
  std::array<float, bins> histogram{};
  ParallaxFigure lowest, highest;

  /// As in "-19.2 px (-1.00%, -12.0 mm)", or for a panorama "-2.00° (-22.8 px)".
  std::string text(const ParallaxFigure &figure) const;
};

DepthReport depth_report(const ParallaxSurvey &survey, const Screen &screen);

/// The least that must be added to the window's corners so that no side cuts off anything nearer than itself.
WindowCorners window_needed(const ParallaxSurvey &survey);

} // namespace horopter::optics
