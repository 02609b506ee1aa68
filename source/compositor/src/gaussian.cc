// A wide blur shrinks the picture with a cubic B-spline, blurs it by what is left, and enlarges it the same
// way. The work per pixel is then constant and, unlike with running sums or recursive filters, no weight is
// negative and no rounding error lingers behind a bright pixel.

#include "gaussian.hh"

#include "base/parallel.hh"
#include "image/vectors.hh"

namespace horopter::compositor {

namespace {

using image::Eight;
using image::Pixels;
using image::Quad;

/// The pixels of one axis as weighted sums of runs of the pixels before.
struct Stage {
  struct Run {
    int first;
    std::vector<float> weights;
  };
  std::vector<Run> runs;

  /// Pixel i of `count` lies at `start + i * step` among the `inputs`, whose ends are extended.
  template<typename Kernel>
  Stage(int count, int inputs, double start, double step, double reach, const Kernel &kernel)
  {
    for (int i = 0; i < count; i++) {
      const double center = start + i * step;
      const int from = int(std::ceil(center - reach));
      const int to = int(std::floor(center + reach));
      const int first = std::clamp(from, 0, inputs - 1);
      std::vector<double> sums(std::clamp(to, 0, inputs - 1) - first + 1);
      for (int tap = from; tap <= to; tap++) {
        sums[std::clamp(tap, 0, inputs - 1) - first] += kernel(tap - center);
      }
      const double total = std::reduce(sums.begin(), sums.end());
      runs.push_back({first, std::vector<float>(sums.size())});
      std::ranges::transform(sums, runs.back().weights.begin(),
                             [&](double sum) { return float(sum / total); });
    }
  }
};

/// Its variance is a third.
double b_spline(double x)
{
  const auto cube = [](double t) { return t > 0.0 ? t * t * t : 0.0; };
  return cube(2.0 - std::abs(x)) - 4.0 * cube(1.0 - std::abs(x));
}

struct Axis {
  std::optional<Stage> shrink, blur, enlarge;

