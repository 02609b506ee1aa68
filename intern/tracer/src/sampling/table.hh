#pragma once

#include "sampling/lanes.hh"
#include "sampling/random.hh"

#include <array>

namespace horopter::tracer {

/// A piecewise constant distribution over the unit square, in Side x Side bins. Its rows are short enough to
/// search with a few vector compares, and unlike an alias table it keeps samples stratified.
template<int Side> class alignas(64) Table {
public:
  static constexpr int side = Side;
  static constexpr int bins = Side * Side;
  using Weights = std::array<float, bins>;

  /// Weights that sum to nothing give a uniform table.
  void assign(const Weights &weights)
  {
    float total = 0.0f;
    for (const float weight : weights) {
      total += weight;
    }
    const bool usable = total > 1e-30f && total < infinity;
    const float scale = usable ? 1.0f / total : 0.0f;
    float above = 0.0f;
    for (int y = 0; y < Side; y++) {
      float sum = 0.0f;
      for (int x = 0; x < Side; x++) {
        sum += usable ? weights[y * Side + x] * scale : 1.0f / bins;
        rows_[y][x] = sum;
      }
      above += sum;
      margin_[y] = above;
    }
  }

  /// Picks a bin, and stretches `u` to a uniform place within it.
  int sample(float2 &u) const
  {
    const int y = search(margin_, u.y);
    return y * Side + search(rows_[y], u.x);
  }

  float probability(int bin) const
  {
    const Row &sums = rows_[unsigned(bin) / Side];
    const unsigned x = unsigned(bin) % Side;
    return sums[x] - sum_before(sums, int(x));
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
  using Row = std::array<float, Side>;

  static float sum_before(const Row &sums, int index) { return sums[index - (index > 0)] * float(index > 0); }

  static int search(const Row &sums, float &u)
  {
    const float target = u * sums[Side - 1];
    Ints passed{};
#pragma GCC unroll 8
    for (int i = 0; i < Side; i += 4) {
      passed -= Floats{sums[i], sums[i + 1], sums[i + 2], sums[i + 3]} <= target;
    }
    const int index = std::min(passed[0] + passed[1] + passed[2] + passed[3], Side - 1);
    const float start = sum_before(sums, index);
    u = std::min((target - start) / std::max(sums[index] - start, 1e-30f), below_one);
    return index;
  }

  Row margin_;
  std::array<Row, Side> rows_;
};

/// Over the octahedral map of directions.
using DirectionTable = Table<16>;

} // namespace horopter::tracer
