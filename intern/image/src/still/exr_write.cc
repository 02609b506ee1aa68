#include "base/parallel.hh"
#include "movie/ffmpeg.hh"
#include "still/deflate.hh"
#include "still/exr_channels.hh"
#include "still/exr_file.hh"
#include "still/metadata.hh"
#include "still/still.hh"

#include <bit>

namespace horopter::image {
namespace {

struct Channel {
  std::string name;
  Pixels pixels;
  int index;
  bool is_half;
};

/// Whether half floats would lose nothing.
bool fits_halves(const Pixels &pixels)
{
  const auto fits = [](float value) {
    const float size = std::abs(value);
    const float steps = size * 0x1p24f;
    return size <= 65504.0f && (std::bit_cast<uint32_t>(value) & 0x1fff) == 0 && steps == std::floor(steps);
  };
  return std::ranges::all_of(pixels.samples(), fits);
}

/// In the order of their names, as the file stores them, and all over one data window.
std::vector<Channel> list_channels(const Image &image, bool half)
{
  std::vector<Channel> channels;
  for (size_t index = 0; index < image.views().size(); index++) {
    const View &view = image.views()[index];
    const std::string_view eye = image.is_stereo() ? name(*image.eye_of(index)) : "";
    const auto add = [&](std::string_view layer, std::string_view view_name,
                         std::span<const std::string> letters, const Pixels &pixels, bool is_half) {
      for (int channel = 0; channel < int(letters.size()); channel++) {
        channels.push_back({exr_channel_name(layer, view_name, letters[channel]), pixels, channel, is_half});
      }
    };
    // The first view's bare channels do not name it.
    const std::string_view bare_view = index == 0 ? "" : eye;
    add("", bare_view, std::array<std::string, 4>{"R", "G", "B", "A"}, view.color, half);
    for (const auto &[name, layer] : view.passes) {
      const std::vector<std::string> letters = exr_letters(name, layer);
      const Pixels *twin = image.views()[image.views().size() - 1 - index].find(name);
      const bool is_shared =
          twin && twin->samples().data() == layer.pixels.samples().data() && !layer.channel_names.empty();
      if (name == pass::depth && letters.size() == 1) {
        add("", bare_view, letters, layer.pixels, false);
      }
      else if (!is_shared || index == 0) {
        const bool is_guide = name == pass::albedo || name == pass::normal;
        add(name, is_shared ? "" : eye, letters, layer.pixels,
            half && (is_guide || fits_halves(layer.pixels)));
      }
    }
  }
  std::ranges::sort(channels, {}, &Channel::name);
  return channels;
}

HOROPTER_WIDE_VECTORS void pick_channel(const float *in, int channels, int count, float *__restrict out)
{
  // A constant stride vectorises.
  if (channels == 4) {
    for (int x = 0; x < count; x++) {
      out[x] = in[4 * x];
    }
    return;
  }
  for (int x = 0; x < count; x++) {
    out[x] = in[channels * x];
  }
}

/// The rows of a chunk, each with one channel after another.
void gather_chunk(std::span<const Channel> channels, const Rect &chunk, uint16_t *out)
{
  std::vector<float> plane(chunk.size.x);
  for (int y = chunk.origin.y; y < chunk.end().y; y++) {
    for (const Channel &channel : channels) {
      const Rect held = intersection({{chunk.origin.x, y}, {chunk.size.x, 1}}, channel.pixels.window());
      if (held.size.x < chunk.size.x) {
        std::ranges::fill(plane, 0.0f);
      }
      if (!held.is_empty()) {
        pick_channel(channel.pixels.at(held.origin.x, y) + channel.index, channel.pixels.channels(),
                     held.size.x, &plane[held.origin.x - chunk.origin.x]);
      }
      if (channel.is_half) {
        narrow_to_halves(plane.data(), chunk.size.x, out);
      }
      else {
        std::memcpy(out, plane.data(), plane.size() * sizeof(float));
      }
      out += chunk.size.x * (channel.is_half ? 1 : 2);
    }
  }
}

/// ZIP's predictor: all low bytes and then all high bytes, each less the one before.
HOROPTER_WIDE_VECTORS void predict(const uint16_t *words, size_t count, uint8_t *__restrict low,
                                   uint8_t *__restrict high)
{
  low[0] = uint8_t(words[0]);
  high[0] = uint8_t((words[0] >> 8) - words[count - 1] + 128);
  for (size_t index = 1; index < count; index++) {
    low[index] = uint8_t(words[index] - words[index - 1] + 128);
    high[index] = uint8_t((words[index] >> 8) - (words[index - 1] >> 8) + 128);
  }
}

Compressed copy_of(const void *bytes, size_t size)
{
  Compressed copy{.memory = allocate(size)};
  copy.bytes = {static_cast<const char *>(std::memcpy(copy.memory.get(), bytes, size)), size};
  return copy;
}

/// A chunk that compression would not shrink is stored as it is.
Compressed compress_zip(std::span<const uint16_t> words)
{
  Bytes residuals({int(words.size()), 2}, 1);
  predict(words.data(), words.size(), residuals.row(0), residuals.row(1));
  const Compressed packed = compress_residuals(residuals.samples());
  return packed.bytes.size() < words.size_bytes() ? copy_of(packed.bytes.data(), packed.bytes.size())
                                                  : copy_of(words.data(), words.size_bytes());
}

Compressed compress_with_library(const ExrFile &file, int y, std::span<uint16_t> words)
{
  exr_chunk_info_t chunk;
  file.check(exr_write_scanline_chunk_info(file, 0, y, &chunk));
  exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
  file.check(exr_encoding_initialize(file, 0, &chunk, &pipeline));
  pipeline.packed_buffer = words.data();
  pipeline.packed_bytes = words.size_bytes();
  const exr_result_t result = exr_compress_chunk(&pipeline);
  Compressed packed =
      copy_of(pipeline.compressed_buffer, result == EXR_ERR_SUCCESS ? pipeline.compressed_bytes : 0);
  pipeline.packed_buffer = nullptr;
  exr_encoding_destroy(file, &pipeline);
  file.check(result);
  return packed;
}

exr_attr_box2i_t to_box(const Rect &rect, int2 origin)
{
  const int2 first = rect.origin + origin;
  const int2 last = rect.end() + origin - int2(1);
  return {{first.x, first.y}, {last.x, last.y}};
}

void write_header(const ExrFile &file, const Image &image, const Rect &window,
                  std::span<const Channel> channels, const StillTags &tags, ExrCompression compression)
{
  constexpr std::array methods{EXR_COMPRESSION_ZIP, EXR_COMPRESSION_NONE, EXR_COMPRESSION_PIZ,
                               EXR_COMPRESSION_DWAA};
  const exr_attr_box2i_t display = to_box(image.format.window(), image.format.origin);
  const exr_attr_box2i_t data = to_box(window, image.format.origin);
  const exr_attr_v2f_t center{};
  int part = 0;
  if (std::ranges::any_of(channels, [](const Channel &channel) { return channel.name.size() > 31; })) {
    file.check(exr_set_longname_support(file, 1));
  }
  file.check(exr_add_part(file, nullptr, EXR_STORAGE_SCANLINE, &part));
  file.check(exr_initialize_required_attr(file, part, &display, &data, tags.eye.pixel_aspect, &center, 1.0f,
                                          EXR_LINEORDER_INCREASING_Y, methods[int(compression)]));
  for (const Channel &channel : channels) {
    file.check(exr_add_channel(file, part, channel.name.c_str(),
                               channel.is_half ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                               EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
  }
  if (image.eyes() != Eyes::Mono) {
    std::array<const char *, 2> views{image.has(Eye::Left) ? "left" : "right", "right"};
    file.check(exr_attr_set_string_vector(file, part, "multiView", int(image.views().size()), views.data()));
  }
  for (const auto &[tag, value] : panorama_tags(tags.eye)) {
    file.check(exr_set_longname_support(file, 1));
    file.check(exr_attr_set_string(file, part, tag.c_str(), value.c_str()));
  }
  if (!tags.origin.stamp.empty()) {
    file.check(exr_attr_set_string(file, part, "horopterStamp", tags.origin.stamp.c_str()));
  }
  if (tags.origin.frame_rate > 0.0) {
    const AVRational rate = exact_rate(tags.origin.frame_rate);
    const exr_attr_rational_t fraction{rate.num, uint32_t(rate.den)};
    file.check(exr_attr_set_rational(file, part, "framesPerSecond", &fraction));
  }
  file.check(exr_write_header(file));
}

} // namespace

void write_exr(const AtomicFile &target, const Image &image, const StillTags &tags,
               ExrCompression compression)
{
  const std::vector<Channel> channels = list_channels(image, tags.bit_depth == 16);
  Rect window;
  int words_in_a_pixel = 0;
  for (const Channel &channel : channels) {
    window = bounding(window, channel.pixels.window());
    words_in_a_pixel += channel.is_half ? 1 : 2;
  }
  if (window.is_empty()) {
    window = image.format.window();
  }
  ExrFile file(target.temporary_path(), target.target());
  write_header(file, image, window, channels, tags, compression);

  int rows = 0;
  file.check(exr_get_scanlines_per_chunk(file, 0, &rows));
  const auto top_of = [&](int index) { return window.origin.y + index * rows; };
  std::vector<Compressed> chunks((window.size.y + rows - 1) / rows);
  parallel_for(int(chunks.size()), [&](int index) {
    const Rect chunk = intersection(window, {{window.origin.x, top_of(index)}, {window.size.x, rows}});
    Words words(chunk.size, words_in_a_pixel);
    gather_chunk(channels, chunk, words.row(0));
    switch (compression) {
      case ExrCompression::None:
        chunks[index] = copy_of(words.row(0), words.samples().size_bytes());
        break;
      case ExrCompression::Zip:
        chunks[index] = compress_zip(words.samples());
        break;
      default:
        chunks[index] = compress_with_library(file, top_of(index) + image.format.origin.y, words.samples());
    }
  });
  for (int index = 0; index < int(chunks.size()); index++) {
    const std::string_view bytes = chunks[index].bytes;
    file.check(
        exr_write_scanline_chunk(file, 0, top_of(index) + image.format.origin.y, bytes.data(), bytes.size()));
  }
  file.finish();
}

} // namespace horopter::image
