#include "image/resample.hh"

#include "base/parallel.hh"
#include "filter.hh"
#include "rows.hh"

#include <numeric>

namespace horopter::image {
namespace {

/// The source samples that make one sample of the result.
struct Taps {
  int first = 0;
  std::vector<float> weights;

  int end() const { return first + int(weights.size()); }
};

std::vector<Taps> filter_taps(int from, int to)
{
  const double step = double(from) / to;
  const double width = std::max(step, 1.0);
  std::vector<Taps> all(to);
  for (int index = 0; index < to; index++) {
    Taps &taps = all[index];
    const double center = (index + 0.5) * step - 0.5;
    const double reach = from == to ? 0.0 : 2.0 * width - 1e-6;
    taps.first = std::max(int(std::ceil(center - reach)), 0);
    for (int at = taps.first; at <= center + reach && at < from; at++) {
      taps.weights.push_back(catmull_rom(float((at - center) / width)));
    }
    const float sum = std::reduce(taps.weights.begin(), taps.weights.end());
    for (float &weight : taps.weights) {
      weight /= sum;
    }
  }
  return all;
}

/// Filters what load(tap, value) gives. The result stays within its range, so that highlights get no dark
/// rings and alpha stays at 1.
template<size_t Count = std::dynamic_extent, typename Vector>
[[gnu::always_inline]] inline void filter(const Taps &taps, const auto &load, Vector &result)
{
  const std::span<const float, Count> weights(taps.weights);
  Vector value;
  load(0, value);
  Vector least = value;
  Vector most = value;
  Vector sum = value * weights[0];
#pragma GCC unroll 8
  for (size_t tap = 1; tap < weights.size(); tap++) {
    load(tap, value);
    sum += value * weights[tap];
    least = least < value ? least : value;
    most = most > value ? most : value;
  }
  sum = sum > least ? sum : least;
  result = sum < most ? sum : most;
}

/// For samples that lie `stride` floats apart.
template<typename Vector>
[[gnu::always_inline]] inline void filter_strided(const float *samples, size_t stride, const Taps &taps,
                                                  float *out)
{
  Vector result;
  filter(
      taps, [=](size_t tap, Vector &value) { std::memcpy(&value, samples + tap * stride, sizeof(value)); },
      result);
  std::memcpy(out, &result, sizeof(result));
}

/// Two rows at once, which share the weights and fill a wide vector.
HOROPTER_WIDE_VECTORS void filter_across(std::array<const float *, 2> rows, int channels,
                                         std::span<const Taps> across, std::array<float *, 2> out)
{
  for (size_t x = 0; x < across.size(); x++) {
    const Taps &taps = across[x];
    if (channels != 4) {
      for (int index = 0; index < 2 * channels; index++) {
        filter_strided<float>(rows[index % 2] + channels * taps.first + index / 2, channels, taps,
                              out[index % 2] + channels * x + index / 2);
      }
      continue;
    }
    const auto load = [upper = rows[0] + 4 * taps.first, lower = rows[1] + 4 * taps.first](size_t tap,
                                                                                           Eight &value) {
      value = __builtin_shufflevector(load_quad(upper + 4 * tap), load_quad(lower + 4 * tap), 0, 1, 2, 3, 4,
                                      5, 6, 7);
    };
    Eight both;
    // Halving and enlarging are the usual cases, and gain from a known count.
    taps.weights.size() == 8   ? filter<8>(taps, load, both)
    : taps.weights.size() == 4 ? filter<4>(taps, load, both)
                               : filter(taps, load, both);
    store_quad(out[0] + 4 * x, __builtin_shufflevector(both, both, 0, 1, 2, 3));
    store_quad(out[1] + 4 * x, __builtin_shufflevector(both, both, 4, 5, 6, 7));
  }
}

HOROPTER_WIDE_VECTORS void filter_down(const float *rows, int length, const Taps &taps, float *out)
{
  int index = 0;
  for (; index + 8 <= length; index += 8) {
    filter_strided<Eight>(rows + index, length, taps, out + index);
  }
  for (; index < length; index++) {
    filter_strided<float>(rows + index, length, taps, out + index);
  }
}

template<typename T> Buffer<T> resize_buffer(const Buffer<T> &source, int2 size)
{
  Buffer<T> in = source.moved_by(-source.window().origin);
  if (in.size() == size) {
    return in;
  }
  constexpr bool is_float = std::is_same_v<T, float>;
  const int channels = is_float ? in.channels() : 4;
  const int length = size.x * channels;
  const std::vector<Taps> across = filter_taps(in.size().x, size.x);
  const std::vector<Taps> down = filter_taps(in.size().y, size.y);
  Buffer<T> out(size, in.channels());

  // Bands overlap by the height of the filter. Without one they can be thin, and stay in the cache.
  const int band = in.size().y == size.y ? 4 : 48;
  parallel_for((size.y + band - 1) / band, [&](int index) {
    const int begin = index * band;
    const int end = std::min(begin + band, size.y);
    Pixels narrowed(Rect{{0, down[begin].first}, {size.x, down[end - 1].end() - down[begin].first}},
                    channels);
    Pixels lines({is_float ? 0 : std::max(size.x, in.size().x), 2}, 4);
    for (int y = narrowed.window().origin.y; y < narrowed.window().end().y; y += 2) {
      const int next = std::min(y + 1, narrowed.window().end().y - 1);
      const std::array targets{narrowed.row(y), narrowed.row(next)};
      if constexpr (is_float) {
        filter_across({in.row(y), in.row(next)}, channels, across, targets);
      }
      else {
        const bool keeps_width = in.size().x == size.x;
        const std::array light = keeps_width ? targets : std::array{lines.row(0), lines.row(1)};
        decode_row(in.row(y), in.channels(), in.size().x, Values::Linear, light[0]);
        decode_row(in.row(next), in.channels(), in.size().x, Values::Linear, light[1]);
        if (!keeps_width) {
          filter_across({light[0], light[1]}, channels, across, targets);
        }
      }
    }
    for (int y = begin; y < end; y++) {
      if constexpr (is_float) {
        filter_down(narrowed.row(down[y].first), length, down[y], out.row(y));
      }
      else if (in.size().y == size.y) {
        encode_row(narrowed.row(y), size.x, Values::Linear, out.channels(), out.row(y));
      }
      else {
        filter_down(narrowed.row(down[y].first), length, down[y], lines.row(0));
        encode_row(lines.row(0), size.x, Values::Linear, out.channels(), out.row(y));
      }
    }
  });
  return out;
}

Pixels resize_nearest(const Pixels &in, int2 size, float gain)
{
  Pixels out(size, in.channels());
  parallel_for(size.y, [&](int y) {
    for (int x = 0; x < size.x; x++) {
      const float *nearest =
          in.at(int((x + 0.5) * in.size().x / size.x), int((y + 0.5) * in.size().y / size.y));
      std::transform(nearest, nearest + in.channels(), out.at(x, y),
                     [&](float value) { return value * gain; });
    }
  });
  return out;
}

template<typename T> Buffer<T> masked(const Buffer<T> &color, const optics::WindowMask &mask)
{
  Buffer<T> result = color.clone();
  const int2 size = result.size();
  const auto columns = [&](float2 widths) {
    return int(std::clamp(std::ceil(std::max(widths.x, widths.y)), 0.0f, float(size.x)));
  };
  const int left_end = columns(mask.left);
  const int right_begin = std::max(size.x - columns(mask.right), left_end);
  for (int y = 0; y < size.y; y++) {
    for (const auto &[begin, end] : {std::pair(0, left_end), std::pair(right_begin, size.x)}) {
      for (int x = begin; x < end; x++) {
        std::array<float, 4> pixel;
        decode_row(result.at(x, y), result.channels(), 1, Values::Linear, pixel.data());
        const float shown = mask.visibility({x, y}, size);
        store_quad(pixel.data(), load_quad(pixel.data()) * shown + Quad{0.0f, 0.0f, 0.0f, 1.0f - shown});
        encode_row(pixel.data(), 1, Values::Linear, result.channels(), result.at(x, y));
      }
    }
  }
  return result;
}

} // namespace

Pixels resize(const Pixels &pixels, int2 size)
{
  return resize_buffer(pixels, size);
}

Bytes resize(const Bytes &bytes, int2 size)
{
  return resize_buffer(bytes, size);
}

Image resize(const Image &image, int2 size)
{
  if (image.size() == size) {
    return image;
  }
  const Rect window = image.format.window();
  Image result = image.map([&](const View &view) {
    View scaled{resize(view.color.over(window), size)};
    for (const auto &[name, layer] : view.passes) {
      const Pixels whole = layer.pixels.over(window);
      const float gain = name == pass::disparity ? float(size.x) / window.size.x : 1.0f;
      scaled.passes[name] = {is_filtered(name, layer) ? resize(whole, size)
                                                      : resize_nearest(whole, size, gain),
                             layer.channel_names};
    }
    return scaled;
  });
  result.format.size = size;
  return result;
}

Pixels apply_mask(const Pixels &color, int2 size, const optics::WindowMask &mask)
{
  return mask.is_empty() ? color : masked(color.over({int2(0), size}), mask);
}

Bytes apply_mask(const Bytes &color, const optics::WindowMask &mask)
{
  return mask.is_empty() ? color : masked(color, mask);
}

} // namespace horopter::image