  Axis(int count, double sigma)
  {
    if (sigma < 0.1) {
      return;
    }
    const int factor = std::max(int(sigma / 1.5), 1);
    const double rest = factor == 1 ? sigma : std::sqrt(square(sigma / factor) - 2.0 / 3.0);
    const double reach = std::ceil(4.0 * rest);
    const auto bell = [&](double x) { return std::exp(-0.5 * square(x / rest)); };
    if (factor == 1) {
      blur.emplace(count, count, 0.0, 1.0, reach, bell);
      return;
    }
    // Two cells beyond each end, the small picture has nothing but the outermost pixel.
    const int cells = (count + factor - 1) / factor + 5;
    shrink.emplace(cells, count, -2.0 * factor, factor, 2.0 * factor - 0.5,
                   [&](double x) { return b_spline(x / factor); });
    blur.emplace(cells, cells, 0.0, 1.0, reach, bell);
    enlarge.emplace(count, cells, 2.0, 1.0 / factor, 1.999, b_spline);
  }
};

/// The weighted sum of rows that lie `length` floats apart.
HOROPTER_WIDE_VECTORS void sum_rows(float *target, const float *rows, size_t length,
                                    std::span<const float> weights)
{
  constexpr size_t block = 32;
  size_t x = 0;
  for (; x + block <= length; x += block) {
    std::array<Eight, 4> sums{};
    const float *row = rows + x;
    for (const float weight : weights) {
#pragma GCC unroll 4
      for (int part = 0; part < 4; part++) {
        Eight values;
        std::memcpy(&values, row + 8 * part, sizeof(values));
        sums[part] += values * weight;
      }
      row += length;
    }
#pragma GCC unroll 4
    for (int part = 0; part < 4; part++) {
      const Eight sum = sums[part];
      std::memcpy(target + x + 8 * part, &sum, sizeof(sum));
    }
  }
  for (; x < length; x++) {
    target[x] = 0.0f;
    for (size_t tap = 0; tap < weights.size(); tap++) {
      target[x] += rows[tap * length + x] * weights[tap];
    }
  }
}

/// For four rows at once, whose sums need not wait for each other.
template<typename Pixel>
[[gnu::always_inline]] inline void sum_columns_of(const std::array<float *, 4> &targets,
                                                  const std::array<const float *, 4> &rows,
                                                  const Stage &stage)
{
  constexpr int channels = std::is_same_v<Pixel, Quad> ? 4 : 1;
  for (size_t x = 0; x < stage.runs.size(); x++) {
    std::array<Pixel, 4> sums{};
    size_t at = size_t(stage.runs[x].first) * channels;
    for (const float weight : stage.runs[x].weights) {
#pragma GCC unroll 4
      for (int row = 0; row < 4; row++) {
        Pixel pixel;
        std::memcpy(&pixel, rows[row] + at, sizeof(pixel));
        sums[row] += pixel * weight;
      }
      at += channels;
    }
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
      std::memcpy(targets[row] + x * channels, &sums[row], sizeof(Pixel));
    }
  }
}

/// Four rows from `top`. Past the last row, that is done again.
HOROPTER_WIDE_VECTORS void sum_columns(Pixels &result, const Pixels &source, int top, const Stage &stage)
{
  std::array<float *, 4> targets;
  std::array<const float *, 4> rows;
  for (int row = 0; row < 4; row++) {
    const int y = std::min(top + row, source.size().y - 1);
    targets[row] = result.row(y);
    rows[row] = source.row(y);
  }
  source.channels() == 4 ? sum_columns_of<Quad>(targets, rows, stage)
                         : sum_columns_of<float>(targets, rows, stage);
}

Pixels down_columns(const Pixels &source, const std::optional<Stage> &stage)
{
  if (!stage) {
    return source;
  }
  Pixels result(int2(source.size().x, int(stage->runs.size())), source.channels());
  parallel_ranges(result.size().y, 4, [&](int64_t begin, int64_t end) {
    for (int y = int(begin); y < end; y++) {
      sum_rows(result.row(y), source.row(stage->runs[y].first), source.row_length(), stage->runs[y].weights);
    }
  });
  return result;
}

Pixels along_rows(const Pixels &source, const std::optional<Stage> &stage)
{
  if (!stage) {
    return source;
  }
  Pixels result(int2(int(stage->runs.size()), source.size().y), source.channels());
  parallel_for((result.size().y + 3) / 4, [&](int band) { sum_columns(result, source, 4 * band, *stage); });
  return result;
}

/// A blur whose last pass is left to be done row by row, so that several can go into one picture.
class PendingBlur {
public:
  PendingBlur(const Pixels &pixels, float2 sigma)
  {
    const Axis x(pixels.size().x, sigma.x);
    Axis y(pixels.size().y, sigma.y);
    // Whole rows add up fastest, so the passes at full size are the vertical ones.
    // Each picture is let go as soon as the next is made, which can then take the memory of an earlier one.
    rows_ = down_columns(pixels, y.shrink);
    rows_ = along_rows(rows_, x.shrink);
    if (x.shrink || y.shrink) {
      rows_ = down_columns(rows_, std::exchange(y.blur, std::nullopt));
    }
    rows_ = along_rows(rows_, x.blur);
    rows_ = along_rows(rows_, x.enlarge);
    last_ = std::move(y.enlarge ? y.enlarge : y.blur);
  }

  void finish_row(int y, float *target) const
  {
    if (last_) {
      sum_rows(target, rows_.row(last_->runs[y].first), rows_.row_length(), last_->runs[y].weights);
    }
    else {
      std::copy_n(rows_.row(y), rows_.row_length(), target);
    }
  }

private:
  Pixels rows_;
  std::optional<Stage> last_;
};

} // namespace

Pixels gaussian_blur(const Pixels &pixels, std::span<const float2> sigmas)
{
  std::vector<PendingBlur> blurs;
  blurs.reserve(sigmas.size());
  for (const float2 &sigma : sigmas) {
    blurs.emplace_back(pixels, sigma);
  }
  Pixels result(pixels.size(), pixels.channels());
  parallel_ranges(result.size().y, 4, [&](int64_t begin, int64_t end) {
    std::vector<float> more(blurs.size() > 1 ? result.row_length() : 0);
    for (int y = int(begin); y < end; y++) {
      blurs.front().finish_row(y, result.row(y));
      for (const PendingBlur &blur : std::span(blurs).subspan(1)) {
        blur.finish_row(y, more.data());
        std::transform(more.begin(), more.end(), result.row(y), result.row(y), std::plus());
      }
    }
  });
  return result;
}

} // namespace horopter::compositor
