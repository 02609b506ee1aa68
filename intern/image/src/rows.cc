#include "rows.hh"

#include "base/parallel.hh"
#include "image/color.hh"

namespace horopter::image {
namespace {

constexpr float toe_end = 0.0031308f;
constexpr float toe_slope = 12.92f;

template<typename T> const float *decoding_table(Values values)
{
  const auto make = [](Values meaning) {
    std::vector<float> table(size_t(full_scale<T>) + 1);
    for (size_t code = 0; code < table.size(); code++) {
      const float encoded = float(code) / full_scale<T>;
      table[code] = meaning == Values::Linear ? srgb_to_linear(encoded) : encoded;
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
    const Rgba color{table[in[0]], table[in[1]], table[in[2]], 1.0f};
    store_rgba(rgba, channels == 4 ? color * share[in[3]] : color);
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
    const float encoded = value <= toe_end ? value * toe_slope : power;
    const float raised = (curve & ((index & 3) != 3) ? encoded : value) * scale + 0.5f;
    codes[index] = int32_t(raised);
  }
}

template<typename T> void encode_codes(const float *rgba, int count, Values values, int channels, T *out)
{
  constexpr int run = 256;
  std::array<float, 4 * run> straight;
  std::array<int32_t, 4 * run> codes;
  std::array<T, 4 * run> narrow;
  for (; count > 0; count -= run, rgba += 4 * run, out += channels * run) {
    const int length = std::min(count, run);
    if (channels == 4) {
      for (int x = 0; x < length; x++) {
        const Rgba color = load_rgba(rgba + 4 * x);
        const float divisor = color[3] > 0.0f && color[3] < 1.0f ? color[3] : 1.0f;
        store_rgba(&straight[4 * x], color / Rgba{divisor, divisor, divisor, 1.0f});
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
    store_rgba(out, Rgba{curve(in[0] / alpha) * alpha, curve(in[1] / alpha) * alpha,
                         curve(in[2] / alpha) * alpha, in[3]});
  }
}

} // namespace

float srgb_to_linear(float encoded)
{
  return encoded <= toe_end * toe_slope ? encoded / toe_slope
                                        : float(std::pow((encoded + 0.055) / 1.055, 2.4));
}

float linear_to_srgb(float linear)
{
  return linear <= toe_end ? linear * toe_slope : 1.055f * std::pow(linear, 1.0f / 2.4f) - 0.055f;
}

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
  apply_curve(in, count, linear_to_srgb, rgba);
}

void encode_row(const float *rgba, int count, Values values, int channels, uint8_t *out)
{
  encode_codes(rgba, count, values, channels, out);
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
  apply_curve(rgba, count, srgb_to_linear, out);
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
