#pragma once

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
    return sums[x] - (x > 0 ? sums[x - 1] : 0.0f);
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

  static int search(const Row &sums, float &u)
  {
    const float target = u * sums[Side - 1];
    int index = 0;
    for (int i = 0; i < Side; i++) {
      index += sums[i] <= target;
    }
    index = std::min(index, Side - 1);
    const float start = index > 0 ? sums[index - 1] : 0.0f;
    u = std::min((target - start) / std::max(sums[index] - start, 1e-30f), below_one);
    return index;
  }

  Row margin_;
  std::array<Row, Side> rows_;
};

/// Over the octahedral map of directions.
using DirectionTable = Table<16>;

} // namespace horopter::tracer
