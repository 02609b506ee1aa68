#include "grey.hh"

#include "base/parallel.hh"
#include "image/vectors.hh"

namespace horopter::vision {

namespace {

constexpr int search_extent = 400;
constexpr float corners_wanted = 600.0f;
/// As a share of the width, either way.
constexpr float highest_offset = 0.04f;
constexpr float least_correlation = 0.8f;
/// A gradient of about half an 8-bit step a pixel.
constexpr float least_detail = square(0.5f / 255.0f);

/// One over the length of each patch with its mean taken off; zero where none fits.
Pixels inverse_lengths(const Pixels &grey)
{
  const int2 size = grey.size();
  Pixels result = Pixels::zeros(grey.window(), 1);
  parallel_for(size.y - 2 * Patch::radius, [&](int top) {
    std::vector<double> sums(size.x), squares(size.x);
    for (int y = top; y < top + Patch::side; y++) {
      const float *row = grey.row(y);
      for (int x = 0; x < size.x; x++) {
        sums[x] += row[x];
        squares[x] += square(double(row[x]));
      }
    }
    for (int x = 0; x + Patch::side <= size.x; x++) {
      const double sum = std::accumulate(&sums[x], &sums[x] + Patch::side, 0.0);
      const double spread =
          std::accumulate(&squares[x], &squares[x] + Patch::side, 0.0) - sum * sum / square(Patch::side);
      *result.at(x + Patch::radius, top + Patch::radius) = 1.0f / std::sqrt(float(spread) + 1e-5f);
    }
  });
  return result;
}

/// Adds one row of the patch, laid on each of `count` places.
HOROPTER_WIDE_VECTORS void correlate(float *__restrict scores, const float *row, const float *weights,
                                     int count)
{
  for (int x = 0; x < count; x++) {
    float sum = scores[x];
    for (int tap = 0; tap < Patch::side; tap++) {
      sum += row[x + tap] * weights[tap];
    }
    scores[x] = sum;
  }
}

/// The whole-pixel shift at which the patch is found in `other`, if no other place comes close.
std::optional<int2> search(const Patch &patch, int2 center, const Pixels &other, const Pixels &inverse_length)
{
  const int2 size = other.size();
  const int2 reach(int(widest_parallax * size.x) + 2, int(highest_offset * size.x) + 2);
  const image::Rect area = image::intersection({center - reach, reach * 2 + int2(1)},
                                               {int2(Patch::radius), size - int2(2 * Patch::radius)});
  std::vector<float> scores(size_t(area.size.x) * area.size.y);
  std::vector<float> best_of_row(area.size.y);
  for (int y = 0; y < area.size.y; y++) {
    float *row = &scores[y * area.size.x];
    for (int tap = 0; tap < Patch::side; tap++) {
      correlate(row, other.at(area.origin.x - Patch::radius, area.origin.y + y + tap - Patch::radius),
                patch.normalized() + tap * Patch::stride, area.size.x);
    }
    const float *scale = inverse_length.at(area.origin.x, area.origin.y + y);
    std::transform(row, row + area.size.x, scale, row, std::multiplies());
    best_of_row[y] = *std::max_element(row, row + area.size.x);
  }
  const int best_y = int(std::ranges::max_element(best_of_row) - best_of_row.begin());
  const float best = best_of_row[best_y];
  const float *best_row = &scores[best_y * area.size.x];
  const int best_x = int(std::find(best_row, best_row + area.size.x, best) - best_row);

  float rival = -1.0f;
  for (int y = 0; y < area.size.y; y++) {
    if (std::abs(y - best_y) > 2) {
      rival = std::max(rival, best_of_row[y]);
      continue;
    }
    for (int x = 0; x < area.size.x; x++) {
      rival = std::abs(x - best_x) > 2 ? std::max(rival, scores[y * area.size.x + x]) : rival;
    }
  }
  if (best < 0.7f || 1.0f - best > 0.7f * (1.0f - rival) - 0.005f) {
    return std::nullopt;
  }
  return area.origin + int2(best_x, best_y) - center;
}

std::optional<int2> best_corner(const Pixels &grey, int2 first, int spacing)
{
  std::optional<int2> best;
  float most = least_detail;
  const int step = std::max(spacing / 3, 1);
  for (int y = 0; y < spacing; y += step) {
    for (int x = 0; x < spacing; x += step) {
      const int2 center = first + int2(x, y);
      const float detail = Patch::fits(center, grey.size()) ? Patch(grey, center).corner_detail() : 0.0f;
      if (detail > most) {
        most = detail;
        best = center;
      }
    }
  }
  return best;
}

/// Follows a match down to full size, or to half size if that is as much detail as there is.
std::optional<Match> refine(const GreyPyramid &pyramid, int level, int2 center, float2 shift)
{
  std::optional<Match> match;
  for (; level >= 0; level--, center *= 2, shift *= 2.0f) {
    const Patch patch(pyramid[level].left, center);
    if (patch.corner_detail() < least_detail ||
        patch.refine(pyramid[level].right, shift, true) < least_correlation) {
      break;
    }
    if (level <= 1 || level == pyramid.level_within(1024)) {
      const float2 left = float2(center) + float2(0.5f);
      match = Match{left * float(1 << level), (left + shift) * float(1 << level)};
    }
  }
  return match;
}

} // namespace

std::vector<Match> match_points(const GreyPyramid &pyramid)
{
  const int level = pyramid.level_within(search_extent);
  const Pair &grey = pyramid[level];
  const int2 size = grey.left.size();
  if (!pyramid.can_search(level)) {
    return {};
  }
  const int spacing = std::max(int(std::sqrt(float(size.x) * size.y / corners_wanted)), 3);
  const int2 cells = size / spacing;
  const Pixels inverse_length = inverse_lengths(grey.right);

  std::vector<std::optional<Match>> found(size_t(cells.x) * cells.y);
  parallel_for(int(found.size()), [&](int cell) {
    const auto center = best_corner(grey.left, int2(cell % cells.x, cell / cells.x) * spacing, spacing);
    const auto shift =
        center ? search(Patch(grey.left, *center), *center, grey.right, inverse_length) : std::nullopt;
    if (shift) {
      found[cell] = refine(pyramid, level, *center, float2(*shift));
    }
  });
  std::vector<Match> matches;
  for (const std::optional<Match> &match : found) {
    if (match) {
      matches.push_back(*match);
    }
  }
  return matches;
}

std::vector<Match> match_points(const Pair &pair)
{
  return match_points(GreyPyramid(pair));
}

} // namespace horopter::vision
