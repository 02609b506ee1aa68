#pragma once

#include "sampling/lanes.hh"
#include "sampling/random.hh"

#include <array>
#include <bit>
#include <cstring>
#include <numeric>

namespace horopter::tracer {

/// A piecewise constant distribution over the unit square, in Side x Side bins. Its rows are short enough to
/// search with a vector compare or two, and unlike an alias table it keeps samples stratified. Chances are
/// rounded to 15 bits, so that many tables fit in the cache, and none is rounded to zero.
template<int Side> class alignas(2 * Side) Table {
public:
  static constexpr int side = Side;
  static constexpr int bins = Side * Side;
  using Weights = std::array<float, bins>;

  struct Draw {
    int bin;
    float probability;
  };

  /// Weights that sum to nothing give a uniform table.
  void assign(const Weights &weights)
  {
    std::array<float, Side> totals;
    for (int y = 0; y < Side; y++) {
      totals[y] = accumulate(&weights[size_t(y) * Side], rows_[y]);
    }
    accumulate(totals.data(), margin_);
  }

  /// Picks a bin, and stretches `u` to a uniform place within it.
  Draw sample(float2 &u) const
  {
    const Draw y = search(margin_, u.y);
    const Draw x = search(rows_[y.bin], u.x);
    return {y.bin * Side + x.bin, y.probability * x.probability};
  }

  float probability(int bin) const
  {
    const unsigned y = unsigned(bin) / Side;
    return float(width(margin_, y) * width(rows_[y], unsigned(bin) % Side)) * square(1.0f / whole);
  }

  /// The bin of a point, and the point's place within it.
  static int locate(float2 &point)
  {
    point *= float(Side);
    const int x = std::clamp(int(point.x), 0, Side - 1);
    const int y = std::clamp(int(point.y), 0, Side - 1);
    point -= float2(x, y);
    return y * Side + x;
  }

  static float2 point_in(int bin, float2 place)
  {
    return (float2(unsigned(bin) % Side, int(unsigned(bin) / Side)) + place) * (1.0f / Side);
  }

private:
  /// Running sums, which end at `whole`.
  using Row = std::array<int16_t, Side>;
  static constexpr int whole = 32767;

  /// Returns the total.
  static float accumulate(const float *weights, Row &row)
  {
    std::array<float, Side> sums;
    std::partial_sum(weights, weights + Side, sums.begin());
    const bool usable = sums.back() > 1e-30f && sums.back() < infinity;
    for (int i = 0; i < Side; i++) {
      const float share = usable ? sums[i] / sums.back() : float(i + 1) / Side;
      row[i] = int16_t(int(std::rint(share * (whole - Side))) + i + 1);
    }
    return usable ? sums.back() : 0.0f;
  }

  static int start(const Row &sums, unsigned index) { return sums[index - (index > 0)] * int(index > 0); }
  static int width(const Row &sums, unsigned index) { return sums[index] - start(sums, index); }

  static Draw search(const Row &sums, float &u)
  {
    const float target = u * whole;
    const auto rounded = int16_t(std::min(int(target), whole - 1));
    Shorts passed{};
#pragma GCC unroll 2
    for (int i = 0; i < Side; i += 8) {
      Shorts eight;
      std::memcpy(&eight, &sums[i], sizeof(eight));
      passed -= eight <= rounded;
    }
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(passed);
    const auto index = unsigned((halves[0] + halves[1]) * 0x0001000100010001ULL >> 48);
    const auto chance = float(width(sums, index));
    u = std::min((target - float(start(sums, index))) / chance, below_one);
    return {int(index), chance * (1.0f / whole)};
  }

  Row margin_;
  std::array<Row, Side> rows_;
};

/// Over the octahedral map of directions.
using DirectionTable = Table<16>;

} // namespace horopter::tracer
