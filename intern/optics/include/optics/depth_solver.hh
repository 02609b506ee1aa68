#pragma once

#include "optics/camera.hh"

#include <optional>
#include <vector>

namespace horopter::optics {

/// The nearest and farthest depth that a camera sees. `farthest` is infinite where the sky shows.
struct DepthBracket {
  float nearest;
  float farthest;
};

/// The parallax allowed, as shares of the picture's width. The default suits a television.
struct DepthBudget {
  float in_front = -0.01f;
  float behind = 0.02f;
};

/// From one depth a pixel, leaving out the share `strays` at each end. Nothing if no depth is finite.
std::optional<DepthBracket> depth_bracket(std::vector<float> depths, float strays = 0.0005f);

/// The camera's stereo settings with both distances set so that the bracket fills the budget.
/// A bracket too shallow to fill it gets a natural depth instead of a huge interocular distance.
StereoSettings fit_to_budget(const Camera &camera, const Raster &raster, DepthBracket bracket,
                             DepthBudget budget = {});

} // namespace horopter::optics
