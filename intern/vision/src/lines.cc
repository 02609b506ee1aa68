#include "lines.hh"

#include "base/parallel.hh"

namespace horopter::vision {

namespace {

constexpr int margin = 4;

/// Two values for each pixel on the crest of an edge that is not level: the contrast across it, and where it
/// is to a fraction of a pixel. Zeros elsewhere.
Pixels crests(const Pixels &grey)
{
  constexpr float least_contrast = 0.03f;
  const int2 size = grey.size();
  Pixels found = Pixels::zeros(grey.window(), 2);
  parallel_for(std::max(size.y - 2 * margin, 0), [&](int index) {
    const int y = index + margin;
    const float *above = grey.row(y - 1), *row = grey.row(y), *below = grey.row(y + 1);
    std::vector<float> across(size.x);
    for (int x = 1; x + 1 < size.x; x++) {
      across[x] = 0.25f * (above[x + 1] - above[x - 1] + below[x + 1] - below[x - 1]) +
                  0.5f * (row[x + 1] - row[x - 1]);
    }
    for (int x = margin; x < size.x - margin; x++) {
      const float before = std::abs(across[x - 1]), own = std::abs(across[x]),
                  after = std::abs(across[x + 1]);
      if (own > least_contrast && own >= before && own > after &&
          std::abs(below[x] - above[x]) < 2.5f * own) {
        found.at(x, y)[0] = across[x];
        found.at(x, y)[1] = float(x) + 0.5f * (after - before) / ((own - before) + (own - after));
      }
    }
  });
  return found;
}

using Places = std::array<float, line_length>;

struct Trace {
  Places places;
  float contrast;

  float middle() const { return places[line_length / 2]; }
};

std::optional<Trace> follow(const Pixels &crests, int x, int top)
{
  constexpr std::array steps{0, -1, 1, -2, 2};
  const float first = *crests.at(x, top);
  Trace trace{};
  for (int row = 0; row < line_length; row++) {
    const auto *const step =
        std::ranges::find_if(steps, [&](int by) { return *crests.at(x + by, top + row) * first > 0.0f; });
    if (step == steps.end()) {
      return std::nullopt;
    }
    x += *step;
    trace.contrast += crests.at(x, top + row)[0];
    trace.places[row] = crests.at(x, top + row)[1];
  }
  return trace;
}

std::vector<Trace> traces_from(const Pixels &crests, int top)
{
  std::vector<Trace> traces;
  for (int x = margin; x < crests.size().x - margin; x++) {
    if (const auto trace = *crests.at(x, top) != 0.0f ? follow(crests, x, top) : std::nullopt) {
      traces.push_back(*trace);
    }
  }
  return traces;
}

struct Fit {
  float mean;
  float slope;
  /// The root of the mean square that is left.
  float bend;
};

Fit straight_fit(const Places &places)
{
  const auto from_middle = [](int row) { return float(row) - 0.5f * (line_length - 1); };
  Fit fit{std::reduce(places.begin(), places.end()) / line_length};
  for (int row = 0; row < line_length; row++) {
    fit.slope +=
        (places[row] - fit.mean) * from_middle(row) * 12.0f / (line_length * (square(line_length) - 1));
  }
  for (int row = 0; row < line_length; row++) {
    fit.bend += square(places[row] - fit.mean - fit.slope * from_middle(row)) / line_length;
  }
  fit.bend = std::sqrt(fit.bend);
  return fit;
}

std::optional<Line> line_of(const Trace &left, std::span<const Trace> right, float parallax)
{
  const Trace *nearest = nullptr;
  float least = 2.5f;
  for (const Trace &trace : right) {
    const float miss = std::abs(trace.middle() - left.middle() - parallax);
    if (const float gain = trace.contrast / left.contrast;
        miss < least && gain > 0.6f && gain * 0.6f < 1.0f) {
      nearest = &trace;
      least = miss;
    }
  }
  if (nearest == nullptr) {
    return std::nullopt;
  }
  Places middles, shifts;
  std::ranges::transform(nearest->places, left.places, middles.begin(),
                         [](float a, float b) { return 0.5f * (a + b); });
  std::ranges::transform(nearest->places, left.places, shifts.begin(), std::minus());
  const Fit place = straight_fit(middles);
  const Fit shift = straight_fit(shifts);
  return place.bend < 0.3f && shift.bend < 0.35f ? std::optional(Line{place.mean, place.slope, shift.slope})
                                                 : std::nullopt;
}

} // namespace

std::vector<std::vector<Line>> match_lines(const Pair &grey, const Pixels &rough, int zoom)
{
  const Pair edges{crests(grey.left), crests(grey.right)};
  std::vector<std::vector<Line>> bands(std::max(grey.left.size().y - line_length, 0) / line_spacing);
  parallel_for(int(bands.size()), [&](int band) {
    const int top = band * line_spacing;
    const std::vector<Trace> right = traces_from(edges.right, top);
    for (const Trace &left : traces_from(edges.left, top)) {
      const float guess = *rough.at(int(left.middle()) / zoom, (top + line_length / 2) / zoom) * float(zoom);
      if (const std::optional<Line> line = line_of(left, right, guess)) {
        bands[band].push_back(*line);
      }
    }
  });
  return bands;
}

} // namespace horopter::vision
