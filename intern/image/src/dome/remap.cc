#include "base/parallel.hh"
#include "dome/geometry.hh"
#include "dome/remap_table.hh"
#include "filter.hh"
#include "image/color.hh"
#include "rows.hh"

#include <bit>
#include <immintrin.h>

namespace horopter::image {
namespace {

using Weights = std::array<Quad, 256>;

/// The four taps' weights for each fraction.
const Weights &cubic_weights()
{
  static const Weights weights = [] {
    Weights table;
    for (int index = 0; index < int(table.size()); index++) {
      const float t = index / 256.0f;
      table[index] =
          Quad{catmull_rom(t + 1.0f), catmull_rom(t), catmull_rom(t - 1.0f), catmull_rom(t - 2.0f)};
    }
    return table;
  }();
  return weights;
}

/// The same, laid out for sample_bytes().
struct ByteWeights {
  static constexpr int one = 1 << 14;

  /// The first two weights again and again, and the last two. They add up to `one`.
  __m128i first_pair;
  __m128i second_pair;
  /// Divided by `one`.
  std::array<float, 4> down;
};

const std::array<ByteWeights, 256> &byte_weights()
{
  static const auto weights = [] {
    std::array<ByteWeights, 256> table;
    for (size_t index = 0; index < table.size(); index++) {
      const Quad exact = cubic_weights()[index];
      std::array<int16_t, 4> whole;
      for (int tap = 0; tap < 4; tap++) {
        whole[tap] = int16_t(std::lround(exact[tap] * ByteWeights::one));
        table[index].down[tap] = exact[tap] / ByteWeights::one;
      }
      whole[1] = int16_t(ByteWeights::one - whole[0] - whole[2] - whole[3]);
      const auto pairs = std::bit_cast<std::array<int32_t, 2>>(whole);
      table[index].first_pair = _mm_set1_epi32(pairs[0]);
      table[index].second_pair = _mm_set1_epi32(pairs[1]);
    }
    return table;
  }();
  return weights;
}

/// The 4x4 pixels of a sample: where they start, and how far apart their rows are.
template<typename T, int Channels> class Stencil {
public:
  Stencil(const Buffer<T> &source, const RemapTile &tile)
      : source_(source.samples().data()), stride_(source.row_length()), stencils_(tile.stencils.data())
  {
  }

  std::pair<const T *, size_t> operator()(RemapSample sample)
  {
    if (!sample.is_scattered) [[likely]] {
      return {source_ + size_t(sample.corner) * Channels, stride_};
    }
    for (int tap = 0; tap < 16; tap++) {
      std::copy_n(source_ + size_t(stencils_[sample.corner][tap]) * Channels, Channels,
                  &gathered_[tap * Channels]);
    }
    return {gathered_.data(), 4 * Channels};
  }

private:
  const T *source_;
  size_t stride_;
  const std::array<uint32_t, 16> *stencils_;
  std::array<T, 64> gathered_{};
};

/// In code values, from 0 to 255.
[[gnu::always_inline]] inline Quad sample_bytes(const uint8_t *rows, size_t stride, const ByteWeights &across,
                                                const ByteWeights &down)
{
  // Each puts the reds of two pixels side by side as 16-bit numbers, then their greens and their blues.
  const __m128i first_two = _mm_setr_epi8(0, -1, 3, -1, 1, -1, 4, -1, 2, -1, 5, -1, -1, -1, -1, -1);
  const __m128i last_two = _mm_setr_epi8(6, -1, 9, -1, 7, -1, 10, -1, 8, -1, 11, -1, -1, -1, -1, -1);
  Quad sum{};
#pragma GCC unroll 4
  for (int row = 0; row < 4; row++) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i *>(rows + row * stride));
    const __m128i line = _mm_add_epi32(_mm_madd_epi16(_mm_shuffle_epi8(bytes, first_two), across.first_pair),
                                       _mm_madd_epi16(_mm_shuffle_epi8(bytes, last_two), across.second_pair));
    sum += _mm_cvtepi32_ps(line) * down.down[row];
  }
  return sum;
}

[[gnu::always_inline]] inline Quad sample_light(const uint8_t *rows, size_t stride, const float *light_of,
                                                Quad across, Quad down)
{
  std::array<Quad, 3> columns{};
#pragma GCC unroll 4
  for (int row = 0; row < 4; row++) {
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
      const uint8_t *at = rows + row * stride + channel;
      columns[channel] +=
          Quad{light_of[at[0]], light_of[at[3]], light_of[at[6]], light_of[at[9]]} * down[row];
    }
  }
  const auto across_all = [&](int channel) {
    const Quad terms = columns[channel] * across;
    return terms[0] + terms[1] + terms[2] + terms[3];
  };
  return Quad{across_all(0), across_all(1), across_all(2), 0.0f};
}

/// Writes a fourth byte too.
[[gnu::always_inline]] inline void store_codes(Quad codes, uint8_t *out)
{
  const __m128i whole = _mm_cvtps_epi32(codes);
  const __m128i words = _mm_packs_epi32(whole, whole);
  _mm_storeu_si32(out, _mm_packus_epi16(words, words));
}

