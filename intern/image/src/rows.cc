#include "rows.hh"

#include "base/parallel.hh"
#include "base/srgb.hh"

#include <bit>

namespace horopter::image {
namespace {

/// Pixels that are encoded together.
constexpr int run = 256;

template<typename T> const float *decoding_table(Values values)
{
  const auto make = [](Values meaning) {
    std::vector<float> table(size_t(full_scale<T>) + 1);
    for (size_t code = 0; code < table.size(); code++) {
      const float encoded = float(code) / full_scale<T>;
      table[code] = meaning == Values::Linear ? srgb::decode(encoded) : encoded;
    }
    return table;
  };
  static const std::array tables{make(Values::Linear), make(Values::Encoded)};
  return tables[int(values)].data();
}

template<typename T> void decode_codes(const T *in, int channels, int count, Values values, float *rgba)
{
  const float *table = decoding_table<T>(values);
  const float *share = decoding_table<T>(Values::Encoded);
  for (int x = 0; x < count; x++, in += channels, rgba += 4) {
    const Quad color{table[in[0]], table[in[1]], table[in[2]], 1.0f};
    store_quad(rgba, channels == 4 ? color * share[in[3]] : color);
  }
}

/// Straight RGBA to code values up to `scale`. The curve is a polynomial in the fourth root, which is right
/// to a seventh of a 16-bit step.
HOROPTER_WIDE_VECTORS void quantize(const float *rgba, int count, bool curve, float scale, int32_t *codes)
{
  for (int index = 0; index < 4 * count; index++) {
    // In this order a NaN becomes zero.
    const float value = std::min(std::max(0.0f, rgba[index]), 1.0f);
    const float t = std::sqrt(std::sqrt(value));
    const float high = ((0.0617343075f * t - 0.294247637f) * t + 0.621002284f) * t - 0.825280017f;
    const float power = ((high * t + 1.35457265f) * t + 0.141958263f) * t - 0.0597390114f;
    const float encoded = value <= srgb::toe_end ? value * srgb::toe_slope : power;
    const float raised = (curve & ((index & 3) != 3) ? encoded : value) * scale + 0.5f;
    codes[index] = int32_t(raised);
  }
}

/// The 8-bit code of a linear value, by its leading bits. Values within a fortieth of a step of half way
/// between two codes may get either.
class ByteCodes {
public:
  ByteCodes()
  {
    for (int index = 0; index < int(codes_.size()); index++) {
      const auto middle = std::bit_cast<float>(least + (index << dropped) + (1 << (dropped - 1)));
      codes_[index] = uint8_t(std::lround(255.0f * srgb::encode(std::min(middle, 1.0f))));
    }
  }

  /// Of opaque pixels, to RGB.
  void encode(const float *rgba, int count, uint8_t *__restrict out) const
  {
    std::array<uint16_t, 4 * run> places;
    find_places(rgba, 4 * count, places.data());
    for (int x = 0; x < count; x++) {
#pragma GCC unroll 3
      for (int channel = 0; channel < 3; channel++) {
        out[3 * x + channel] = codes_[places[4 * x + channel]];
      }
    }
  }

private:
  /// Less than half of the first step.
  static constexpr int32_t least = std::bit_cast<int32_t>(0x1p-13f);
  static constexpr int dropped = 12;

  HOROPTER_WIDE_VECTORS static void find_places(const float *values, int count, uint16_t *__restrict places)
  {
    for (int index = 0; index < count; index++) {
      const float value = std::min(std::max(std::bit_cast<float>(least), values[index]), 1.0f);
      places[index] = uint16_t((std::bit_cast<int32_t>(value) - least) >> dropped);
    }
  }

  std::array<uint8_t, ((std::bit_cast<int32_t>(1.0f) - least) >> dropped) + 1> codes_;
};

template<typename T> void encode_codes(const float *rgba, int count, Values values, int channels, T *out)
{
  std::array<float, 4 * run> straight;
  std::array<int32_t, 4 * run> codes;
  std::array<T, 4 * run> narrow;
  for (; count > 0; count -= run, rgba += 4 * run, out += channels * run) {
    const int length = std::min(count, run);
    if (channels == 4) {
      for (int x = 0; x < length; x++) {
        const Quad color = load_quad(rgba + 4 * x);
        const float divisor = coverage(rgba + 4 * x);
        store_quad(&straight[4 * x], color / Quad{divisor, divisor, divisor, 1.0f});
      }
    }
    quantize(channels == 4 ? straight.data() : rgba, length, values == Values::Linear, full_scale<T>,
             codes.data());
    std::copy_n(codes.begin(), 4 * length, channels == 4 ? out : narrow.data());
    if (channels == 3) {
      // Each pixel's fourth sample is overwritten by the next pixel.
      for (int x = 0; x < length - 1; x++) {
        std::memcpy(out + 3 * x, &narrow[4 * x], 4 * sizeof(T));
      }
      std::memcpy(out + 3 * (length - 1), &narrow[4 * (length - 1)], 3 * sizeof(T));
    }
  }
}

void apply_curve(const float *in, int count, float (*curve)(float), float *out)
{
  for (int x = 0; x < count; x++, in += 4, out += 4) {
    const float alpha = in[3] > 0.0f ? in[3] : 1.0f;
    store_quad(out, Quad{curve(in[0] / alpha) * alpha, curve(in[1] / alpha) * alpha,
                         curve(in[2] / alpha) * alpha, in[3]});
  }
}

} // namespace

void decode_row(const uint8_t *in, int channels, int count, Values values, float *rgba)
{
  decode_codes(in, channels, count, values, rgba);
}

void decode_row(const uint16_t *in, int channels, int count, Values values, float *rgba)
{
  decode_codes(in, channels, count, values, rgba);
}

void decode_row(const float *in, int /*channels*/, int count, Values values, float *rgba)
{
  if (values == Values::Linear) {
    std::copy_n(in, 4 * count, rgba);
    return;
  }
  apply_curve(in, count, srgb::encode, rgba);
}

void encode_row(const float *rgba, int count, Values values, int channels, uint8_t *out)
{
  if (channels == 4 || values == Values::Encoded) {
    encode_codes(rgba, count, values, channels, out);
    return;
  }
  static const ByteCodes codes;
  for (int x = 0; x < count; x += run) {
    codes.encode(rgba + 4 * x, std::min(count - x, run), out + 3 * x);
  }
}

void encode_row(const float *rgba, int count, Values values, int channels, uint16_t *out)
{
  encode_codes(rgba, count, values, channels, out);
}

void encode_row(const float *rgba, int count, Values values, int /*channels*/, float *out)
{
  if (values == Values::Linear) {
    std::copy_n(rgba, 4 * count, out);
    return;
  }
  apply_curve(rgba, count, srgb::decode, out);
}

const float *light_of_bytes()
{
  return decoding_table<uint8_t>(Values::Linear);
}

void for_bands(const Rect &window, const std::function<void(int, int)> &body)
{
  if (window.is_empty()) {
    return;
  }
  constexpr int pixels_in_a_band = 1 << 16;
  parallel_ranges(window.size.y, pixels_in_a_band / window.size.x, [&](int64_t begin, int64_t end) {
    body(window.origin.y + int(begin), window.origin.y + int(end));
  });
}

} // namespace horopter::image
