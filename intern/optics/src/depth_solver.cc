#include "optics/depth_solver.hh"

namespace horopter::optics {

namespace {

/// No rig is wider than this share of the nearest depth: beyond it the eyes see different sides of things.
constexpr float widest_base_ratio = 0.1f;

} // namespace

std::optional<DepthBracket> depth_bracket(std::vector<float> depths, float strays)
{
  std::erase_if(depths, [](float depth) { return !(depth > 0.0f); });
  std::ranges::sort(depths);
  const size_t finite = std::ranges::lower_bound(depths, infinity) - depths.begin();
  if (finite == 0) {
    return std::nullopt;
  }
  const auto skipped = [&](size_t count) { return size_t(strays * count); };
  return DepthBracket{depths[skipped(finite)], depths[depths.size() - 1 - skipped(depths.size())]};
}

StereoSettings fit_to_budget(const Camera &camera, const Raster &raster, DepthBracket bracket,
                             DepthBudget budget)
{
  const float focal = focal_pixels(camera, raster).x / raster.size.x;
  const float nearest = 1.0f / bracket.nearest;
  const float farthest = 1.0f / bracket.farthest;
  const float widest = widest_base_ratio * bracket.nearest;
  const float range = budget.behind - budget.in_front;

  StereoSettings stereo = camera.stereo;
  stereo.convergence_distance = 1.0f / mix(farthest, nearest, budget.behind / range);
  // Parallel eyes put everything in front of the screen.
  const bool parallel = stereo.convergence_mode == ConvergenceMode::Parallel;
  const float filling =
      parallel ? -budget.in_front / (focal * nearest) : range / (focal * (nearest - farthest));
  stereo.interocular_distance = std::min(filling, widest);
  return stereo;
}

} // namespace horopter::optics
