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

/// The parallax allowed, as shares of the picture's width or, in a panorama, in radians.
/// The default suits a television.
struct DepthBudget {
  float in_front = -0.01f;
  float behind = 0.02f;

  bool operator==(const DepthBudget &) const = default;
};

/// The share of pixels at each end of a scene's depth that may be out of budget.
inline constexpr float stray_share = 0.0005f;

/// From one depth a pixel, leaving out the share `strays` at each end. Nothing if no depth is finite.
std::optional<DepthBracket> depth_bracket(std::vector<float> depths, float strays = stray_share);

/// The camera's stereo settings with both distances set so that the bracket fills the budget, with the screen
/// at the depth `held` if that is given. A bracket too shallow to fill it gets a natural depth instead of a
/// huge interocular distance. Parallel eyes have infinity on the screen, and hold nothing.
StereoSettings fit_to_budget(const Camera &camera, const Raster &raster, DepthBracket bracket,
                             DepthBudget budget = {}, std::optional<float> held = std::nullopt);

/// A smooth curve that is nowhere below `values`, and that starts to rise `reach` values before they do.
std::vector<float> upper_envelope(const std::vector<float> &values, int reach);
std::vector<float> lower_envelope(std::vector<float> values, int reach);
/// A bell-shaped mean over `reach` values either side.
std::vector<float> smoothed(const std::vector<float> &values, int reach);

} // namespace horopter::optics
