#pragma once

#include "image/buffer.hh"
#include "image/vectors.hh"

#include <functional>

// Rows of pixels between the forms that files hold and premultiplied RGBA floats.

namespace horopter::image {

/// As Bytes, with 16 bits.
using Words = Buffer<uint16_t>;
extern template class Buffer<uint16_t>;

/// Colour with no alpha to divide by is light that only adds, and is taken as it stands.
inline float coverage(const float *pixel)
{
  return pixel[3] > 0.0f && pixel[3] < 1.0f ? pixel[3] : 1.0f;
}

/// What the floats on the RGBA side mean.
enum class Values { Linear, Encoded };

void decode_row(const uint8_t *in, int channels, int count, Values values, float *rgba);
void decode_row(const uint16_t *in, int channels, int count, Values values, float *rgba);
void decode_row(const float *in, int channels, int count, Values values, float *rgba);

void encode_row(const float *rgba, int count, Values values, int channels, uint8_t *out);
void encode_row(const float *rgba, int count, Values values, int channels, uint16_t *out);
void encode_row(const float *rgba, int count, Values values, int channels, float *out);

/// The linear value of each 8-bit code.
const float *light_of_bytes();

/// Calls body(begin, end) on bands of the window's rows, in parallel.
void for_bands(const Rect &window, const std::function<void(int, int)> &body);

template<typename T> Pixels decode(const Buffer<T> &samples, Values values = Values::Linear)
{
  Pixels color(samples.window(), 4);
  for_bands(samples.window(), [&](int begin, int end) {
    decode_row(samples.row(begin), samples.channels(), samples.size().x * (end - begin), values,
               color.row(begin));
  });
  return color;
}

template<typename T> Buffer<T> encode(const Pixels &color, int channels)
{
  Buffer<T> samples(color.window(), channels);
  for_bands(color.window(), [&](int begin, int end) {
    encode_row(color.row(begin), color.size().x * (end - begin), Values::Linear, channels,
               samples.row(begin));
  });
  return samples;
}

template<typename T> inline constexpr T full_scale = std::numeric_limits<T>::max();
template<> inline constexpr float full_scale<float> = 1.0f;

template<typename T> bool is_opaque(const Buffer<T> &color)
{
  if (color.channels() == 3) {
    return true;
  }
  const auto samples = color.samples();
  for (size_t alpha = 3; alpha < samples.size(); alpha += 4) {
    if (samples[alpha] < full_scale<T>) {
      return false;
    }
  }
  return true;
}

/// Adds an opaque alpha, or drops alpha.
template<typename T> Buffer<T> with_channels(const Buffer<T> &color, int channels)
{
  if (color.channels() == channels) {
    return color;
  }
  Buffer<T> result(color.window(), channels);
  for_bands(color.window(), [&](int begin, int end) {
    const T *in = color.row(begin);
    T *out = result.row(begin);
    const int step = color.channels();
    for (int left = color.size().x * (end - begin); left > 0; left--, in += step, out += channels) {
      std::memcpy(out, in, 3 * sizeof(T));
      if (channels == 4) {
        out[3] = full_scale<T>;
      }
    }
  });
  return result;
}

} // namespace horopter::image
