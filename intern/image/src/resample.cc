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

[[gnu::always_inline]] inline void load_rows(std::array<const float *, 2> rows, int at, Eight &both)
{
  both = __builtin_shufflevector(load_quad(rows[0] + at), load_quad(rows[1] + at), 0, 1, 2, 3, 4, 5, 6, 7);
}

[[gnu::always_inline]] inline void store_rows(std::array<float *, 2> rows, int at, const Eight &both)
{
  store_quad(rows[0] + at, __builtin_shufflevector(both, both, 0, 1, 2, 3));
  store_quad(rows[1] + at, __builtin_shufflevector(both, both, 4, 5, 6, 7));
}

/// What filter_across() gives for `count` RGBA pixels that each have these eight taps, two pixels further on.
/// Neighbours share most of their samples, and so of their range.
HOROPTER_WIDE_VECTORS void halve_across(std::array<const float *, 2> rows, const Taps &taps, int count,
                                        std::array<float *, 2> out)
{
  const Quad weights = load_quad(taps.weights.data());
  std::array<Eight, 8> values{};
  std::array<Eight, 4> least{}, most{};
  for (int x = -3; x < count; x++) {
    const int next = 4 * (taps.first + 2 * x + 6);
    values = {values[2], values[3], values[4], values[5], values[6], values[7]};
    load_rows(rows, next, values[6]);
    load_rows(rows, next + 4, values[7]);
    // The range of the last two samples, and of the last four as it is and as it was one and two steps ago.
    const Eight low = values[6] < values[7] ? values[6] : values[7];
    const Eight high = values[6] > values[7] ? values[6] : values[7];
    least = {low, low < least[0] ? low : least[0], least[1], least[2]};
    most = {high, high > most[0] ? high : most[0], most[1], most[2]};
    const Eight floor = least[1] < least[3] ? least[1] : least[3];
    const Eight ceiling = most[1] > most[3] ? most[1] : most[3];
    Eight sum = (values[0] + values[7]) * weights[0] + (values[1] + values[6]) * weights[1] +
                (values[2] + values[5]) * weights[2] + (values[3] + values[4]) * weights[3];
    sum = sum > floor ? sum : floor;
    sum = sum < ceiling ? sum : ceiling;
    if (x >= 0) {
      store_rows(out, 4 * x, sum);
    }
  }
}

/// Two rows at once, which share the weights and fill a wide vector.
HOROPTER_WIDE_VECTORS void filter_across(std::array<const float *, 2> rows, int channels,
                                         std::span<const Taps> across, std::array<float *, 2> out)
{
  // The two pixels at each end have fewer taps.
  const bool is_halving = across.back().end() == 2 * std::ssize(across);
  for (size_t x = 0; x < across.size(); x++) {
    const Taps &taps = across[x];
    if (channels != 4) {
      for (int index = 0; index < 2 * channels; index++) {
        filter_strided<float>(rows[index % 2] + channels * taps.first + index / 2, channels, taps,
                              out[index % 2] + channels * x + index / 2);
      }
      continue;
    }
    if (const int count = int(across.size()) - 4; x == 2 && count > 0 && is_halving) {
      halve_across(rows, taps, count, {out[0] + 4 * x, out[1] + 4 * x});
      x += count - 1;
      continue;
    }
    const auto load = [rows, first = taps.first](size_t tap, Eight &value) {
      load_rows(rows, 4 * (first + int(tap)), value);
    };
    Eight both;
    // Enlarging is the other usual case, and gains from a known count.
    taps.weights.size() == 4 ? filter<4>(taps, load, both) : filter(taps, load, both);
    store_rows(out, 4 * int(x), both);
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
