#include "vision/color_match.hh"

#include "base/parallel.hh"
#include "grey.hh"
#include "opencv.hh"

namespace horopter::vision {

namespace {

/// About what a display shows.
float tone(float light)
{
  return std::sqrt(std::max(light, 0.0f));
}

/// The mean of a small square; nothing where it is transparent, not a number or outside the picture.
std::optional<float3> spot(const Pixels &color, float2 center, int radius)
{
  const int2 first = int2(int(std::lround(center.x)), int(std::lround(center.y))) - int2(radius);
  if (!color.window().contains(first) || !color.window().contains(first + int2(2 * radius - 1))) {
    return std::nullopt;
  }
  float4 sum(0.0f);
  for (int y = 0; y < 2 * radius; y++) {
    const auto *row = reinterpret_cast<const float4 *>(color.at(first.x, first.y + y));
    sum = std::accumulate(row, row + 2 * radius, sum);
  }
  if (!(sum.w > 2.0f * radius * radius) || !std::isfinite(sum.x + sum.y + sum.z)) {
    return std::nullopt;
  }
  return xyz(sum) / sum.w;
}

} // namespace

std::vector<ColorSample> color_samples(const Pair &pair, const Correspondence &correspondence)
{
  const Pixels &parallax = correspondence.parallax.left;
  const auto known =
      std::ranges::count_if(parallax.samples(), [](float value) { return !std::isnan(value); });
  const bool matched = size_t(known) > std::max<size_t>(parallax.sample_count() / 50, 20);
  const float3x3 to_right =
      matched ? correction(correspondence.misalignment.value_or(Misalignment()), correspondence.size)
              : float3x3();
  const int radius = std::min(correspondence.cell, 2);

  std::vector<ColorSample> samples;
  const int step = parallax.sample_count() > 20000 ? 2 : 1;
  for (int y = 0; y < parallax.size().y; y++) {
    for (int x = y % step; x < parallax.size().x; x += step) {
      const float shift = matched ? *parallax.at(x, y) : 0.0f;
      if (std::isnan(shift)) {
        continue;
      }
      const float2 center = float2(x + 0.5f, y + 0.5f) * float(correspondence.cell);
      const auto left = spot(pair.left, center, radius);
      const auto right = spot(pair.right, (center + float2(shift, 0.0f)) * to_right, radius);
      if (left && right) {
        samples.push_back({*left, *right});
      }
    }
  }
  return samples;
}

float3 color_difference(std::span<const ColorSample> samples)
{
  constexpr size_t bands = 3;
  float3 result(0.0f);
  for (int channel = 0; channel < 3 && samples.size() >= bands; channel++) {
    std::vector<std::pair<float, float>> tones;
    for (const ColorSample &sample : samples) {
      const float left = std::min(tone(sample.left[channel]), 1.0f);
      const float right = std::min(tone(sample.right[channel]), 1.0f);
      tones.emplace_back(left + right, right - left);
    }
    std::ranges::sort(tones);
    for (size_t band = 0; band < bands; band++) {
      std::vector<float> differences;
      for (size_t i = band * tones.size() / bands; i < (band + 1) * tones.size() / bands; i++) {
        differences.push_back(tones[i].second);
      }
      const float typical = median(differences);
      result[channel] = std::abs(typical) > std::abs(result[channel]) ? typical : result[channel];
    }
  }
  return result;
}

ColorMatch::ColorMatch(std::span<const ColorSample> samples, Eye eye)
{
  for (int channel = 0; channel < 3; channel++) {
    // The darkest tenth of one eye is given the tone of the other's darkest tenth, and so on.
    PerEye<std::vector<float>> tones;
    for (const Eye each : both_eyes) {
      for (const ColorSample &sample : samples) {
        tones[each].push_back(tone(sample[each][channel]));
      }
      std::ranges::sort(tones[each]);
    }
    std::vector<float2> points{float2(0.0f)};
    const size_t groups = std::min<size_t>(samples.size() / 16 + 1, std::min<size_t>(samples.size(), 32));
    for (size_t group = 0; group < groups; group++) {
      const size_t middle = (2 * group + 1) * samples.size() / (2 * groups);
      if (tones[eye][middle] > points.back().x + 0.01f) {
        points.emplace_back(tones[eye][middle], tones[other(eye)][middle]);
      }
    }
    if (points.size() == 1) {
      points.emplace_back(1.0f);
    }
    top_[channel] = points.back().x;
    size_t upper = 1;
    for (int knot = 0; knot <= knots; knot++) {
      const float x = top_[channel] * knot / knots;
      while (upper + 1 < points.size() && points[upper].x < x) {
        upper++;
      }
      const float2 from = points[upper - 1];
      curves_[channel][knot] = mix(from.y, points[upper].y, (x - from.x) / (points[upper].x - from.x));
    }
  }

  // The matrix mends what curves cannot: saturation and hue. Glints that one eye alone sees count for little.
  for (int channel = 0; channel < 3; channel++) {
    LinearFit fit(3);
    for (const ColorSample &sample : samples) {
      const float3 from = curved(sample[eye]);
      const float to = sample[other(eye)][channel];
      const float miss = (tone(to) - tone(from[channel])) / 0.05f;
      fit.add(std::array<double, 3>{from.x, from.y, from.z}, to,
              1.0 / ((1.0 + square(miss)) * (0.01 + square(average(from)))));
    }
    for (int source = 0; source < 3; source++) {
      fit.prefer(source, source == channel, 1e-4 * double(samples.size()) + 1e-3);
    }
    const std::vector<double> weights = fit.solve();
    for (int source = 0; source < 3; source++) {
      matrix_[source][channel] = float(weights[source]);
    }
  }
}

float3 ColorMatch::curved(const float3 &color) const
{
  float3 result = color;
  for (int channel = 0; channel < 3; channel++) {
    const auto &curve = curves_[channel];
    const float position = tone(color[channel]) * (knots / top_[channel]);
    if (position >= knots) {
      result[channel] *= square(curve[knots] / top_[channel]);
    }
    else if (position > 0.0f) {
      const int knot = int(position);
      result[channel] = square(mix(curve[knot], curve[knot + 1], position - knot));
    }
  }
  return result;
}

Pixels ColorMatch::apply(const Pixels &color, float strength) const
{
  Pixels result(color.size(), 4);
  parallel_for(color.size().y, [&](int y) {
    const auto *source = reinterpret_cast<const float4 *>(color.row(y));
    auto *target = reinterpret_cast<float4 *>(result.row(y));
    for (int x = 0; x < color.size().x; x++) {
      const float alpha = source[x].w > 0.0f ? source[x].w : 1.0f;
      const float3 matched = mix(xyz(source[x]), curved(xyz(source[x]) / alpha) * matrix_ * alpha, strength);
      target[x] = float4(matched.x, matched.y, matched.z, source[x].w);
    }
  });
  return result;
}

} // namespace horopter::vision
