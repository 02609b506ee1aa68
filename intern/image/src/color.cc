#include "image/color.hh"

#include "base/parallel.hh"
#include "base/srgb.hh"
#include "base/text.hh"
#include "rows.hh"

#include <OpenColorIO/OpenColorIO.h>
#include <fmt/ranges.h>

#include <bit>
#include <mutex>

namespace horopter::image {
namespace ocio = OCIO_NAMESPACE;
namespace {

constexpr const char *standard_view = "Standard";
/// An alias in the ACES configs and in Blender's.
constexpr const char *working_space = "lin_rec709";

/// Runs action(config), and passes on OpenColorIO's errors as ours.
template<typename Action> auto with_config(const Action &action)
{
  try {
    static const ocio::ConstConfigRcPtr config = [] {
      const char *chosen = std::getenv("OCIO");
      return ocio::Config::CreateFromFile(chosen && *chosen ? chosen : "ocio://studio-config-latest");
    }();
    return action(*config);
  }
  catch (const ocio::Exception &error) {
    throw Error("OpenColorIO: {}", error.what());
  }
}

std::string find_view(const std::string &wanted)
{
  const std::vector<std::string> names = view_names();
  if (std::ranges::contains(names, wanted)) {
    return wanted;
  }
  for (const std::string &name : names) {
    if (lowercase(name).starts_with(lowercase(wanted))) {
      return name;
    }
  }
  throw UsageError("'{}' is no colour view; there are: {}", wanted, fmt::join(names, ", "));
}

std::shared_ptr<const ViewTable> bake(const std::string &view)
{
  constexpr int size = ViewTable::size;
  const auto processor = with_config([&](const ocio::Config &config) {
    return config
        .getProcessor(working_space, config.getDefaultDisplay(), view.c_str(), ocio::TRANSFORM_DIR_FORWARD)
        ->getDefaultCPUProcessor();
  });
  std::array<float, size> axis;
  for (int index = 0; index < size; index++) {
    axis[index] = (std::exp2(ViewTable::stops * index / (size - 1)) - 1.0f) / ViewTable::gain;
  }
  auto table = std::make_shared<ViewTable>();
  table->colors.resize(size * size * size);
  parallel_for(size, [&](int blue) {
    float4 *slice = &table->colors[blue * size * size];
    for (int index = 0; index < size * size; index++) {
      slice[index] = float4(axis[index % size], axis[index / size], axis[blue], 1.0f);
    }
    processor->apply(ocio::PackedImageDesc(slice, size, size, 4));
  });
  return table;
}

using Lanes [[gnu::vector_size(16)]] = int32_t;

/// Of values from 1 up, to within 0.0002.
Quad fast_log2(Quad value)
{
  const auto bits = std::bit_cast<Lanes>(value);
  const Quad t = std::bit_cast<Quad>((bits & 0x007fffff) | 0x3f800000) - 1.0f;
  const Quad fraction = t * (1.4380676f + t * (-0.6746666f + t * (0.3169100f - t * 0.0803110f)));
  return __builtin_convertvector((bits >> 23) - 127, Quad) + fraction;
}

/// Tetrahedral interpolation, which keeps greys grey.
Quad look_up(const ViewTable &table, Quad color)
{
  constexpr int size = ViewTable::size;
  const Quad shaped = fast_log2(clip(color, 1e6f) * ViewTable::gain + 1.0f) * ((size - 1) / ViewTable::stops);
  const Quad position = clip(shaped, size - 1.001f);
  const auto cell = __builtin_convertvector(position, Lanes);
  const Quad part = position - __builtin_convertvector(cell, Quad);

  const float most = std::max({part[0], part[1], part[2]});
  const float least = std::min({part[0], part[1], part[2]});
  const float middle = part[0] + part[1] + part[2] - most - least;
  const auto stride_of = [&](float share) {
    return part[0] == share ? 1 : part[1] == share ? size : size * size;
  };
  constexpr int diagonal = 1 + size + size * size;
  const float4 *corner = &table.colors[cell[0] + size * (cell[1] + size * cell[2])];
  return load_quad(&corner->x) * (1.0f - most) + load_quad(&corner[stride_of(most)].x) * (most - middle) +
         load_quad(&corner[diagonal - stride_of(least)].x) * (middle - least) +
         load_quad(&corner[diagonal].x) * least;
}

/// The sRGB curve from 0 to 1, as straight pieces.
class DisplayLight {
public:
  DisplayLight()
  {
    for (int index = 0; index < int(light_.size()); index++) {
      light_[index] = srgb::decode(float(index) / pieces);
    }
  }

