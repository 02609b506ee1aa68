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

/// Filters the samples that lie `stride` floats apart. The result stays within their range, so that
/// highlights get no dark rings and alpha stays at 1.
template<typename Vector, size_t Count = std::dynamic_extent>
[[gnu::always_inline]] inline void filter(const float *samples, size_t stride, const Taps &taps, float *out)
{
  Vector value;
  std::memcpy(&value, samples, sizeof(value));
  Vector least = value;
  Vector most = value;
  Vector sum{};
  for (const float weight : std::span<const float, Count>(taps.weights)) {
    std::memcpy(&value, samples, sizeof(value));
    samples += stride;
    sum += value * weight;
    least = least < value ? least : value;
    most = most > value ? most : value;
  }
  sum = sum > least ? sum : least;
  sum = sum < most ? sum : most;
  std::memcpy(out, &sum, sizeof(sum));
}

HOROPTER_WIDE_VECTORS void filter_across(const float *row, int channels, std::span<const Taps> across,
                                         float *out)
{
  for (const Taps &taps : across) {
    // Halving and enlarging are the usual cases, and gain from a known count.
    if (channels == 4 && taps.weights.size() == 8) {
      filter<Rgba, 8>(row + 4 * taps.first, 4, taps, out);
    }
    else if (channels == 4 && taps.weights.size() == 4) {
      filter<Rgba, 4>(row + 4 * taps.first, 4, taps, out);
    }
    else if (channels == 4) {
      filter<Rgba>(row + 4 * taps.first, 4, taps, out);
    }
    else {
      for (int channel = 0; channel < channels; channel++) {
        filter<float>(row + channels * taps.first + channel, channels, taps, out + channel);
      }
    }
    out += channels;
  }
}

HOROPTER_WIDE_VECTORS void filter_down(const float *rows, int length, const Taps &taps, float *out)
{
  using Eight [[gnu::vector_size(32)]] = float;
  int index = 0;
  for (; index + 8 <= length; index += 8) {
    filter<Eight>(rows + index, length, taps, out + index);
  }
  for (; index < length; index++) {
    filter<float>(rows + index, length, taps, out + index);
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
    std::vector<float> line(is_float ? 0 : 4 * std::max(size.x, in.size().x));
    for (int y = narrowed.window().origin.y; y < narrowed.window().end().y; y++) {
      if constexpr (is_float) {
        filter_across(in.row(y), channels, across, narrowed.row(y));
      }
      else if (in.size().x == size.x) {
        decode_row(in.row(y), in.channels(), size.x, Values::Linear, narrowed.row(y));
      }
      else {
        decode_row(in.row(y), in.channels(), in.size().x, Values::Linear, line.data());
        filter_across(line.data(), channels, across, narrowed.row(y));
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
        filter_down(narrowed.row(down[y].first), length, down[y], line.data());
        encode_row(line.data(), size.x, Values::Linear, out.channels(), out.row(y));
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
        store_rgba(pixel.data(), load_rgba(pixel.data()) * shown + Rgba{0.0f, 0.0f, 0.0f, 1.0f - shown});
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
