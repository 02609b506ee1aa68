// What hides another thing is the nearer, and that shows in two ways. Beside it lies a strip of background
// that one eye alone sees, and its outline has its own parallax. With the eyes swapped, both contradict the
// parallax of the two surfaces. Three habits of scenes add to that: edges that draw together recede, things
// bulge, and what is lower down is nearer. Each fails in some scene, so none is enough alone.

#include "eye_order.hh"

#include "base/parallel.hh"
#include "grey.hh"
#include "lines.hh"
#include "opencv.hh"

namespace horopter::vision {

namespace {

/// How much of each surface is looked at.
constexpr int flank = 4;
constexpr float smallest_step = 1.0f;

/// Votes for the order that the eyes have, or against it if they are negative.
class Ballot {
public:
  /// Neighbours vote alike, so doubt is reckoned over blocks of this many pixels.
  Ballot(int2 size, int block) : block_(block), sums_(Pixels::zeros({int2(0), size / block + int2(1)}, 1)) {}

  /// Threads may add at once if they keep to different rows of blocks.
  void add(int2 place, float vote) { *sums_.at(place.x / block_, place.y / block_) += vote; }

  /// In standard deviations of chance.
  float certainty() const
  {
    float2 totals(0.0f);
    for (const float sum : sums_.samples()) {
      totals += float2(sum, square(sum));
    }
    return totals.x / std::max(std::sqrt(totals.y), 1e-6f);
  }

private:
  int block_;
  Pixels sums_;
};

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
        sum[channel] += std::sqrt(std::min(std::max(0.0f, pixel[channel]), 1.0f));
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

/// Whether sure matches are nearer than those some way above them.
Ballot lower_is_nearer(const Pixels &certain, int cell)
{
  const int2 size = certain.size();
  Ballot ballot(size, 12);
  for (int x = 0; x < size.x; x++) {
    for (int y = 0, below = 0; y < size.y; y++) {
      below = std::max(below, y + size.y / 20 + 1);
      while (below < size.y && std::isnan(*certain.at(x, below))) {
        below++;
      }
      const float nearing =
          below < std::min(size.y, y + size.y / 4) ? *certain.at(x, y) - *certain.at(x, below) : 0.0f;
      if (std::abs(nearing) > 0.1f * cell) {
        ballot.add({x, y}, std::copysign(1.0f, nearing));
      }
    }
  }
  return ballot;
}

/// Whether sure matches are nearer than the mean of those to their left and right.
Ballot bulges(const Pixels &certain, int cell)
{
  const int2 size = certain.size();
  Ballot ballot(size, 12);
  for (int y = 0; y < size.y; y++) {
    const float *row = certain.row(y);
    for (const int reach : {3, 6, 12}) {
      for (int x = reach; x + reach < size.x; x++) {
        if (const float bulge = 0.5f * (row[x - reach] + row[x + reach]) - row[x];
            std::abs(bulge) > 0.06f * cell) {
          ballot.add({x, y}, std::copysign(1.0f, bulge));
        }
      }
    }
  }
  return ballot;
}

/// Whether neighbouring edges recede the way that they draw together, as parallel ones do.
Ballot perspective(const OrderEvidence &evidence)
{
  // Each is for one row.
  constexpr float least_change = 0.004f;
  constexpr float steepest_taper = 0.01f;
  constexpr size_t neighbours = 3;
  Ballot ballot(evidence.grey.left.size(), 2 * line_length);
  const auto bands = match_lines(evidence.grey, evidence.rough.left, evidence.zoom);
  for (const auto &[band, lines] : std::views::enumerate(bands)) {
    for (size_t index = 0; index < lines.size(); index++) {
      const Line &first = lines[index];
      for (const Line &second : lines | std::views::drop(index + 1) | std::views::take(neighbours)) {
        const float gap = second.x - first.x;
        const float closing = first.slope - second.slope;
        const float receding = 0.5f * (first.receding + second.receding);
        if (gap > 6.0f && first.receding * second.receding > 0.0f && std::abs(receding) > least_change &&
            std::abs(closing) > least_change && std::abs(closing) < steepest_taper * gap) {
          ballot.add({int(first.x), int(band) * line_spacing}, std::copysign(1.0f, closing * receding));
        }
      }
    }
  }
  return ballot;
}

/// A plane hides nothing, and may bear any picture at any slant.
bool is_one_plane(const Pixels &certain, int cell)
{
  std::vector<float3> points;
  LinearFit fit(3);
  for (int y = 0; y < certain.size().y; y++) {
    for (int x = 0; x < certain.size().x; x++) {
      if (const float parallax = *certain.at(x, y); !std::isnan(parallax)) {
        points.emplace_back(x, y, parallax);
        fit.add(std::array{double(x), double(y), 1.0}, parallax);
      }
    }
  }
  const std::vector<double> plane = fit.solve();
  const auto is_off = [&](const float3 &p) {
    return std::abs(plane[0] * p.x + plane[1] * p.y + plane[2] - p.z) > 0.15 * cell;
  };
  return std::ranges::count_if(points, is_off) * 20 <= std::ssize(points);
}

/// Whether the strips look like the farther surface.
Ballot strips(const OrderEvidence &evidence)
{
  const int2 size = evidence.rough.left.size();
  Ballot ballot(size, 24);
  for (const Eye eye : both_eyes) {
    for (int y = 0; y < size.y; y++) {
      const Row row{evidence.color[eye], evidence.rough[eye], eye, y, evidence.scale};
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
        ballot.add({row.column(start), y}, (from_near - from_far) / (from_near + from_far + 0.05f));
      }
    }
  }
  return ballot;
}

struct EdgeMatch {
  float shift;
  /// What is left of the difference, as the shift in pixels that would cause as much.
  float misfit;
};

/// Follows an upright edge into the other eye, with a window too narrow to hold much else.
EdgeMatch follow_edge(const Pixels &own, const Pixels &other, int2 center, float shift)
{
  float misfit = infinity;
  for (int round = 0; round < 5; round++) {
    const float whole = std::floor(shift);
    if (!(center.x + whole >= 1.0f && center.x + whole + 2.0f < other.size().x)) {
      return {shift, infinity};
    }
    float pull = 0.0f, squares = 0.0f, slopes = 1e-9f;
    for (int y = center.y - 3; y <= center.y + 3; y++) {
      for (int x = center.x - 1; x <= center.x + 1; x++) {
        const float *here = own.at(x, y);
        const float *there = other.at(x + int(whole), y);
        const float slope = 0.5f * (here[1] - here[-1]);
        const float difference = *here - mix(there[0], there[1], shift - whole);
        pull += difference * slope;
        squares += square(difference);
        slopes += square(slope);
      }
    }
    shift += std::clamp(0.75f * pull / slopes, -1.0f, 1.0f);
    misfit = std::sqrt(squares / slopes);
  }
  return {shift, misfit};
}

/// 1 if the edge at `center` has the parallax of the nearer of its sides, -1 if of the farther, and 0 if that
/// cannot be told.
float edge_vote(const OrderEvidence &evidence, Eye eye, int2 center)
{
  const Pixels &own = evidence.grey[eye];
  const Pixels &theirs = evidence.grey[other(eye)];
  constexpr int reach = 2 * Patch::radius;
  std::array<float, 2> shifts;
  for (const int index : {0, 1}) {
    const int2 cell = (center + int2((2 * index - 1) * (reach + 2), 0)) / evidence.zoom;
    shifts[index] = -side(eye) * evidence.zoom * *evidence.rough[eye].at(cell.x, cell.y);
  }
  if (!(std::abs(shifts[0] - shifts[1]) > 0.2f)) {
    return 0.0f;
  }
  for (const int index : {0, 1}) {
    const Patch patch(own, center + int2((2 * index - 1) * reach, 0));
    float2 shift(shifts[index], 0.0f);
    if (patch.horizontal_detail() < square(1.0f / 255.0f) || patch.refine(theirs, shift, false) < 0.85f) {
      return 0.0f;
    }
    shifts[index] = shift.x;
  }
  const float half_step = 0.5f * std::abs(shifts[0] - shifts[1]);
  if (half_step < 0.25f) {
    return 0.0f;
  }
  const EdgeMatch edge =
      std::ranges::min(follow_edge(own, theirs, center, shifts[0]),
                       follow_edge(own, theirs, center, shifts[1]), {}, &EdgeMatch::misfit);
  const float nearness = side(eye) * (edge.shift - 0.5f * (shifts[0] + shifts[1])) / half_step;
  return edge.misfit < 0.7f && std::abs(nearness) < 1.6f ? std::clamp(nearness, -1.0f, 1.0f) : 0.0f;
}

/// Whether outlines move with the nearer surface. This sees steps that are too small to leave a strip.
Ballot outlines(const OrderEvidence &evidence)
{
  constexpr int block = 32;
  const int2 margin(18, 8);
  const int2 size = evidence.grey.left.size();
  Ballot ballot(size, block);
  parallel_for(size.y / block + 1, [&](int band) {
    for (const Eye eye : both_eyes) {
      for (int y = std::max(band * block, margin.y); y < std::min((band + 1) * block, size.y - margin.y);
           y += 4) {
        const auto contrast = [&](int x) {
          const auto across = [&](int row) {
            return std::abs(*evidence.grey[eye].at(x + 1, row) - *evidence.grey[eye].at(x - 1, row));
          };
          return (across(y - 1) + across(y) + across(y + 1)) / 3.0f;
        };
        for (int x = margin.x; x < size.x - margin.x; x++) {
          if (const float own = contrast(x); own > 0.06f && own >= contrast(x - 1) && own > contrast(x + 1)) {
            ballot.add({x, y}, edge_vote(evidence, eye, {x, y}));
          }
        }
      }
    }
  });
  return ballot;
}

} // namespace

bool looks_swapped(const OrderEvidence &evidence)
{
  constexpr float sure = 3.0f;
  if (is_one_plane(evidence.certain, evidence.cell)) {
    return false;
  }
  const auto limited = [](float certainty, float most) { return std::clamp(certainty, -most, most); };
  const float hiding = strips(evidence).certainty() + 0.5f * outlines(evidence).certainty();
  // In a panorama edges curve, and parallax in pixels grows towards the poles whatever the depth.
  if (!evidence.is_flat) {
    return hiding < -sure;
  }
  const float ground = 1.2f * floor_likeness(evidence.rough.left) +
                       0.3f * lower_is_nearer(evidence.certain, evidence.cell).certainty();
  const float habits = limited(perspective(evidence).certainty(), 2.5f) +
                       limited(0.5f * bulges(evidence.certain, evidence.cell).certainty(), 1.5f) +
                       limited(ground, 1.0f);
  return hiding + habits < -sure;
}

} // namespace horopter::vision
