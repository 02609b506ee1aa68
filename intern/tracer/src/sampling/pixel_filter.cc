#include "sampling/pixel_filter.hh"

#include <array>

namespace horopter::tracer {

namespace {

constexpr float tent_radius = 0.737f;
constexpr int steps = 1024;

float tent_share_below(float x)
{
  const float tail = 0.5f * square(std::max(1.0f - std::abs(x) * (1.0f / tent_radius), 0.0f));
  return 0.5f + std::copysign(0.5f - tail, x);
}

float tent_quantile(float share)
{
  const float tail = std::min(share, 1.0f - share);
  return std::copysign(tent_radius * (1.0f - std::sqrt(2.0f * std::max(tail, 0.0f))), share - 0.5f);
}

/// The integral of tent_share_below.
double tent_ramp(double x)
{
  return std::max(x, 0.0) + tent_radius / 6.0 * std::pow(std::max(1.0 - std::abs(x) / tent_radius, 0.0), 3.0);
}

const std::array<float, steps + 1> filter_quantiles = [] {
  std::array<float, steps + 1> quantiles{};
  for (int step = 0; step <= steps / 2; step++) {
    double low = -0.5 - tent_radius;
    double high = 0.0;
    for (int round = 0; round < 20; round++) {
      const double middle = 0.5 * (low + high);
      (tent_ramp(middle + 0.5) - tent_ramp(middle - 0.5) < double(step) / steps ? low : high) = middle;
    }
    quantiles[step] = float(high);
    quantiles[steps - step] = float(-high);
  }
  return quantiles;
}();

float filter_quantile(float u)
{
  const int step = int(u * steps);
  return mix(filter_quantiles[step], filter_quantiles[step + 1], u * steps - step);
}

float tent_given(float offset, float u)
{
  return tent_quantile(mix(tent_share_below(offset - 0.5f), tent_share_below(offset + 0.5f), u));
}

} // namespace

float2 sample_pixel_filter(float2 u)
{
  return {filter_quantile(u.x), filter_quantile(u.y)};
}

float2 sample_tent_part(float2 offset, float2 u)
{
  return {tent_given(offset.x, u.x), tent_given(offset.y, u.y)};
}

} // namespace horopter::tracer
