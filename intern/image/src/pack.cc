#include "image/resample.hh"
#include "layout.hh"
#include "rows.hh"

namespace horopter::image {
namespace {

template<typename T> void mix_eyes(const PerEye<Buffer<T>> &eyes, const DisplayRecipe &recipe, Buffer<T> &out)
{
  PerEye<std::array<Rgba, 3>> columns;
  for (const Eye eye : both_eyes) {
    const float3x3 &m = recipe.parts[eye].matrix;
    for (int in = 0; in < 3; in++) {
      columns[eye][in] = Rgba{m[in][0], m[in][1], m[in][2], 0.0f};
    }
  }
  const auto term = [&](Eye eye, Rgba color) {
    return columns[eye][0] * color[0] + columns[eye][1] * color[1] + columns[eye][2] * color[2];
  };
  const Values values = recipe.linear_light ? Values::Linear : Values::Encoded;
  const float sign_below_zero = recipe.absolute ? -1.0f : 0.0f;
  const int width = recipe.size.x;
  for_bands(out.window(), [&](int begin, int end) {
    PerEye<Pixels> rows{Pixels({width, 1}, 4), Pixels({width, 1}, 4)};
    float *left = rows.left.row(0);
    const float *right = rows.right.row(0);
    for (int y = begin; y < end; y++) {
      for (const Eye eye : both_eyes) {
        decode_row(eyes[eye].row(y), eyes[eye].channels(), width, values, rows[eye].row(0));
      }
      for (int x = 0; x < 4 * width; x += 4) {
        const Rgba l = load_rgba(left + x);
        const Rgba r = load_rgba(right + x);
        const Rgba sum = term(Eye::Left, l) + term(Eye::Right, r);
        const Rgba clipped = sum < 0.0f ? sum * sign_below_zero + 0.0f : sum;
        store_rgba(left + x, __builtin_shufflevector(clipped, l > r ? l : r, 0, 1, 2, 7));
      }
      encode_row(left, width, values, out.channels(), out.row(y));
    }
  });
}

bool has_phase(int x, int y, int2 pattern, int phase)
{
  return ((x * pattern.x + y * pattern.y) & 1) == phase;
}

template<typename T>
void interleave_eyes(const PerEye<Buffer<T>> &eyes, const DisplayRecipe &recipe, Buffer<T> &out)
{
  for_bands(out.window(), [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      for (int x = 0; x < recipe.size.x; x++) {
        const Eye eye = has_phase(x, y, recipe.pattern, recipe.parts.left.phase) ? Eye::Left : Eye::Right;
        std::copy_n(eyes[eye].at(x, y), out.channels(), out.at(x, y));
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

template<typename T>
Views<Buffer<T>> pack_color(const Views<Buffer<T>> &image, const DisplaySettings &settings)
{
  const DisplayRecipe recipe = display_recipe(settings, image.size(), image.format.pixel_aspect);
  const int channels = std::max(image.views().front().channels(), image.views().back().channels());
  PerEye<Buffer<T>> eyes;
  int64_t covered = 0;
  for (const Eye eye : both_eyes) {
    const Rect &cell = recipe.parts[eye].cell;
    if (!cell.is_empty()) {
      eyes[eye] = resize(with_channels(image.eye(eye), channels), cell.size).moved_by(cell.origin);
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
      fill_black(out);
    }
    out.paste(eyes.left);
    out.paste(eyes.right);
  }
  Views<Buffer<T>> packed(
      {.size = recipe.size, .pixel_aspect = recipe.pixel_aspect, .lens = image.format.lens}, out);
  packed.source = image.source;
  return packed;
}

/// Each pixel of the other eye becomes the mean of its neighbours that are this eye's.
template<typename T> Buffer<T> fill_between(const Buffer<T> &packed, int2 pattern, int phase)
{
  Buffer<T> out = packed.clone();
  const std::array<int2, 4> steps{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  for_bands(out.window(), [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      for (int x = 0; x < out.size().x; x++) {
        if (has_phase(x, y, pattern, phase)) {
          continue;
        }
        std::array<const T *, 4> near;
        int count = 0;
        for (const int2 &step : steps) {
          if (step.dot(pattern) != 0 && packed.window().contains(int2(x, y) + step)) {
            near[count++] = packed.at(x + step.x, y + step.y);
          }
        }
        for (int channel = 0; channel < out.channels(); channel++) {
          float sum = std::is_integral_v<T> ? 0.5f * count : 0.0f;
          for (int index = 0; index < count; index++) {
            sum += near[index][channel];
          }
          out.at(x, y)[channel] = T(sum / count);
        }
      }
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

float squeeze_of(DisplayMode mode)
{
  return mode == DisplayMode::FramePacking ? 1.0f : display_recipe({mode}, int2(2)).pixel_aspect;
}

bool interleaves(DisplayMode mode)
{
  return display_recipe({mode}, int2(2)).pattern != int2(0);
}

Frame swap_eyes(Frame frame)
{
  std::visit([](auto &pair) { std::swap(pair.views().front(), pair.views().back()); }, frame);
  if (auto *image = std::get_if<Image>(&frame)) {
    for (View &view : image->views()) {
      if (const Pixels *disparity = view.find(pass::disparity)) {
        Pixels negated(disparity->window(), disparity->channels());
        std::ranges::transform(disparity->samples(), negated.samples().begin(), std::negate());
        view.passes[pass::disparity].pixels = negated;
      }
    }
  }
  return frame;
}

Format unpacked_format(const Format &packed, DisplayMode mode, const std::string &source)
{
  if (!keeps_both_eyes(mode)) {
    throw UsageError("{}: the layout '{}' does not keep both eyes, so they cannot be read back", source,
                     name(mode));
  }
  const int2 size = packed.size;
  const DisplayRecipe unit = display_recipe({mode}, int2(2));
  Format format = packed;
  format.pixel_aspect /= squeeze_of(mode);
  format.size = size * 2 / unit.size;
  if (mode == DisplayMode::FramePacking) {
    format.size = size.x == 1280 ? int2(1280, 720) : int2(1920, 1080);
  }
  const bool has_both = size.x > unit.pattern.x && size.y > unit.pattern.y;
  if (!has_both || display_recipe({mode}, format.size).size != size) {
    throw Error("{}: {}x{} pixels cannot be {}: {}", source, size.x, size.y, name(mode),
                mode == DisplayMode::FramePacking ? "that is 1280x1470 or 1920x2205"
                                                  : "the eyes would differ in size");
  }
  return format;
}

Image pack(const Image &image, const DisplaySettings &settings)
{
  const auto color = image.map([&](const View &view) { return view.color.over(image.format.window()); });
  return pack_color(color, settings).map([](const Pixels &pixels) { return View{pixels}; });
}

DisplayImage pack(const DisplayImage &image, const DisplaySettings &settings)
{
  return pack_color(image, settings);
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
