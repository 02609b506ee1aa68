#include "compositor/spline.hh"

namespace horopter::compositor {

Spline::Spline(rna::Points points)
{
  std::stable_sort(points.begin(), points.end(), [](const float2 &a, const float2 &b) { return a.x < b.x; });
  points.erase(
      std::unique(points.begin(), points.end(), [](const float2 &a, const float2 &b) { return a.x == b.x; }),
      points.end());
  if (points.size() < 2) {
    const float2 first = points.empty() ? float2(0.0f) : points[0];
    points = {first, first + float2(1.0f)};
  }
  const size_t last = points.size() - 1;
  const auto chord = [&](size_t i) {
    return (points[i + 1].y - points[i].y) / (points[i + 1].x - points[i].x);
  };
  const auto slope = [&](size_t i) {
    if (i == 0 || i == last) {
      return chord(std::min(i, last - 1));
    }
    const float product = chord(i - 1) * chord(i);
    return product > 0.0f ? 2.0f * product / (chord(i - 1) + chord(i)) : 0.0f;
  };
  pieces_.push_back({points[0].x, points[0].y, slope(0)});
  if (last == 1) {
    return;
  }
  for (size_t i = 0; i < last; i++) {
    const float span = points[i + 1].x - points[i].x;
    pieces_.push_back({points[i].x, points[i].y, slope(i),
                       (3.0f * chord(i) - 2.0f * slope(i) - slope(i + 1)) / span,
                       (slope(i) + slope(i + 1) - 2.0f * chord(i)) / square(span)});
  }
  pieces_.push_back({points[last].x, points[last].y, slope(last)});
}

} // namespace horopter::compositor
