#include "vision/alignment.hh"

#include "grey.hh"
#include "opencv.hh"

namespace horopter::vision {

namespace {

constexpr size_t fewest_matches = 8;
constexpr int unknowns = Misalignment::terms.size();

/// A point (u, v) of the right eye lies on the left eye's row
///   y = (roll u + (1 + scale) v + offset) / (1 + keystone_x u + keystone_y v),
/// which is linear in the five terms once multiplied out.
struct Equation {
  std::array<double, unknowns> terms;
  double value;

  float residual(std::span<const double> solution) const
  {
    return float(std::inner_product(terms.begin(), terms.end(), solution.begin(), -value));
  }
};

} // namespace

std::optional<Misalignment> fit_misalignment(std::span<const Match> matches, int2 size)
{
  if (matches.size() < fewest_matches) {
    return std::nullopt;
  }
  const float unit = 0.5f * size.x;
  std::vector<Equation> equations;
  std::vector<float> residuals;
  for (const Match &match : matches) {
    const float2 right = (match.right - float2(size) * 0.5f) / unit;
    const double y = (match.left.y - 0.5f * size.y) / unit;
    equations.push_back({{1.0, right.x, right.y, -right.x * y, -right.y * y}, y - right.y});
    residuals.push_back(float(equations.back().value));
  }

  // Tukey's weights, narrowing with the spread of what is left, from the median offset.
  std::vector<double> solution(unknowns);
  solution[0] = median(residuals);
  float spread = 0.0f;
  for (int round = 0; round < 12; round++) {
    std::ranges::transform(equations, residuals.begin(),
                           [&](const Equation &equation) { return std::abs(equation.residual(solution)); });
    spread = std::max(1.48f * median(residuals), 0.02f / unit);
    LinearFit fit(unknowns);
    for (const Equation &equation : equations) {
      const float weight = 1.0f - square(equation.residual(solution) / (4.0f * spread));
      fit.add(equation.terms, equation.value, square(std::max(weight, 0.0f)));
    }
    // Matches in one corner of the picture must not bend the rest of it.
    for (int term = 1; term < unknowns; term++) {
      fit.prefer(term, 0.0, square(spread / 0.01f));
    }
    solution = fit.solve();
  }
  // Unrelated pictures give matches all over the search area.
  if (spread > 0.01f) {
    return std::nullopt;
  }
  Misalignment misalignment;
  for (int term = 0; term < unknowns; term++) {
    misalignment.*Misalignment::terms[term] = float(solution[term]);
  }
  return misalignment;
}

float3x3 correction(const Misalignment &m, int2 size, float share)
{
  const float amount = std::abs(share);
  const float scale = 1.0f + amount * m.scale;
  const float roll = amount * m.roll;
  const float3x3 right_to_left(scale, roll, amount * m.keystone_x, -roll, scale, amount * m.keystone_y, 0.0f,
                               amount * m.offset, 1.0f);
  const float unit = 0.5f * size.x;
  const float3x3 to_pixels(unit, 0.0f, 0.0f, 0.0f, unit, 0.0f, unit, 0.5f * size.y, 1.0f);
  return to_pixels.inverse() * (share > 0.0f ? right_to_left.inverse() : right_to_left) * to_pixels;
}

Misalignment steady(std::span<const Neighbor> neighbors)
{
  // The line of Theil and Sen: the median of the slopes between all pairs, then the median height.
  Misalignment result;
  for (const auto term : Misalignment::terms) {
    std::vector<float> slopes;
    for (const Neighbor &a : neighbors) {
      for (const Neighbor &b : neighbors) {
        if (a.distance < b.distance) {
          slopes.push_back((b.misalignment.*term - a.misalignment.*term) / float(b.distance - a.distance));
        }
      }
    }
    const float slope = neighbors.size() < 3 ? 0.0f : median(slopes);
    std::vector<float> heights;
    for (const Neighbor &neighbor : neighbors) {
      heights.push_back(neighbor.misalignment.*term - slope * neighbor.distance);
    }
    // The mean of the middle half moves less from frame to frame than the median does.
    std::ranges::sort(heights);
    const size_t trimmed = (heights.size() + 1) / 4;
    result.*term = std::accumulate(heights.begin() + trimmed, heights.end() - trimmed, 0.0f) /
                   float(std::max<size_t>(heights.size() - 2 * trimmed, 1));
  }
  return result;
}

} // namespace horopter::vision
