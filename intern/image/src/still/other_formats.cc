// The only file that knows OpenImageIO.

#include "base/parallel.hh"
#include "still/metadata.hh"
#include "still/still.hh"

#include <OpenImageIO/deepdata.h>
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

namespace horopter::image {
namespace {

void configure()
{
  [[maybe_unused]] static const bool once = [] {
    // Guessing would hand a damaged picture to FFmpeg, which follows playlists.
    OIIO::attribute("try_all_readers", 0);
    OIIO::attribute("imageinput:strict", 1);
    OIIO::attribute("threads", thread_count());
    // Only the older of its two readers turns luminance and chroma into RGB.
    OIIO::attribute("openexr:core", 0);
    silence_libtiff();
    return true;
  }();
}

/// Some readers take no notice when a file ends before its pixels do.
class WatchedMemory : public OIIO::Filesystem::IOMemReader {
public:
  using IOMemReader::IOMemReader;

  size_t pread(void *buffer, size_t length, int64_t offset) override
  {
    const size_t got =
        offset >= 0 && size_t(offset) < size() ? IOMemReader::pread(buffer, length, offset) : 0;
    ran_out = ran_out || got < length;
    return got;
  }

  std::atomic<bool> ran_out = false;
};

template<typename T> constexpr OIIO::TypeDesc type_of = OIIO::BaseTypeFromC<T>::value;

/// Grey becomes RGB, and alpha is made straight for whole numbers and premultiplied for floats.
template<typename T> Buffer<T> read_color(OIIO::ImageInput &input, const std::string &name)
{
  const OIIO::ImageSpec &spec = input.spec();
  Buffer<T> stored({spec.width, spec.height}, spec.nchannels);
  if (!input.read_image(0, 0, 0, spec.nchannels, type_of<T>, stored.row(0))) {
    fail_as_damaged(name, input.geterror());
  }
  constexpr bool is_float = std::is_same_v<T, float>;
  if constexpr (is_float) {
    if (make_finite(stored.samples())) {
      warn_of_bad_pixels(name);
    }
  }
  const int step = spec.nchannels < 3 ? 0 : 1;
  const int alpha_channel =
      spec.alpha_channel >= 0 && spec.alpha_channel < spec.nchannels ? spec.alpha_channel : -1;
  const bool is_straight = spec.get_int_attribute("oiio:UnassociatedAlpha") != 0;
  if (spec.nchannels == 3 ? !is_float
                          : spec.nchannels == 4 && alpha_channel == 3 && is_straight != is_float) {
    return stored;
  }
  Buffer<T> color(stored.size(), is_float || alpha_channel >= 0 ? 4 : 3);
  for_bands(color.window(), [&](int begin, int end) {
    const T *in = stored.row(begin);
    T *out = color.row(begin);
    for (int left = spec.width * (end - begin); left > 0;
         left--, in += spec.nchannels, out += color.channels()) {
      const T alpha = alpha_channel >= 0 ? in[alpha_channel] : full_scale<T>;
      for (int channel = 0; channel < 3; channel++) {
        const T value = in[channel * step];
        if constexpr (is_float) {
          out[channel] = is_straight ? value * alpha : value;
        }
        else {
          const double straight = is_straight || alpha == 0 ? value : double(value) * full_scale<T> / alpha;
          out[channel] = T(std::min<double>(std::round(straight), full_scale<T>));
        }
      }
      if (color.channels() == 4) {
        out[3] = alpha;
      }
    }
  });
  return color;
}

/// Composites the samples of a pixel from the front. Depth is that of the nearest.
void flatten(OIIO::DeepData &deep, int64_t pixel, float *out)
{
  const int channels = deep.channels();
  const auto is_depth = [&](int channel) {
    return channel == deep.Z_channel() || channel == deep.Zback_channel();
  };
  for (int channel = 0; channel < channels; channel++) {
    out[channel] = is_depth(channel) ? infinity : 0.0f;
  }
  deep.sort(pixel);
  float shown = 1.0f;
  for (int sample = 0; sample < deep.samples(pixel); sample++) {
    for (int channel = 0; channel < channels; channel++) {
      const float value = deep.deep_value(pixel, channel, sample);
      out[channel] = is_depth(channel) ? std::min(out[channel], value) : out[channel] + shown * value;
    }
    shown *= deep.A_channel() >= 0 ? 1.0f - deep.deep_value(pixel, deep.A_channel(), sample) : 0.0f;
  }
}

} // namespace

Stored decode_other(std::string_view bytes, std::string_view extension, const std::string &name,
                    Reading reading)
{
  configure();
  const auto input =
      extension.size() > 1 ? OIIO::ImageInput::create(std::string(extension.substr(1))) : nullptr;
  if (!input || input->format_name() == std::string_view("FFmpeg movie")) {
    std::ignore = OIIO::geterror();
    throw Error("{}: is no kind of picture that Horopter reads", name);
  }
  WatchedMemory memory(bytes.data(), bytes.size());
  if (input->supports("ioproxy")) {
    input->set_ioproxy(&memory);
  }
  OIIO::ImageSpec hints;
  hints.attribute("oiio:UnassociatedAlpha", 1);
  OIIO::ImageSpec spec;
  if (!input->open(name, spec, hints)) {
    fail_as_damaged(name, input->geterror());
  }
  const bool is_float = spec.format.is_floating_point();
  const int bits =
      std::clamp(spec.get_int_attribute("oiio:BitsPerSample", int(8 * spec.format.size())), 8, 16);
  const float pixel_aspect = spec.get_float_attribute("PixelAspectRatio", 1.0f);
  Stored stored{{.format = {.size = {spec.width, spec.height},
                            .pixel_aspect = std::isnormal(pixel_aspect) ? std::abs(pixel_aspect) : 1.0f,
                            .lens = lens_from_tags(
                                [&](const std::string &tag) { return spec[tag].get<std::string>(); })},
                 .orientation = std::clamp(spec.get_int_attribute("Orientation", 1), 1, 8),
                 .bit_depth = is_float ? 32 : bits,
                 .encoding = input->format_name()}};
  if (const std::string note = spec.get_string_attribute("ImageDescription");
      note.starts_with(origin_label)) {
    stored.header.origin = Origin::from_comment(note.substr(origin_label.size()));
  }
  require_sane_size(stored.header.format.size, name);
  require_sane_samples(double(spec.width) * spec.height * spec.nchannels, name);
  if (spec.depth != 1) {
    throw Error("{}: is a volume of {} slices, not a picture", name, spec.depth);
  }
  if (reading == Reading::Pixels) {
    stored.views.push_back(is_float    ? Samples(read_color<float>(*input, name))
                           : bits == 8 ? Samples(read_color<uint8_t>(*input, name))
                                       : Samples(read_color<uint16_t>(*input, name)));
  }
  // The others read ahead, and notice for themselves.
  if (memory.ran_out &&
      std::ranges::contains(std::array{"tiff", "dpx", "bmp", "sgi"}, stored.header.encoding)) {
    fail_as_damaged(name, "it ends early");
  }
  input->close();
  return stored;
}

Pass read_unusual_exr_part(const Path &path, int part)
{
  configure();
  const auto input = OIIO::ImageInput::create("exr");
  OIIO::ImageSpec first;
  if (!input->open(path.string(), first) || !input->seek_subimage(part, 0)) {
    fail_as_damaged(path, input->geterror());
  }
  const OIIO::ImageSpec &spec = input->spec();
  Pixels pixels(int2(spec.width, spec.height), spec.nchannels);
  OIIO::DeepData deep;
  if (spec.deep ? !input->read_native_deep_image(part, 0, deep)
                : !input->read_image(part, 0, 0, spec.nchannels, OIIO::TypeFloat, pixels.row(0))) {
    fail_as_damaged(path, input->geterror());
  }
  parallel_ranges(deep.pixels(), 4096, [&](int64_t begin, int64_t end) {
    for (int64_t pixel = begin; pixel < end; pixel++) {
      flatten(deep, pixel, pixels.row(0) + pixel * spec.nchannels);
    }
  });
  return {pixels, spec.channelnames};
}

void write_other(const AtomicFile &file, const Samples &samples, const StillTags &tags)
{
  configure();
  const std::string extension = lowercase_extension(file.target());
  // Writing to a full disk themselves, some formats report success and one never returns.
  OIIO::Filesystem::IOVecOutput memory;
  const auto output = OIIO::ImageOutput::create("picture" + extension, &memory);
  if (!output) {
    throw Error("{}: cannot write: {}", file.target(), OIIO::geterror());
  }
  std::visit(
      [&]<typename T>(const Buffer<T> &pixels) {
        OIIO::ImageSpec spec(pixels.size().x, pixels.size().y, pixels.channels(), type_of<T>);
        spec.attribute("oiio:UnassociatedAlpha", int(std::is_integral_v<T>));
        spec.attribute("oiio:BitsPerSample", tags.bit_depth);
        spec.attribute("PixelAspectRatio", tags.eye.pixel_aspect);
        if (const std::string origin = tags.origin.to_comment(); !origin.empty()) {
          spec.attribute("ImageDescription", std::string(origin_label) + origin);
        }
        // The default effort takes five times as long, to save a few percent.
        if (extension == ".webp") {
          spec.attribute("compression", "lossless:10");
          spec.attribute("webp:method", 1);
        }
        for (const auto &[tag, value] : panorama_tags(tags.eye)) {
          spec.attribute(tag, value);
        }
        if (!output->open("picture" + extension, spec) || !output->write_image(type_of<T>, pixels.row(0)) ||
            !output->close()) {
          throw Error("{}: cannot write: {}", file.target(), output->geterror());
        }
      },
      samples);
  file.write({reinterpret_cast<const char *>(memory.buffer().data()), memory.buffer().size()});
}

} // namespace horopter::image
