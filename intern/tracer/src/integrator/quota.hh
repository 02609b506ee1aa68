#pragma once

#include "integrator/film.hh"

namespace horopter::tracer {

/// How many paths each pixel of one view starts in each pass, by blocks of 4x4.
class Quota {
public:
  static constexpr int block_side = 4;

  struct Block {
    /// Paths a pixel in earlier passes, and in this one.
    int done = 0;
    int count = 0;
    /// Of this pass's paths: how many there were, and the weight that they kept for their own eye.
    float paths = 0.0f;
    float kept = 0.0f;
    float boost = 1.0f;
    bool has_converged = false;
  };

  explicit Quota(int2 size);

  int2 blocks() const { return blocks_; }
  Block &at(int2 pixel)
  {
    return list_[size_t(unsigned(pixel.y) / block_side) * blocks_.x + unsigned(pixel.x) / block_side];
  }

  /// Sets the counts that bring each pixel to `samples`, times its boost. Returns whether any is above zero.
  bool plan(int samples);
  /// Gives up to twice the paths to blocks that share few with the other eye: mirrors, glass, what one eye
  /// sees.
  void boost_unshared();
  /// Stops blocks whose picture has hardly changed since the last call.
  void stop_converged(const Film &film, int samples, float threshold);

private:
  int2 size_;
  int2 blocks_;
  std::vector<Block> list_;
  std::vector<float> earlier_brightness_;
  int earlier_samples_ = 0;
};

} // namespace horopter::tracer
