#pragma once

#include "compositor/compositor.hh"
#include "support/support.hh"

namespace horopter::compositor {

using image::Eye;
using image::Pixels;
using Names = std::vector<std::string>;

Pixels painted(int2 size, const std::function<float4(int x, int y)> &paint);
float4 pixel(const Pixels &pixels, int x, int y);
testing::AssertionResult is_near(const float4 &found, const float4 &expected, float tolerance = 1e-5f);

/// 64x32, with a bright patch on the left of the left eye and on the right of the right eye. The depth is 1
/// in the left eye and 2 in the right.
image::Image marked_pair();

/// A compositor and a graph whose node "in" gives a picture.
struct Bench {
  dna::Shot shot;
  Compositor compositor;

  explicit Bench(const image::Image &picture = marked_pair(), size_t budget = size_t(1) << 30);
  /// A mono picture.
  explicit Bench(const Pixels &color);

  /// Nodes as a shot file has them, with single quotes for double and no outer braces.
  Bench &add(std::string nodes);
  void set(const std::string &assignment);
  image::Image run(const std::string &node, int frame = 1, dna::EyeChoice eyes = dna::EyeChoice::Both);
  /// The only or the left eye.
  Pixels color(const std::string &node, int frame = 1) { return run(node, frame).views()[0].color; }
  /// The nodes of each pass of the last run, sorted, as in "a+b".
  Names work() const;
};

} // namespace horopter::compositor
