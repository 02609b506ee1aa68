#pragma once

#include "vision/matches.hh"

namespace horopter::vision {

/// Both eyes' lightness, about 0 to 1, at full size and then halved again and again.
class GreyPyramid {
public:
  explicit GreyPyramid(const Pair &pair);

  const Pair &operator[](int level) const { return levels_[level]; }
  /// The first level that is neither wider nor higher than `extent`.
  int level_within(int extent) const;
  /// False for a speck, and for a sliver too low to be halved, whose rows would take minutes to search.
  bool can_search(int level) const;

private:
  std::vector<Pair> levels_;
};

std::vector<Match> match_points(const GreyPyramid &pyramid);

/// A square of one eye's lightness, to be found in the other eye whatever its gain and offset there.
class Patch {
public:
  static constexpr int radius = 4;
  static constexpr int side = 2 * radius + 1;

  /// Its gradients reach one pixel further.
  static bool fits(int2 center, int2 size)
  {
    return center.x > radius && center.y > radius && center.x + radius + 1 < size.x &&
           center.y + radius + 1 < size.y;
  }

  Patch(const Pixels &grey, int2 center);

  /// The mean squared gradient: whole, along x, and in the direction where it is least.
  float detail() const { return (xx_ + yy_) / count; }
  float horizontal_detail() const { return xx_ / count; }
  float corner_detail() const;
  /// With the mean taken off and a length of 1, rows `stride` apart.
  const float *normalized() const { return values_.data(); }

  /// Moves `shift` to the best match nearby and returns the correlation there, or 0 if it leaves the picture.
  float refine(const Pixels &other, float2 &shift, bool vertically) const;

  /// Rows are padded with zeros to whole vectors.
  static constexpr int stride = 12;

private:
  static constexpr int count = side * side;
  using Values = std::array<float, side * stride>;

  int2 center_;
  Values values_{};
  Values along_x_{};
  Values along_y_{};
  float length_ = 0.0f;
  float xx_ = 0.0f;
  float xy_ = 0.0f;
  float yy_ = 0.0f;
};

/// The middle one. The values are reordered, and must not be empty.
inline float median(std::vector<float> &values)
{
  const auto middle = values.begin() + values.size() / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

} // namespace horopter::vision
