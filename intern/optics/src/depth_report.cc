#include "optics/depth_report.hh"

#include <fmt/format.h>

namespace horopter::optics {

namespace {

/// The eye forgives a side that cuts something off by less than this share of the width, or of the height.
constexpr float unnoticed_width = 0.002f;
constexpr float unnoticed_height = 0.04f;

/// Of one row at one side.
struct Cut {
  /// Of the nearest thing beside it, and how far in front of the side that is. Zero if nothing is.
  float parallax = 0.0f;
  float excess = 0.0f;
};

/// At the left, the right eye sees all that both do; at the right, the left eye.
std::vector<Cut> cuts_at(const ParallaxSurvey &survey, bool on_left, float reach)
{
  const Eye eye = on_left ? Eye::Right : Eye::Left;
  const ParallaxGrid &grid = survey.eyes[eye];
  std::vector<Cut> cuts(grid.size.y);
  for (int y = 0; y < grid.size.y && !survey.panoramic; y++) {
    const float own = grid.masked[y][!on_left];
    const float others = survey.eyes[other(eye)].masked[y][!on_left];
    for (int step = int(own * grid.size.x); step < grid.size.x; step++) {
      const float parallax = grid.values[size_t(y) * grid.size.x + (on_left ? step : grid.size.x - 1 - step)];
      if ((step + 0.5f) / grid.size.x > own + reach) {
        break;
      }
      if (own - others - parallax > cuts[y].excess) {
        cuts[y] = {parallax, own - others - parallax};
      }
    }
  }
  return cuts;
}

/// The (top, bottom) of the line with the least area that covers every row's excess.
float2 covering_line(const std::vector<Cut> &cuts)
{
  float most = 0.0f;
  for (const Cut &cut : cuts) {
    most = std::max(most, cut.excess);
  }
  if (most < 0.5f * unnoticed_width) {
    return float2(0.0f);
  }
  float2 best(most);
  constexpr int steps = 8;
  for (int step = -steps; step <= steps; step++) {
    const float lean = most * step / steps;
    float top = std::max(-lean, 0.0f);
    for (size_t y = 0; y < cuts.size(); y++) {
      top = std::max(top, cuts[y].excess - lean * (y + 0.5f) / cuts.size());
    }
    // An upright side is calmer, and worth a little more of the picture.
    if (2.0f * top + lean + 0.3f * std::abs(lean) < best.x + best.y + 0.3f * std::abs(best.y - best.x)) {
      best = float2(top, top + lean);
    }
  }
  return best;
}

} // namespace

float roundness(const StereoSettings &stereo, const Screen &screen, float nearest_depth)
{
  const bool parallel = stereo.convergence_mode == ConvergenceMode::Parallel;
  return screen.distance / eye_separation * stereo.interocular_distance /
         (parallel ? nearest_depth : stereo.convergence_distance);
}

std::string DepthReport::text(const ParallaxFigure &shown) const
{
  // What rounds to zero has no minus sign.
  const bool is_zero =
      std::abs(panoramic ? shown.degrees : shown.percent) < 0.005f && std::abs(shown.pixels) < 0.05f;
  const ParallaxFigure figure = is_zero ? ParallaxFigure() : shown;
  return panoramic ? fmt::format("{:+.2f}° ({:+.1f} px)", figure.degrees, figure.pixels)
                   : fmt::format("{:+.1f} px ({:+.2f}%, {:+.1f} mm)", figure.pixels, figure.percent,
                                 figure.millimetres);
}

DepthReport depth_report(const ParallaxSurvey &survey, const Screen &screen)
{
  const auto figure = [&](float value) {
    const float metres = value * (survey.panoramic ? screen.distance : screen.width);
    return ParallaxFigure{value, value * survey.pixels_per_unit, 100.0f * value, 1000.0f * metres,
                          degrees(metres / screen.distance)};
  };
  const DepthBudget budget = screen.budget(survey.panoramic);
  DepthReport report{.panoramic = survey.panoramic,
                     .near_limit = figure(budget.in_front),
                     .far_limit = figure(budget.behind),
                     .vertical = survey.vertical,
                     .roundness = survey.roundness};

  std::vector<float> values;
  for (const Eye eye : both_eyes) {
    std::ranges::copy_if(survey.eyes[eye].values, std::back_inserter(values),
                         [](float value) { return std::isfinite(value); });
  }
  report.is_known = !values.empty();
  if (report.is_known) {
    const auto ranked = [&](size_t rank) {
      std::ranges::nth_element(values, values.begin() + rank);
      return figure(values[rank]);
    };
    const auto skipped = size_t(survey.strays * values.size());
    report.near = ranked(skipped);
    report.far = ranked(values.size() - 1 - skipped);
    report.too_near = report.near.value < budget.in_front - survey.error;
    report.too_far = report.far.value > budget.behind + survey.error;
    report.diverges = report.far.value > screen.divergence(survey.panoramic) + survey.error;
  }

  const float lowest = std::min(report.near.value, budget.in_front);
  const float highest = std::max(report.far.value, budget.behind);
  const float margin = std::max(0.15f * (highest - lowest), 1e-4f);
  report.lowest = figure(lowest - margin);
  report.highest = figure(highest + margin);
  const float bins_per_unit = DepthReport::bins / (highest - lowest + 2.0f * margin);
  for (const float value : values) {
    report.histogram[int(
        std::clamp((value - report.lowest.value) * bins_per_unit, 0.0f, DepthReport::bins - 1.0f))]++;
  }
  for (float &share : report.histogram) {
    share /= float(std::max<size_t>(values.size(), 1));
  }

  for (const bool on_left : {true, false}) {
    const std::vector<Cut> cuts = cuts_at(survey, on_left, survey.edge_reach);
    const auto rows = float(cuts.size());
    // Rows with nothing to match must not break a stretch in two.
    const int longest_gap = int(unnoticed_height * rows);
    for (int y = 0; y < int(cuts.size()); y++) {
      int count = 0;
      int last = y;
      float nearest = infinity;
      for (int next = y; next < int(cuts.size()) && next <= last + (count > 0 ? longest_gap + 1 : 0);
           next++) {
        if (cuts[next].excess > unnoticed_width + survey.error) {
          count++;
          last = next;
          nearest = std::min(nearest, cuts[next].parallax);
        }
      }
      if (count > unnoticed_height * rows) {
        report.violations.push_back({on_left, y / rows, (last + 1) / rows, figure(nearest)});
      }
      y = last;
    }
  }
  return report;
}

WindowCorners window_needed(const ParallaxSurvey &survey)
{
  // What nearly touches a side is cleared too: it soon will, and a check of the pictures cannot tell it
  // apart.
  const float reach = std::max(survey.edge_reach, 0.04f);
  const float2 left = covering_line(cuts_at(survey, true, reach)) * -100.0f;
  const float2 right = covering_line(cuts_at(survey, false, reach)) * -100.0f;
  return {left.x + 0.0f, right.x + 0.0f, left.y + 0.0f, right.y + 0.0f};
}

} // namespace horopter::optics
