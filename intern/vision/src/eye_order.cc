// Beside a near thing lies a strip of background that one eye alone sees. That strip looks like the surface
// that is really the farther. With the eyes swapped, it looks like the one that parallax says is the nearer.

#include "eye_order.hh"

namespace horopter::vision {

namespace {

/// How much of each surface is looked at.
constexpr int flank = 4;
constexpr float smallest_step = 2.0f;

/// One row of one eye, running so that a strip has the farther surface before it.
struct Row {
  const Pixels &color;
  const Pixels &map;
  Eye eye;
  int y;
  int scale;

  int column(int step) const { return eye == Eye::Left ? step : map.size().x - 1 - step; }
  float parallax(int step) const { return *map.at(column(step), y); }

  bool is_surface(int first) const
  {
    for (int step = first + 1; step < first + flank; step++) {
      if (!(std::abs(parallax(step) - parallax(first)) < 1.5f)) {
        return false;
      }
    }
    return true;
  }

  float3 tone(int from, int to) const
  {
    float3 sum(0.0f);
    for (int step = from; step < to; step++) {
      const float *pixel = color.at(column(step) * scale + scale / 2, y * scale + scale / 2);
      for (int channel = 0; channel < 3; channel++) {
        sum[channel] += std::sqrt(std::fmin(std::fmax(pixel[channel], 0.0f), 1.0f));
      }
    }
    return sum / float(to - from);
  }
};

/// From 1 where the lower half of the picture comes nearer towards the bottom, as a floor does, to -1 where
/// it recedes.
float floor_likeness(const Pixels &parallax)
{
  const int2 size = parallax.size();
  const int step = size.y / 16 + 1;
  float sum = 0.0f;
  float count = 0.0f;
  for (int y = size.y / 2; y + step < size.y; y++) {
    for (int x = 0; x < size.x; x++) {
      const float nearing = *parallax.at(x, y) - *parallax.at(x, y + step);
      sum += (nearing > 0.2f) - (nearing < -0.2f);
      count += std::abs(nearing) > 0.2f;
    }
  }
  return sum / std::max(count, 0.05f * size.x * size.y);
}

} // namespace

bool looks_swapped(const Pair &pair, const PerEye<Pixels> &parallax, int scale)
{
  const int2 size = parallax.left.size();
  double votes = 0.0;
  double weight = 0.0;
  double squares = 0.0;
  // Rows that cross the same edge vote alike, so doubt is reckoned over blocks of the picture.
  constexpr int block = 24;
  std::map<std::pair<int, int>, double> blocks;
  for (const Eye eye : both_eyes) {
    for (int y = 0; y < size.y; y++) {
      const Row row{pair[eye], parallax[eye], eye, y, scale};
      for (int end = flank + 1; end + flank + 1 < size.x; end++) {
        const int start = end;
        while (end + flank + 1 < size.x && std::isnan(row.parallax(end))) {
          end++;
        }
        const float step = row.parallax(start - 1) - row.parallax(end);
        const int width = end - start;
        if (width == 0 || !(step >= smallest_step) || width > 2.0f * step + 2.0f ||
            !row.is_surface(start - flank) || !row.is_surface(end)) {
          continue;
        }
        const float3 strip = row.tone(start, end);
        const float from_far = length(strip - row.tone(start - flank - 1, start - 1));
        const float from_near = length(strip - row.tone(end + 1, end + flank + 1));
        const float vote = (from_near - from_far) / (from_near + from_far + 0.05f);
        votes += vote;
        weight += std::abs(vote);
        blocks[{row.column(start) / block, y / block}] += vote;
      }
    }
  }
  for (const auto &[place, sum] : blocks) {
    squares += sum * sum;
  }
  // A floor is usual but not certain, so it only tips the balance.
  const double certainty = votes / std::sqrt(squares) + 1.2 * floor_likeness(parallax.left);
  return votes < -0.15 * weight && certainty < -2.3;
}

} // namespace horopter::vision
