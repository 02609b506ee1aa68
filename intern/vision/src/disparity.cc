#include "vision/disparity.hh"

#include "base/parallel.hh"
#include "eye_order.hh"
#include "grey.hh"
#include "image/transform.hh"
#include "image/vectors.hh"
#include "opencv.hh"

#include <bit>

namespace horopter::vision {

namespace {

/// At this size only the range that a Search found is searched again.
constexpr int finest_extent = 2048;

/// Empty if the rows already agree as well as they can be made to.
std::optional<float3x3> worthwhile_correction(const std::optional<Misalignment> &misalignment, int2 size)
{
  if (!misalignment) {
    return std::nullopt;
  }
  float3x3 matrix = correction(*misalignment, size);
  for (const float2 &corner : {float2(0.1f), float2(0.9f), float2(0.1f, 0.9f), float2(0.9f, 0.1f)}) {
    const float2 point = corner * float2(size);
    if (std::abs((point * matrix).y - point.y) > 0.5f) {
      return matrix;
    }
  }
  return std::nullopt;
}

Pair aligned(const Pair &grey, const std::optional<Misalignment> &misalignment)
{
  const int2 size = grey.left.size();
  const auto matrix = worthwhile_correction(misalignment, size);
  return {grey.left, matrix
                         ? transform(grey.right, *matrix, size, image::Filter::Bicubic, image::Edge::Extend)
                         : grey.right};
}

/// Takes every other match of `rough`, and keeps those that a patch of `grey`, `zoom` times as large,
/// confirms.
Pixels verified(const Pixels &rough, const Pair &grey, Eye eye, int zoom, float pixels_per_unit)
{
  constexpr float least_detail = square(1.0f / 255.0f);
  const int2 cells = rough.size() / 2;
  Pixels result(cells, 1);
  parallel_for(cells.y, [&](int y) {
    for (int x = 0; x < cells.x; x++) {
      float &parallax = *result.at(x, y) = unknown;
      const float guess = *rough.at(2 * x + 1, 2 * y + 1) * zoom;
      const int2 center = int2(2 * x + 1, 2 * y + 1) * zoom;
      if (std::isnan(guess) || !Patch::fits(center, grey.left.size())) {
        continue;
      }
      const Patch patch(grey[eye], center);
      float2 shift(-side(eye) * guess, 0.0f);
      if (patch.horizontal_detail() > std::max(least_detail, 0.1f * patch.detail()) &&
          patch.refine(grey[other(eye)], shift, false) > 0.85f &&
          std::abs(-side(eye) * shift.x - guess) < zoom) {
        parallax = -side(eye) * shift.x * pixels_per_unit;
      }
    }
  });
  return result;
}

/// A true surface has neighbours at about its own depth.
Pixels without_strays(const Pixels &parallax, float tolerance)
{
  constexpr int reach = 3;
  const int2 size = parallax.size();
  Pixels result = parallax.clone();
  parallel_for(size.y, [&](int y) {
    for (int x = 0; x < size.x; x++) {
      const float own = *parallax.at(x, y);
      int agreeing = 0;
      for (int j = std::max(y - reach, 0); !std::isnan(own) && j <= std::min(y + reach, size.y - 1); j++) {
        for (int i = std::max(x - reach, 0); i <= std::min(x + reach, size.x - 1); i++) {
          agreeing += std::abs(*parallax.at(i, j) - own) < tolerance;
        }
      }
      if (agreeing < 12) {
        *result.at(x, y) = unknown;
      }
    }
  });
  return result;
}

Correspondence correspond(const Pair &pair, const GreyPyramid &pyramid, const Search &search)
{
  Correspondence result{.size = pyramid[0].left.size(), .points = match_points(pyramid)};
  result.misalignment = fit_misalignment(result.points, result.size);

  const int level = pyramid.level_within(search.extent);
  const int finer = std::max(level - 1, 0);
  const int2 size = pyramid[level].left.size();
  result.cell = 2 << level;
  if (!pyramid.can_search(level)) {
    result.parallax.left = result.parallax.right = Pixels::adopt(int2(1), std::vector{unknown});
    return result;
  }
  const int reach = int(search.reach * size.x) + 2;
  const std::optional<Misalignment> removed = result.misalignment.transform([&](const Misalignment &whole) {
    return search.is_flat ? whole : Misalignment{.offset = whole.offset};
  });
  const PerEye<Pixels> rough = match_rows(aligned(pyramid[level], removed), {-reach, reach});
  const Pair detailed = aligned(pyramid[finer], removed);
  for (const Eye eye : both_eyes) {
    result.parallax[eye] = without_strays(
        verified(rough[eye], detailed, eye, 1 << (level - finer), float(1 << finer)), 0.75f * result.cell);
  }
  result.looks_swapped = looks_swapped({pair, rough, 1 << level, detailed, 1 << (level - finer),
                                        result.parallax.left, result.cell, search.is_flat});
  return result;
}

/// What an eye alone sees lies behind its neighbours, so a gap takes the farther of its two ends.
void fill_gaps(Pixels &parallax)
{
  const int2 size = parallax.size();
  parallel_for(size.y, [&](int y) {
    float *row = parallax.row(y);
    for (int x = 0; x < size.x; x++) {
      const int first = x;
      while (x < size.x && std::isnan(row[x])) {
        x++;
      }
      std::fill(row + first, row + x,
                std::fmax(first > 0 ? row[first - 1] : unknown, x < size.x ? row[x] : unknown));
    }
  });
  // Rows with no match at all take the row above, or failing that the first below.
  int first_known = 0;
  while (first_known < size.y && std::isnan(*parallax.row(first_known))) {
    first_known++;
  }
  if (first_known == size.y) {
    std::ranges::fill(parallax.samples(), 0.0f);
    return;
  }
  for (int y = 0; y < size.y; y++) {
    if (std::isnan(*parallax.row(y))) {
      std::copy_n(parallax.row(std::max(y - 1, first_known)), size.x, parallax.row(y));
    }
  }
}

/// The square root of a colour, in which differences look alike, with the pixel's parallax.
using Spot = std::array<float, 4>;

/// Of the spots' parallax. Those that have the colour of `own` weigh the most. Comparing all with all
/// takes vector code a fraction of the time that sorting would.
template<size_t Count>
[[gnu::always_inline]] inline float weighted_median(const std::array<Spot, Count> &spots, const Spot &own,
                                                    float strictness)
{
  constexpr size_t padded = (Count + 7) / 8 * 8;
  std::array<float, padded> values{};
  std::array<float, Count> weights;
  for (size_t i = 0; i < Count; i++) {
    const float distance =
        square(spots[i][0] - own[0]) + square(spots[i][1] - own[1]) + square(spots[i][2] - own[2]);
    weights[i] = 1.0f / square(1.0f + strictness * distance);
    values[i] = spots[i][3];
  }
  using image::Eight;
  std::array<Eight, padded / 8> candidates;
  std::array<Eight, padded / 8> up_to{};
  std::memcpy(candidates.data(), values.data(), sizeof(values));
  float total = 0.0f;
  for (size_t j = 0; j < Count; j++) {
    total += weights[j];
#pragma GCC unroll 8
    for (size_t i = 0; i < candidates.size(); i++) {
      up_to[i] += values[j] <= candidates[i] ? weights[j] : 0.0f;
    }
  }
  // The padding cannot win: if its sum is enough, so is that of the nearest spot below it.
  Eight least = Eight{} + infinity;
  for (size_t i = 0; i < candidates.size(); i++) {
    least = (up_to[i] >= 0.5f * total) & (candidates[i] < least) ? candidates[i] : least;
  }
  return std::ranges::min(std::bit_cast<std::array<float, 8>>(least));
}

/// Near a step in depth, each pixel of a row takes the median of a grid of neighbours.
template<int Side, int Step>
[[gnu::always_inline]] inline void snap_row_to(const Pixels &spots, int y, float strictness, float *out)
{
  const int2 last = spots.size() - int2(1);
  const auto row = [&](int j) {
    return reinterpret_cast<const Spot *>(spots.row(std::clamp(y + j, 0, last.y)));
  };
  std::array<const Spot *, Side> rows;
  for (int j = 0; j < Side; j++) {
    rows[j] = row((j - Side / 2) * Step);
  }
  const Spot *own = row(0), *above = row(-4), *below = row(4);
  for (int x = 0; x <= last.x; x++) {
    const auto column = [&](int i) { return std::clamp(x + i, 0, last.x); };
    const auto differs = [&](const Spot &spot) { return std::abs(spot[3] - own[x][3]) > 1.5f; };
    out[x] = own[x][3];
    if (differs(own[column(-6)]) || differs(own[column(-2)]) || differs(own[column(2)]) ||
        differs(own[column(6)]) || differs(above[x]) || differs(below[x])) {
      std::array<Spot, Side * Side> near;
      for (int i = 0; i < Side; i++) {
        const int at = column((i - Side / 2) * Step);
        for (int j = 0; j < Side; j++) {
          near[j * Side + i] = rows[j][at];
        }
      }
      out[x] = weighted_median(near, own[x], strictness);
    }
  }
}

/// A wide, sparse pass finds the edges, and a small one smooths them.
HOROPTER_WIDE_VECTORS void snap_row(const Pixels &spots, int y, bool is_wide, float *out)
{
  is_wide ? snap_row_to<7, 3>(spots, y, 150.0f, out) : snap_row_to<5, 1>(spots, y, 10.0f, out);
}

Pixels snapped_to_edges(const Pixels &parallax, const Pixels &color)
{
  const int2 size = parallax.size();
  Pixels spots(size, 4);
  parallel_for(size.y, [&](int y) {
    std::transform(color.row(y), color.row(y) + color.row_length(), spots.row(y),
                   [](float light) { return std::sqrt(std::min(std::max(0.0f, light), 4.0f)); });
  });
  Pixels result = parallax.clone();
  for (const bool is_wide : {true, false}) {
    parallel_for(size.y, [&](int y) {
      for (int x = 0; x < size.x; x++) {
        spots.at(x, y)[3] = *result.at(x, y);
      }
    });
    parallel_for(size.y, [&](int y) { snap_row(spots, y, is_wide, result.row(y)); });
  }
  return result;
}

} // namespace

Correspondence correspond(const Pair &pair, const Search &search)
{
  return correspond(pair, GreyPyramid(pair), search);
}

PerEye<Pixels> estimate_disparity(const Pair &pair)
{
  const GreyPyramid pyramid(pair);
  const Correspondence survey = correspond(pair, pyramid, {});
  float2 found(infinity, -infinity);
  for (const float parallax : survey.parallax.left.samples()) {
    found = float2(std::fmin(found.x, parallax), std::fmax(found.y, parallax));
  }
  if (found.x > found.y) {
    const Pixels flat = Pixels::zeros(pair.left.window(), 1);
    return {flat, flat};
  }

  const int level = pyramid.level_within(finest_extent);
  const auto scale = float(1 << level);
  const float margin = 0.01f * survey.size.x + 2.0f;
  PerEye<Pixels> result =
      match_rows(aligned(pyramid[level], survey.misalignment),
                 {int(std::floor((found.x - margin) / scale)), int(std::ceil((found.y + margin) / scale))});
  const auto matrix = worthwhile_correction(survey.misalignment, survey.size);
  for (const Eye eye : both_eyes) {
    fill_gaps(result[eye]);
    for (float &parallax : result[eye].samples()) {
      parallax *= scale;
    }
    const float3x3 to_aligned = eye == Eye::Right && matrix ? matrix->inverse() : float3x3();
    const Pixels full = transform(result[eye], to_aligned * float3x3().setScale(1.0f / scale), survey.size,
                                  image::Filter::Nearest, image::Edge::Extend);
    result[eye] = snapped_to_edges(full, pair[eye]);
  }
  return result;
}

Pixels occlusion(const Pixels &disparity, Eye eye)
{
  const int2 size = disparity.size();
  Pixels hidden(size, 1);
  parallel_for(size.y, [&](int y) {
    // Seen from the right, near things slide left over what is behind them. The right eye is the mirror case.
    float covered_from = infinity;
    for (int step = size.x - 1; step >= 0; step--) {
      const int x = eye == Eye::Left ? step : size.x - 1 - step;
      const float there = step + 0.5f + *disparity.at(x, y);
      *hidden.at(x, y) = there < 0.0f || there > size.x || there > covered_from + 0.4f ? 1.0f : 0.0f;
      covered_from = std::min(covered_from, there - 0.5f);
    }
  });
  return hidden;
}

} // namespace horopter::vision