  Quad operator()(Quad encoded) const
  {
    const Quad position = clip(encoded, 1.0f) * float(pieces);
    const auto piece = __builtin_convertvector(position, Lanes);
    const Quad low{light_[piece[0]], light_[piece[1]], light_[piece[2]], 0.0f};
    const Quad high{light_[piece[0] + 1], light_[piece[1] + 1], light_[piece[2] + 1], 0.0f};
    return low + (high - low) * (position - __builtin_convertvector(piece, Quad));
  }

private:
  static constexpr int pieces = 1024;
  std::array<float, pieces + 2> light_;
};

void scale_color(float *pixel, float factor)
{
  store_quad(pixel, load_quad(pixel) * Quad{factor, factor, factor, 1.0f});
}

} // namespace

std::vector<std::string> view_names()
{
  return with_config([](const ocio::Config &config) {
    std::vector<std::string> names{standard_view};
    const char *display = config.getDefaultDisplay();
    for (int index = 0; index < config.getNumViews(display); index++) {
      if (config.getView(display, index) != names.front()) {
        names.emplace_back(config.getView(display, index));
      }
    }
    return names;
  });
}

std::vector<std::string> color_space_names()
{
  return with_config([](const ocio::Config &config) {
    std::vector<std::string> names(config.getNumColorSpaces());
    for (int index = 0; index < int(names.size()); index++) {
      names[index] = config.getColorSpaceNameByIndex(index);
    }
    return names;
  });
}

std::shared_ptr<const ViewTable> view_table(const std::string &view)
{
  if (view == standard_view) {
    return nullptr;
  }
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const ViewTable>> baked;
  const std::scoped_lock lock(mutex);
  if (!baked.contains(view)) {
    const std::string name = find_view(view);
    baked.emplace(view, name == standard_view ? nullptr : bake(name));
  }
  return baked[view];
}

Pixels apply_view(const Pixels &color, const ColorSettings &settings)
{
  static const DisplayLight display_light;
  const auto table = view_table(settings.view);
  const float gain = std::exp2(settings.exposure);
  Pixels shown(color.window(), 4);
  for_bands(color.window(), [&](int begin, int end) {
    const float *in = color.row(begin);
    float *out = shown.row(begin);
    for (int left = color.size().x * (end - begin); left > 0; left--, in += 4, out += 4) {
      const float alpha = coverage(in);
      const Quad straight = load_quad(in) * (gain / alpha);
      Quad light = (table ? display_light(look_up(*table, straight)) : clip(straight, 1.0f)) * alpha;
      light[3] = in[3];
      store_quad(out, light);
    }
  });
  return shown;
}

Bytes to_bytes(const Pixels &color, int2 size, const ColorSettings &settings, int channels)
{
  const Pixels whole = color.over({int2(0), size});
  return encode<uint8_t>(settings.is_plain() ? whole : apply_view(whole, settings), channels);
}

Pixels to_pixels(const Bytes &bytes)
{
  return decode(bytes);
}

DisplayImage to_display(const Image &image, const ColorSettings &settings, int channels)
{
  return image.map([&](const View &view) { return to_bytes(view.color, image.size(), settings, channels); });
}

Image to_image(const Frame &frame)
{
  if (const auto *image = std::get_if<Image>(&frame)) {
    return *image;
  }
  return std::get<DisplayImage>(frame).map([](const Bytes &bytes) { return View{to_pixels(bytes)}; });
}

Pixels convert_color_space(const Pixels &color, const std::string &from, const std::string &to)
{
  if (from == to) {
    return color;
  }
  const auto processor = with_config([&](const ocio::Config &config) {
    const auto known = [&](const std::string &name) {
      if (!name.empty() && !config.getColorSpace(name.c_str())) {
        throw UsageError("'{}' is no colour space; the nearest is '{}'", name,
                         nearest_name(name, color_space_names()));
      }
      return name.empty() ? working_space : name.c_str();
    };
    return config.getProcessor(known(from), known(to))->getDefaultCPUProcessor();
  });
  Pixels result = color.clone();
  for_bands(result.window(), [&](int begin, int end) {
    const int count = result.size().x * (end - begin);
    float *band = result.row(begin);
    for (int index = 0; index < count; index++) {
      scale_color(band + 4 * index, 1.0f / coverage(band + 4 * index));
    }
    processor->apply(ocio::PackedImageDesc(band, result.size().x, end - begin, 4));
    for (int index = 0; index < count; index++) {
      scale_color(band + 4 * index, coverage(band + 4 * index));
    }
  });
  return result;
}

} // namespace horopter::image
