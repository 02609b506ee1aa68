#pragma once

#include "base/math.hh"

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace horopter::image {

/// In pixels from the top-left corner of the picture, y down.
struct Rect {
  int2 origin{0};
  int2 size{0};

  int2 end() const { return origin + size; }
  bool is_empty() const { return size.x <= 0 || size.y <= 0; }
  bool contains(int2 p) const { return p.x >= origin.x && p.y >= origin.y && p.x < end().x && p.y < end().y; }
  bool operator==(const Rect &) const = default;
};

Rect intersection(const Rect &a, const Rect &b);
/// The smallest that holds both. An empty one counts for nothing.
Rect bounding(const Rect &a, const Rect &b);

/// Uninitialised, aligned to 64 bytes, and followed by 64 more that vector code may read.
/// Large blocks are recycled, since fresh pages cost more than most work done on them.
std::shared_ptr<void> allocate(size_t bytes);

/// Interleaved channels over a data window, rows from the top with no padding. Everything outside the window
/// is zero. Copies share their samples: write only into a buffer that you have just made.
template<typename T> class Buffer {
public:
  Buffer() = default;
  /// Uninitialised.
  Buffer(Rect window, int channels) : window_(window), channels_(channels)
  {
    samples_ = std::static_pointer_cast<T>(allocate(sample_count() * sizeof(T)));
  }
  Buffer(int2 size, int channels) : Buffer(Rect{int2(0), size}, channels) {}

  static Buffer zeros(Rect window, int channels);

  /// Takes over the memory of float, float3 or float4 pixels.
  template<typename Pixel> static Buffer adopt(int2 size, std::vector<Pixel> pixels)
  {
    const auto owner = std::make_shared<std::vector<Pixel>>(std::move(pixels));
    Buffer buffer;
    buffer.window_.size = size;
    buffer.channels_ = sizeof(Pixel) / sizeof(std::array<T, 1>);
    buffer.samples_ = std::shared_ptr<T>(owner, reinterpret_cast<T *>(owner->data()));
    return buffer;
  }

  explicit operator bool() const { return channels_ > 0; }
  const Rect &window() const { return window_; }
  int2 size() const { return window_.size; }
  int channels() const { return channels_; }
  size_t row_length() const { return size_t(window_.size.x) * channels_; }
  size_t sample_count() const { return row_length() * window_.size.y; }

  std::span<const T> samples() const { return {samples_.get(), sample_count()}; }
  std::span<T> samples() { return {samples_.get(), sample_count()}; }
  /// Positions are the picture's, and must lie in the window.
  const T *at(int x, int y) const { return samples_.get() + offset(x, y); }
  T *at(int x, int y) { return samples_.get() + offset(x, y); }
  /// The window's first pixel on this row of the picture.
  const T *row(int y) const { return at(window_.origin.x, y); }
  T *row(int y) { return at(window_.origin.x, y); }

  /// The same samples, somewhere else in the picture.
  Buffer moved_by(int2 shift) const
  {
    Buffer moved = *this;
    moved.window_.origin += shift;
    return moved;
  }
  /// Cropped or padded with zeros to `window`. Free if that is its window already.
  Buffer over(const Rect &window) const;
  /// With samples of its own, to write into.
  Buffer clone() const;
  /// Copies `source` to where its window overlaps this one's. The channels must match.
  void paste(const Buffer &source);

private:
  size_t offset(int x, int y) const
  {
    return size_t(y - window_.origin.y) * row_length() + size_t(x - window_.origin.x) * channels_;
  }

  Rect window_;
  int channels_ = 0;
  std::shared_ptr<T> samples_;
};

/// Colour is linear Rec.709, premultiplied.
using Pixels = Buffer<float>;
/// RGB, or RGBA with straight alpha, encoded for an sRGB display.
using Bytes = Buffer<uint8_t>;

extern template class Buffer<float>;
extern template class Buffer<uint8_t>;

} // namespace horopter::image
