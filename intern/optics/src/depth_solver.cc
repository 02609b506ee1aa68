#include "optics/depth_solver.hh"

#include "optics/parallax.hh"

namespace horopter::optics {

namespace {

/// No rig is wider than this share of the nearest depth: beyond it the eyes see different sides of things.
constexpr float widest_base_ratio = 0.1f;

} // namespace

std::optional<DepthBracket> depth_bracket(std::vector<float> depths, float strays)
{
  std::erase_if(depths, [](float depth) { return !(depth > 0.0f); });
  const size_t finite = depths.size() - std::ranges::count(depths, infinity);
  if (finite == 0) {
    return std::nullopt;
  }
  const auto ranked = [&](size_t rank) {
    std::ranges::nth_element(depths, depths.begin() + rank);
    return depths[rank];
  };
  const auto skipped = [&](size_t count) { return size_t(strays * count); };
  return DepthBracket{ranked(skipped(finite)), ranked(depths.size() - 1 - skipped(depths.size()))};
}

StereoSettings fit_to_budget(const Camera &camera, const Raster &raster, DepthBracket bracket,
                             DepthBudget budget, std::optional<float> held)
{
  // Parallax is focal * interocular * (screen - inverse depth).
  StereoSettings stereo = camera.stereo;
  const float nearest = 1.0f / bracket.nearest;
  const float farthest = 1.0f / bracket.farthest;
  const float range = budget.behind - budget.in_front;
  float screen = held ? 1.0f / *held : mix(farthest, nearest, range > 0.0f ? budget.behind / range : 0.5f);
  screen = std::max(screen, 1e-6f * nearest);
  stereo.convergence_distance = 1.0f / screen;
  if (stereo.convergence_mode == ConvergenceMode::Parallel) {
    screen = 0.0f;
  }

  const float focal = focal_widths(camera, raster);
  stereo.interocular_distance = widest_base_ratio * bracket.nearest;
  for (const auto &[limit, reach] :
       {std::pair(-budget.in_front, nearest - screen), std::pair(budget.behind, screen - farthest)}) {
    if (reach > 1e-5f * nearest) {
      stereo.interocular_distance = std::min(stereo.interocular_distance, limit / (focal * reach));
    }
  }
  return stereo;
}

std::vector<float> smoothed(const std::vector<float> &values, int reach)
{
  const int count = int(values.size());
  std::vector<float> result(count);
  for (int i = 0; i < count; i++) {
    double sum = 0.0;
    double total = 0.0;
    for (int offset = -reach; offset <= reach; offset++) {
      const double weight = 1.0 + std::cos(pi * offset / (reach + 1.0));
      sum += weight * values[std::clamp(i + offset, 0, count - 1)];
      total += weight;
    }
    result[i] = float(sum / total);
  }
  return result;
}

std::vector<float> upper_envelope(const std::vector<float> &values, int reach)
{
  // Every peak that the mean takes in was widened at least as far, so the mean stays above it.
  const int half = reach / 2;
  std::vector<float> peaks(values.size());
  for (int i = 0; i < int(values.size()); i++) {
    peaks[i] = *std::max_element(values.begin() + std::max(i - half, 0),
                                 values.begin() + std::min(i + half + 1, int(values.size())));
  }
  return smoothed(peaks, half);
}

std::vector<float> lower_envelope(std::vector<float> values, int reach)
{
  std::ranges::transform(values, values.begin(), std::negate());
  values = upper_envelope(values, reach);
  std::ranges::transform(values, values.begin(), std::negate());
  return values;
}

} // namespace horopter::optics
