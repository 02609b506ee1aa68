#pragma once

#include "base/math.hh"

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace horopter::tracer {

/// Rows from the top, with straight alpha. Colour slots read it as sRGB and the others as it stands.
struct Bitmap {
  int2 size{0};
  std::vector<std::array<uint8_t, 4>> pixels;
};

/// Decoded when its pixels are first wanted, on any thread. Measuring depth and solid shading want few.
class Texture {
public:
  explicit Texture(std::function<Bitmap()> decode) : decode_(std::move(decode)) {}
  explicit Texture(Bitmap bitmap) : bitmap_(std::move(bitmap)), is_decoded_(true) {}

  /// One that has no pixels counts as no texture.
  const Bitmap &bitmap() const
  {
    const std::scoped_lock lock(mutex_);
    if (!is_decoded_) {
      bitmap_ = decode_();
      decode_ = nullptr;
      is_decoded_ = true;
    }
    return bitmap_;
  }

  bool is_decoded() const { return is_decoded_; }

private:
  mutable std::mutex mutex_;
  mutable std::function<Bitmap()> decode_;
  mutable Bitmap bitmap_;
  mutable std::atomic<bool> is_decoded_ = false;
};

} // namespace horopter::tracer