/// For a tile that has one sample for each pixel, none of them scattered, and no gains: most tiles.
HOROPTER_WIDE_VECTORS void remap_plain_bytes(const RemapTile &tile, const Bytes &source, Bytes &result)
{
  const ByteWeights *weights = byte_weights().data();
  const uint8_t *pixels = source.samples().data();
  const size_t stride = source.row_length();
  const RemapSample *samples = tile.samples.data();
  const int width = tile.window.size.x;
  std::vector<uint8_t> line(3 * width + 1);
  uint8_t *const out = line.data();
  for (int y = tile.window.origin.y; y < tile.window.end().y; y++, samples += width) {
    // Memory is read in no order that the processor could foresee.
    const RemapSample *ahead = y + 4 < tile.window.end().y ? samples + 4 * width : samples;
    for (int x = 0; x < width; x++) {
      __builtin_prefetch(pixels + size_t(ahead[x].corner) * 3 + (x & 3) * stride);
      const RemapSample sample = samples[x];
      store_codes(
          sample_bytes(pixels + size_t(sample.corner) * 3, stride, weights[sample.x], weights[sample.y]),
          out + 3 * x);
    }
    std::memcpy(result.at(tile.window.origin.x, y), out, 3 * width);
  }
}

/// RGB to RGB. Where the picture shrinks, it is light that is averaged and not code values.
HOROPTER_WIDE_VECTORS void remap_bytes(const RemapTile &tile, const Bytes &source, Bytes &result)
{
  const Weights &weights = cubic_weights();
  const ByteWeights *for_bytes = byte_weights().data();
  Stencil<uint8_t, 3> stencil(source, tile);
  const RemapSample *sample = tile.samples.data();
  const int width = tile.window.size.x;
  std::vector<uint8_t> line(3 * width + 1);
  std::vector<uint8_t> mean_codes(3 * width);
  std::vector<float> means(4 * width);
  const float *light_of = light_of_bytes();
  for (int y = 0; y < tile.window.size.y; y++) {
    const uint16_t *counts = &tile.counts[y * width];
    const float *gains = tile.gains.empty() ? nullptr : &tile.gains[y * width];
    int mean_count = 0;
    for (int x = 0; x < width; x++) {
      Quad sum{};
      if (counts[x] == 1) {
        const auto [rows, stride] = stencil(*sample);
        sum = sample_bytes(rows, stride, for_bytes[sample->x], for_bytes[sample->y]);
        sample++;
      }
      else if (counts[x] > 1) {
        for (int left = counts[x]; left > 0; left--, sample++) {
          const auto [rows, stride] = stencil(*sample);
          sum += sample_light(rows, stride, light_of, weights[sample->x], weights[sample->y]);
        }
        store_quad(&means[4 * mean_count++], sum / float(counts[x]));
      }
      store_codes(gains ? sum * gains[x] : sum, &line[3 * x]);
    }
    encode_row(means.data(), mean_count, Values::Linear, 3, mean_codes.data());
    for (int x = 0, mean = 0; mean < mean_count; x++) {
      if (counts[x] > 1) {
        std::array<uint8_t, 4> scaled;
        const uint8_t *codes = &mean_codes[3 * mean++];
        store_codes(Quad{float(codes[0]), float(codes[1]), float(codes[2])} * (gains ? gains[x] : 1.0f),
                    scaled.data());
        std::memcpy(&line[3 * x], scaled.data(), 3);
      }
    }
    std::memcpy(result.at(tile.window.origin.x, tile.window.origin.y + y), line.data(), 3 * width);
  }
}

/// Kept within the range of its pixels, so that a sun gets no dark ring.
[[gnu::always_inline]] inline Quad sample_floats(const float *rows, size_t stride, Quad across, Quad down)
{
  Quad sum{};
  Quad least = load_quad(rows);
  Quad most = least;
#pragma GCC unroll 4
  for (int row = 0; row < 4; row++) {
    Quad line{};
#pragma GCC unroll 4
    for (int column = 0; column < 4; column++) {
      const Quad value = load_quad(rows + row * stride + 4 * column);
      line += value * across[column];
      least = value < least ? value : least;
      most = value > most ? value : most;
    }
    sum += line * down[row];
  }
  sum = sum > least ? sum : least;
  return sum < most ? sum : most;
}

