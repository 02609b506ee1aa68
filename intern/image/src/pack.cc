#include "image/resample.hh"
#include "layout.hh"
#include "rows.hh"

namespace horopter::image {
namespace {

template<typename T> void mix_eyes(const PerEye<Buffer<T>> &eyes, const DisplayRecipe &recipe, Buffer<T> &out)
{
  PerEye<std::array<Quad, 3>> columns;
  for (const Eye eye : both_eyes) {
    const float3x3 &m = recipe.parts[eye].matrix;
    for (int in = 0; in < 3; in++) {
      columns[eye][in] = Quad{m[in][0], m[in][1], m[in][2], 0.0f};
    }
  }
  const auto term = [&](Eye eye, Quad color) {
    return columns[eye][0] * color[0] + columns[eye][1] * color[1] + columns[eye][2] * color[2];
  };
  const Values values = recipe.linear_light ? Values::Linear : Values::Encoded;
  const float sign_below_zero = recipe.absolute ? -1.0f : 0.0f;
  const auto clipped = [sign_below_zero](Quad sum) {
    return sum < 0.0f ? sum * sign_below_zero + 0.0f : sum;
  };
  const int width = recipe.size.x;
  if constexpr (std::is_same_v<T, uint8_t>) {
    if (out.channels() == 3) {
      // What each code of each channel of each eye adds to a pixel.
      std::array<std::array<Quad, 256>, 6> shares;
      for (int index = 0; index < 6 * 256; index++) {
        const int code = index % 256;
        const int channel = index / 256;
        shares[channel][code] = columns[both_eyes[channel / 3]][channel % 3] *
                                (recipe.linear_light ? light_of_bytes()[code] : code / 255.0f);
      }
      for_bands(out.window(), [&](int begin, int end) {
        std::vector<Quad> sums(width);
        for (int y = begin; y < end; y++) {
          const uint8_t *l = eyes.left.row(y);
          const uint8_t *r = eyes.right.row(y);
          for (Quad &sum : sums) {
            sum = clipped((shares[0][l[0]] + shares[1][l[1]] + shares[2][l[2]]) +
                          (shares[3][r[0]] + shares[4][r[1]] + shares[5][r[2]]));
            l += 3;
            r += 3;
          }
          encode_row(reinterpret_cast<const float *>(sums.data()), width, values, 3, out.row(y));
        }
      });
      return;
    }
  }
  for_bands(out.window(), [&](int begin, int end) {
    PerEye<Pixels> rows{Pixels({width, 1}, 4), Pixels({width, 1}, 4)};
    float *left = rows.left.row(0);
    const float *right = rows.right.row(0);
    for (int y = begin; y < end; y++) {
      for (const Eye eye : both_eyes) {
        decode_row(eyes[eye].row(y), eyes[eye].channels(), width, values, rows[eye].row(0));
      }
      for (int x = 0; x < 4 * width; x += 4) {
        const Quad l = load_quad(left + x);
        const Quad r = load_quad(right + x);
        const Quad sum = term(Eye::Left, l) + term(Eye::Right, r);
        store_quad(left + x, __builtin_shufflevector(clipped(sum), l > r ? l : r, 0, 1, 2, 7));
      }
      encode_row(left, width, values, out.channels(), out.row(y));
    }
  });
}

bool has_phase(int x, int y, int2 pattern, int phase)
{
  return ((x * pattern.x + y * pattern.y) & 1) == phase;
}

/// For each sample of a row, whether its pixel is in an odd column.
template<typename T> std::vector<uint8_t> odd_columns(const Buffer<T> &picture)
{
  std::vector<uint8_t> is_odd(picture.row_length());
  for (size_t index = 0; index < is_odd.size(); index++) {
    is_odd[index] = index / picture.channels() % 2;
  }
  return is_odd;
}

template<typename T>
void select(const T *even, const T *odd, std::span<const uint8_t> is_odd, T *__restrict out)
{
  for (size_t index = 0; index < is_odd.size(); index++) {
    const T first = even[index];
    const T second = odd[index];
    out[index] = is_odd[index] ? second : first;
  }
}

template<typename T>
void interleave_eyes(const PerEye<Buffer<T>> &eyes, const DisplayRecipe &recipe, Buffer<T> &out)
{
  const std::vector<uint8_t> is_odd = odd_columns(out);
  for_bands(out.window(), [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      const Eye first = has_phase(0, y, recipe.pattern, recipe.parts.left.phase) ? Eye::Left : Eye::Right;
      if (recipe.pattern.x == 0) {
        std::copy_n(eyes[first].row(y), out.row_length(), out.row(y));
      }
      else {
        select(eyes[first].row(y), eyes[other(first)].row(y), is_odd, out.row(y));
      }
    }
  });
}

template<typename T> void fill_black(Buffer<T> &color)
{
  const auto samples = color.samples();
  std::ranges::fill(samples, T(0));
  for (size_t alpha = 3; color.channels() == 4 && alpha < samples.size(); alpha += 4) {
    samples[alpha] = full_scale<T>;
  }
}

/// Each eye is in its cell, or is empty. What they leave uncovered is black if they are colour, or else zero.
template<typename T> Buffer<T> combine(PerEye<Buffer<T>> eyes, const DisplayRecipe &recipe, bool is_color)
{
  const int channels = std::max(eyes.left.channels(), eyes.right.channels());
  int64_t covered = 0;
  for (const Eye eye : both_eyes) {
    const Rect &cell = recipe.parts[eye].cell;
    if (!cell.is_empty()) {
      eyes[eye] = with_channels(eyes[eye], channels).moved_by(cell.origin);
      covered += int64_t(cell.size.x) * cell.size.y;
    }
  }
  Buffer<T> out(recipe.size, channels);
  if (recipe.mixes()) {
    mix_eyes(eyes, recipe, out);
  }
  else if (recipe.pattern != int2(0)) {
    interleave_eyes(eyes, recipe, out);
  }
  else {
    if (covered < int64_t(recipe.size.x) * recipe.size.y) {
      is_color ? fill_black(out) : void(std::ranges::fill(out.samples(), T(0)));
    }
    out.paste(eyes.left);
    out.paste(eyes.right);
  }
  return out;
}

Bytes fitted(const Bytes &bytes, const Format & /*format*/, int2 size)
{
  return resize(bytes, size);
}

/// With all its buffers over the whole of `size`.
View fitted(const View &view, const Format &format, int2 size)
{
  View result = resize(Image(format, view), size).views().front();
  result.color = result.color.over({int2(0), size});
  for (auto &[name, layer] : result.passes) {
    layer.pixels = layer.pixels.over({int2(0), size});
  }
  return result;
}

Bytes combine(const PerEye<Bytes> &eyes, const DisplayRecipe &recipe)
{
  return combine(eyes, recipe, true);
}

View combine(const PerEye<View> &eyes, const DisplayRecipe &recipe)
{
  View packed{combine<float>({eyes.left.color, eyes.right.color}, recipe, true)};
  if (recipe.mixes()) {
    return packed;
  }
  packed.passes = eyes.left.passes;
  packed.passes.insert_range(eyes.right.passes);
  for (auto &[name, layer] : packed.passes) {
    const auto of = [&](const View &view) {
      const Pixels *own = view.find(name);
      const int channels = layer.pixels.channels();
      return own && own->channels() == channels ? *own : Pixels::zeros(view.color.window(), channels);
    };
    layer.pixels = combine<float>({of(eyes.left), of(eyes.right)}, recipe, false);
  }
  return packed;
}

template<typename V> Views<V> pack_views(const Views<V> &image, const DisplaySettings &settings)
{
  const DisplayRecipe recipe = display_recipe(settings, image.size(), image.format.pixel_aspect);
  PerEye<V> eyes;
  for (const Eye eye : both_eyes) {
    if (const Rect &cell = recipe.parts[eye].cell; !cell.is_empty()) {
      eyes[eye] = fitted(image.eye(eye), image.format, cell.size);
    }
  }
  Views<V> packed({.size = recipe.size, .pixel_aspect = recipe.pixel_aspect, .lens = image.format.lens},
                  combine(eyes, recipe));
  packed.source = image.source;
  return packed;
}

/// The mean of four rows.
template<typename T> void average(std::array<const T *, 4> rows, size_t count, T *__restrict out)
{
  for (size_t index = 0; index < count; index++) {
    const auto sum = (rows[0][index] + rows[1][index]) + (rows[2][index] + rows[3][index]);
    out[index] = T((std::is_integral_v<T> ? sum + 2 : sum) / 4);
  }
}

/// Each pixel of the other eye becomes the mean of its neighbours that are this eye's. Beyond an edge lies
/// the picture's mirror image.
template<typename T> Buffer<T> fill_between(const Buffer<T> &packed, int2 pattern, int phase)
{
  Buffer<T> out(packed.window(), packed.channels());
  const int2 last = packed.size() - int2(1);
  const int channels = packed.channels();
  const std::vector<uint8_t> is_odd = odd_columns(out);
  for_bands(out.window(), [&](int begin, int end) {
    std::vector<T> means(out.row_length());
    const auto average_from = [&](int x, int y, int count) {
      const auto near = [&](int axis, int step) {
        int2 at(x, y);
        axis = pattern[axis] != 0 ? axis : 1 - axis;
        at[axis] = last[axis] - std::abs(last[axis] - std::abs(at[axis] + step));
        return packed.at(at.x, at.y);
      };
      average<T>({near(0, -1), near(0, 1), near(1, -1), near(1, 1)}, size_t(count) * channels,
                 means.data() + x * channels);
    };
    for (int y = begin; y < end; y++) {
      const T *even = packed.row(y);
      const T *odd = means.data();
      const bool has_first = has_phase(0, y, pattern, phase);
      if (pattern.x != 0 || !has_first) {
        average_from(0, y, 1);
        average_from(std::min(1, last.x), y, std::max(last.x - 1, 0));
        average_from(last.x, y, 1);
      }
      if (!has_first) {
        std::swap(even, odd);
      }
      select(even, pattern.x != 0 ? odd : even, is_odd, out.row(y));
    }
  });
  return out;
}

template<typename T> Buffer<T> cut_out(const Buffer<T> &packed, const DisplayRecipe &recipe, Eye eye)
{
  const DisplayRecipe::Part &part = recipe.parts[eye];
  const Buffer<T> cell = packed.over(part.cell).moved_by(-part.cell.origin);
  return recipe.pattern == int2(0) ? cell : fill_between(cell, recipe.pattern, part.phase);
}

View cut_out(const View &packed, const DisplayRecipe &recipe, Eye eye)
{
  View view{cut_out(packed.color, recipe, eye)};
  for (const auto &[name, layer] : packed.passes) {
    view.passes[name] = {cut_out(layer.pixels, recipe, eye), layer.channel_names};
  }
  return view;
}

/// The eyes at the size of their cells, and the format that they should have.
template<typename V>
std::pair<Views<V>, Format> split(const Views<V> &packed, const DisplaySettings &settings)
{
  if (packed.is_stereo()) {
    throw Error("{}: holds two views already, so it is not {}", packed.source, name(settings.mode));
  }
  const Format format = unpacked_format(packed.format, settings.mode, packed.source);
  const DisplayRecipe recipe = display_recipe(settings, format.size);
  const V &whole = packed.views().front();
  Views<V> eyes(format, PerEye<V>{cut_out(whole, recipe, Eye::Left), cut_out(whole, recipe, Eye::Right)});
  eyes.format.size = recipe.parts.left.cell.size;
  eyes.source = packed.source;
  return {eyes, format};
}

} // namespace

Image pack(const Image &image, const DisplaySettings &settings)
{
  return pack_views(image, settings);
}

DisplayImage pack(const DisplayImage &image, const DisplaySettings &settings)
{
  return pack_views(image, settings);
}

Image unpack(const Image &packed, const DisplaySettings &settings)
{
  const auto [eyes, format] = split(packed, settings);
  return resize(eyes, format.size);
}

DisplayImage unpack(const DisplayImage &packed, const DisplaySettings &settings)
{
  auto [eyes, format] = split(packed, settings);
  eyes.format = format;
  return eyes.map([&](const Bytes &cell) { return resize(cell, format.size); });
}

} // namespace horopter::image
