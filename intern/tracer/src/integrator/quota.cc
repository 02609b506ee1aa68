#include "integrator/quota.hh"

#include "base/parallel.hh"

#include <utility>

namespace horopter::tracer {

Quota::Quota(int2 size)
    : size_(size), blocks_((size + int2(block_side - 1)) / block_side), list_(size_t(blocks_.x) * blocks_.y)
{
}

bool Quota::plan(int samples)
{
  bool any = false;
  for (Block &block : list_) {
    block.done += block.count;
    block.count = block.has_converged ? 0 : std::max(int(std::lround(samples * block.boost)) - block.done, 0);
    any |= block.count > 0;
  }
  return any;
}

void Quota::boost_unshared()
{
  for (Block &block : list_) {
    // A path that both eyes share keeps half its weight, give or take.
    const float kept = block.kept / std::max(block.paths, 1.0f);
    block.boost = 1.0f + std::clamp((kept - 0.65f) / 0.3f, 0.0f, 1.0f);
  }
}

void Quota::stop_converged(const Film &film, int samples, float threshold)
{
  earlier_brightness_.resize(size_t(size_.x) * size_.y);
  // The change since the earlier picture, scaled to the standard deviation of this one.
  const float to_variance = float(earlier_samples_) / float(samples - earlier_samples_);
  std::vector<float> squared_errors(list_.size());
  parallel_for(blocks_.y, [&](int line) {
    for (int y = line * block_side; y < std::min((line + 1) * block_side, size_.y); y++) {
      for (int x = 0; x < size_.x; x++) {
        const size_t pixel = size_t(y) * size_.x + x;
        const float4 color = film.color(pixel);
        const float brightness = color.x + color.y + color.z;
        const float change = brightness - std::exchange(earlier_brightness_[pixel], brightness);
        squared_errors[size_t(line) * blocks_.x + x / block_side] +=
            to_variance * square(change) / ((brightness + 1e-4f) * square(block_side));
      }
    }
  });
  if (std::exchange(earlier_samples_, samples) == 0) {
    return;
  }
  for (int y = 0; y < blocks_.y; y++) {
    for (int x = 0; x < blocks_.x; x++) {
      float worst = 0.0f;
      for (int near_y = std::max(y - 1, 0); near_y <= std::min(y + 1, blocks_.y - 1); near_y++) {
        for (int near_x = std::max(x - 1, 0); near_x <= std::min(x + 1, blocks_.x - 1); near_x++) {
          worst = std::max(worst, squared_errors[size_t(near_y) * blocks_.x + near_x]);
        }
      }
      list_[size_t(y) * blocks_.x + x].has_converged |= worst < square(threshold);
    }
  }
}

} // namespace horopter::tracer