HOROPTER_WIDE_VECTORS void remap_floats(const RemapTile &tile, const Pixels &source, float blank_alpha,
                                        Pixels &result)
{
  const Weights &weights = cubic_weights();
  Stencil<float, 4> stencil(source, tile);
  const RemapSample *sample = tile.samples.data();
  const int width = tile.window.size.x;
  for (int y = 0, pixel = 0; y < tile.window.size.y; y++) {
    float *out = result.at(tile.window.origin.x, tile.window.origin.y + y);
    for (int x = 0; x < width; x++, pixel++, out += 4) {
      const int count = tile.counts[pixel];
      Quad sum{};
      for (int index = 0; index < count; index++, sample++) {
        const auto [rows, stride] = stencil(*sample);
        sum += sample_floats(rows, stride, weights[sample->x], weights[sample->y]);
      }
      store_quad(out, count > 0 ? sum / float(count) : Quad{0.0f, 0.0f, 0.0f, blank_alpha});
      if (count > 0 && !tile.gains.empty() && tile.gains[pixel] != 1.0f) {
        const float gain = tile.gains[pixel];
        decode_row(out, 4, 1, Values::Encoded, out);
        store_quad(out, load_quad(out) * Quad{gain, gain, gain, 1.0f});
        encode_row(out, 1, Values::Encoded, 4, out);
      }
    }
  }
}

void remap_nearest(const RemapTile &tile, const Pixels &source, float blank, Pixels &result)
{
  const int channels = source.channels();
  const RemapSample *samples = tile.samples.data();
  for (int pixel = 0; pixel < int(tile.counts.size()); samples += tile.counts[pixel++]) {
    const int2 at = tile.window.origin + int2(pixel % tile.window.size.x, pixel / tile.window.size.x);
    if (tile.counts[pixel] == 0) {
      std::fill_n(result.at(at.x, at.y), channels, blank);
      continue;
    }
    const RemapSample sample = samples[tile.counts[pixel] / 2];
    const int2 tap(1 + sample.x / 128, 1 + sample.y / 128);
    const size_t index = sample.is_scattered ? tile.stencils[sample.corner][4 * tap.y + tap.x]
                                             : sample.corner + tap.y * source.size().x + tap.x;
    std::copy_n(&source.samples()[index * channels], channels, result.at(at.x, at.y));
  }
}

/// Depth is along the axis in a perspective picture, and along the ray in all others.
void convert_depth(const Remap::Table &table, Pixels &depth)
{
  const bool to_flat = table.to.lens.type == optics::CameraType::Perspective;
  if (!table.is_reprojection || to_flat == (table.from.lens.type == optics::CameraType::Perspective)) {
    return;
  }
  const optics::Projection projection = projection_of(table.to);
  parallel_for(depth.size().y, [&](int y) {
    for (int x = 0; x < depth.size().x; x++) {
      if (const auto direction = projection.direction({x + 0.5f, y + 0.5f});
          direction && direction->z < 0.0f) {
        *depth.at(x, y) *= to_flat ? -direction->z : -1.0f / direction->z;
      }
    }
  });
}

template<typename T> Buffer<T> fill_tiles(const Remap::Table &table, int channels, const auto &fill)
{
  Buffer<T> result(table.to.size, channels);
  parallel_for(int(table.tiles.size()), [&](int index) { fill(table.tiles[index], result); });
  return result;
}

} // namespace

View Remap::apply(const View &view, Blank blank) const
{
  const Table &table = *table_;
  const auto filtered = [&](const Pixels &color, float blank_alpha) {
    return fill_tiles<float>(
        table, 4, [&](const RemapTile &tile, Pixels &out) { remap_floats(tile, color, blank_alpha, out); });
  };
  const Pixels color = view.color.over(table.from.window());
  View result{filtered(color, blank == Blank::Black || (blank == Blank::BlackIfOpaque && is_opaque(color)))};
  for (const auto &[name, layer] : view.passes) {
    if (name == pass::disparity) {
      continue;
    }
    const Pixels whole = layer.pixels.over(table.from.window());
    Pixels &moved = result.passes.emplace(name, layer).first->second.pixels;
    if (is_filtered(name, layer) && (whole.channels() == 3 || whole.channels() == 4)) {
      moved = with_channels(filtered(with_channels(whole, 4), 0.0f), whole.channels());
      continue;
    }
    moved = fill_tiles<float>(table, whole.channels(), [&](const RemapTile &tile, Pixels &out) {
      remap_nearest(tile, whole, name == pass::depth ? infinity : 0.0f, out);
    });
    if (name == pass::depth) {
      convert_depth(table, moved);
    }
  }
  return result;
}

Bytes Remap::apply(const Bytes &bytes) const
{
  if (!is_opaque(bytes)) {
    return to_bytes(apply(View{to_pixels(bytes)}).color, format().size);
  }
  const Bytes source = with_channels(bytes, 3).over(table_->from.window());
  return fill_tiles<uint8_t>(*table_, 3, [&](const RemapTile &tile, Bytes &out) {
    const bool is_plain = tile.has_one_each && tile.stencils.empty() && tile.gains.empty();
    is_plain ? remap_plain_bytes(tile, source, out) : remap_bytes(tile, source, out);
  });
}

Frame Remap::apply(const Frame &frame) const
{
  return std::visit(
      [&](const auto &picture) {
        auto result = picture.map([&](const auto &view) { return apply(view); });
        result.format = format();
        return Frame(result);
      },
      frame);
}

} // namespace horopter::image
