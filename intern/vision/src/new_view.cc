#include "vision/new_view.hh"

#include "base/parallel.hh"

namespace horopter::vision {

namespace {

/// Neighbours that move apart by more than this many pixels are on different surfaces.
constexpr float tear = 1.0f;

/// One row on its way to the new view.
class Row {
public:
  Row(float *columns, int width) : columns_(columns), width_(width), nearest_(width, infinity) {}

  /// Lays the source from column `from.x` to `to.x`, with disparities `from.y` and `to.y`.
  void draw(float2 from, float2 to, float travel)
  {
    const float start = from.x + travel * from.y;
    const float end = to.x + travel * to.y;
    const int first = int(std::ceil(std::clamp(start, 0.0f, float(width_))));
    const int last = int(std::floor(std::clamp(end, -1.0f, width_ - 1.0f)));
    for (int x = first; x <= last; x++) {
      const float2 point = mix(from, to, (x - start) / std::max(end - start, 1e-6f));
      if (point.y < nearest_[x]) {
        nearest_[x] = point.y;
        columns_[x] = point.x;
      }
    }
  }

  /// Mirrors the background into each gap, which continues its texture where a stretch would streak.
  void fill(float *holes)
  {
    for (int x = 0; x < width_; x++) {
      const int first = x;
      while (x < width_ && nearest_[x] == infinity) {
        holes[x++] = 1.0f;
      }
      if (x < width_) {
        holes[x] = 0.0f;
      }
      if (x - first == width_) {
        std::iota(columns_, columns_ + width_, 0.0f);
      }
      else if (x > first) {
        const bool from_left = x == width_ || (first > 0 && nearest_[first - 1] > nearest_[x]);
        mirror(from_left ? first - 1 : x, from_left ? 1 : -1, x - first);
      }
    }
  }

private:
  void mirror(int edge, int direction, int count)
  {
    int source = edge;
    for (int step = 1; step <= count; step++) {
      // It stops short of anything else that stands in front.
      const int next = source - direction;
      if (next >= 0 && next < width_ && std::abs(nearest_[next] - nearest_[source]) < tear) {
        source = next;
      }
      columns_[edge + direction * step] = columns_[source];
    }
  }

  float *columns_;
  int width_;
  std::vector<float> nearest_;
};

} // namespace

NewView::NewView(const Pixels &disparity, float travel)
    : columns_(disparity.size(), 1), holes_(disparity.size(), 1)
{
  const int width = disparity.size().x;
  parallel_for(disparity.size().y, [&](int y) {
    std::vector<float> parallax(width);
    std::transform(disparity.row(y), disparity.row(y) + width, parallax.begin(),
                   [](float value) { return std::isfinite(value) ? value : 0.0f; });
    const auto joined = [&](int x) {
      return x >= 0 && x + 1 < width && std::abs(travel * (parallax[x + 1] - parallax[x])) < tear;
    };
    Row row(columns_.row(y), width);
    for (int x = 0; x < width; x++) {
      const float2 center(float(x), parallax[x]);
      if (!joined(x - 1)) {
        row.draw(center - float2(0.5f, 0.0f), center, travel);
      }
      row.draw(center, joined(x) ? float2(x + 1.0f, parallax[x + 1]) : center + float2(0.5f, 0.0f), travel);
    }
    // Colour must not be blended across a tear.
    float *columns = columns_.row(y);
    row.fill(holes_.row(y));
    for (int x = 0; x < width; x++) {
      if (!joined(int(std::floor(columns[x])))) {
        columns[x] = std::clamp(std::round(columns[x]), 0.0f, width - 1.0f);
      }
    }
  });
}

Pixels NewView::color(const Pixels &source) const
{
  const int2 size = columns_.size();
  Pixels result(size, 4);
  parallel_for(size.y, [&](int y) {
    const auto *pixels = reinterpret_cast<const float4 *>(source.row(y));
    auto *target = reinterpret_cast<float4 *>(result.row(y));
    const float *columns = columns_.row(y);
    for (int x = 0; x < size.x; x++) {
      const int whole = int(columns[x]);
      const float fraction = columns[x] - whole;
      target[x] = fraction > 0.0f ? mix(pixels[whole], pixels[whole + 1], fraction) : pixels[whole];
    }
  });
  return result;
}

Pixels NewView::data(const Pixels &source) const
{
  const int2 size = columns_.size();
  Pixels result(size, source.channels());
  parallel_for(size.y, [&](int y) {
    for (int x = 0; x < size.x; x++) {
      std::copy_n(source.at(int(std::lround(*columns_.at(x, y))), y), source.channels(), result.at(x, y));
    }
  });
  return result;
}

Pixels NewView::color(const Pixels &source, const NewView &other, const Pixels &other_source) const
{
  Pixels result = color(source);
  const Pixels patches = other.color(other_source);
  parallel_for(result.size().y, [&](int y) {
    for (int x = 0; x < result.size().x; x++) {
      if (*holes_.at(x, y) > *other.holes_.at(x, y)) {
        std::copy_n(patches.at(x, y), 4, result.at(x, y));
      }
    }
  });
  return result;
}

} // namespace horopter::vision
