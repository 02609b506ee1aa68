#include "base/parallel.hh"
#include "still/exr_channels.hh"
#include "still/exr_file.hh"
#include "still/metadata.hh"
#include "still/still.hh"

#include <bit>
#include <fstream>

namespace horopter::image {
namespace {

struct Part {
  /// From the corner of the display window.
  Rect window;
  exr_storage_t storage = EXR_STORAGE_SCANLINE;
  bool is_subsampled = false;
  std::vector<exr_pixel_type_t> types;
};

/// Where the channels of one part go, in one buffer.
struct Route {
  Pixels *target;
  /// For each channel of the buffer, an index into the part's, or -1 to leave it.
  std::vector<int> channels;
  bool is_color;
};

const exr_attribute_t *find_attribute(const ExrFile &file, int part, const char *name,
                                      exr_attribute_type_t type)
{
  const exr_attribute_t *attribute = nullptr;
  exr_get_attribute_by_name(file, part, name, &attribute);
  return attribute && attribute->type == type ? attribute : nullptr;
}

std::string text_of(const exr_attr_string_t &text)
{
  return {text.str, size_t(text.length)};
}

std::string text_attribute(const ExrFile &file, int part, const char *name)
{
  const exr_attribute_t *attribute = find_attribute(file, part, name, EXR_ATTR_STRING);
  return attribute ? text_of(*attribute->string) : "";
}

double frame_rate_of(const ExrFile &file)
{
  const exr_attribute_t *rate = find_attribute(file, 0, "framesPerSecond", EXR_ATTR_RATIONAL);
  return rate && rate->rational->denom != 0 ? double(rate->rational->num) / rate->rational->denom : 0.0;
}

Rect to_rect(const exr_attr_box2i_t &box)
{
  return {{box.min.x, box.min.y}, {box.max.x - box.min.x + 1, box.max.y - box.min.y + 1}};
}

HOROPTER_WIDE_VECTORS void interleave_four(const float *const *planes, int count, float *__restrict out)
{
  const float *red = planes[0], *green = planes[1], *blue = planes[2], *alpha = planes[3];
  for (int x = 0; x < count; x++) {
    out[4 * x] = red[x];
    out[4 * x + 1] = green[x];
    out[4 * x + 2] = blue[x];
    out[4 * x + 3] = alpha[x];
  }
}

void widen(const uint8_t *stored, exr_pixel_type_t type, int count, float *out)
{
  if (type == EXR_PIXEL_HALF) {
    widen_halves(stored, count, out);
    return;
  }
  std::memcpy(out, stored, count * sizeof(float));
  if (type == EXR_PIXEL_UINT) {
    std::transform(out, out + count, out, [](float bits) { return float(std::bit_cast<uint32_t>(bits)); });
  }
}

/// Spreads a decompressed chunk, whose rows each hold one channel after another. Returns whether any
/// colour had to be made finite.
bool spread_chunk(const uint8_t *stored, const Rect &chunk, const Part &part, std::span<const Route> routes)
{
  const int width = chunk.size.x;
  std::vector<size_t> starts{0};
  for (const exr_pixel_type_t type : part.types) {
    starts.push_back(starts.back() + size_t(width) * (type == EXR_PIXEL_HALF ? 2 : 4));
  }
  Pixels planes({width, 4}, 1);
  bool was_mended = false;
  const std::array<const float *, 4> rows{planes.row(0), planes.row(1), planes.row(2), planes.row(3)};
  for (int y = chunk.origin.y; y < chunk.end().y; y++, stored += starts.back()) {
    for (const Route &route : routes) {
      const int count = int(route.channels.size());
      const bool is_whole = count == 4 && std::ranges::min(route.channels) >= 0;
      float *out = route.target->at(chunk.origin.x, y);
      for (int slot = 0; slot < count; slot++) {
        if (const int channel = route.channels[slot]; channel >= 0) {
          widen(stored + starts[channel], part.types[channel], width, planes.row(is_whole ? slot : 0));
          was_mended |= route.is_color && make_finite({planes.row(is_whole ? slot : 0), size_t(width)});
          for (int x = 0; !is_whole && x < width; x++) {
            out[x * count + slot] = rows[0][x];
          }
        }
      }
      if (is_whole) {
        interleave_four(rows.data(), width, out);
      }
    }
  }
  return was_mended;
}

class Decoder {
public:
  Decoder(const ExrFile &file, int part) : file_(file), part_(part) {}
  Decoder(const Decoder &) = delete;
  Decoder &operator=(const Decoder &) = delete;
  ~Decoder() { exr_decoding_destroy(file_, &pipeline_); }

  const uint8_t *decompress(const exr_chunk_info_t &chunk)
  {
    if (pipeline_.channels) {
      file_.check(exr_decoding_update(file_, part_, &chunk, &pipeline_));
    }
    else {
      file_.check(exr_decoding_initialize(file_, part_, &chunk, &pipeline_));
      file_.check(exr_decoding_choose_default_routines(file_, part_, &pipeline_));
      pipeline_.unpack_and_convert_fn = nullptr;
    }
    file_.check(exr_decoding_run(file_, part_, &pipeline_));
    return static_cast<const uint8_t *>(pipeline_.unpacked_buffer);
  }

private:
  const ExrFile &file_;
  int part_;
  exr_decode_pipeline_t pipeline_ = EXR_DECODE_PIPELINE_INITIALIZER;
};

class Reader {
public:
  explicit Reader(const Path &path) : file_(path)
  {
    exr_attr_box2i_t display;
    file_.check(exr_get_display_window(file_, 0, &display));
    Format format{
        .size = to_rect(display).size,
        .lens = lens_from_tags([&](const std::string &tag) { return text_attribute(file_, 0, tag.c_str()); }),
        .origin = to_rect(display).origin};
    require_sane_size(format.size, path);
    file_.check(exr_get_pixel_aspect_ratio(file_, 0, &format.pixel_aspect));

    int count = 0;
    file_.check(exr_get_count(file_, &count));
    for (int index = 0; index < count; index++) {
      add_part(index, format.origin);
    }
    require_sane_samples(samples_, path);
    std::vector<std::string> views;
    if (const exr_attribute_t *list = find_attribute(file_, 0, "multiView", EXR_ATTR_STRING_VECTOR)) {
      for (const auto &view : std::span(list->stringvector->strings, list->stringvector->n_strings)) {
        views.push_back(text_of(view));
      }
    }
    channels_ = sort_exr_channels(names_, views, path);
    channels_.format = format;
    channels_.source = path;
  }

  Header header() const
  {
    const ExrChannel &red = *channels_.views().front().color[0];
    const bool is_half = parts_[red.part].types[index_of(red)] == EXR_PIXEL_HALF;
    return {.format = channels_.format,
            .eyes = channels_.eyes(),
            .bit_depth = is_half ? 0 : 32,
            .encoding = "OpenEXR",
            .origin = {text_attribute(file_, 0, "horopterStamp"), frame_rate_of(file_)}};
  }

  Image read(bool passes)
  {
    // Finds a file that is only a header before any memory is filled.
    chunk_at(0, int2(0), int2(1));
    routes_.resize(parts_.size());
    Image image = channels_.map([](const ExrView &) { return View(); });
    for (size_t index = 0; index < image.views().size(); index++) {
      const ExrView &stored = channels_.views()[index];
      View &view = image.views()[index];
      prepare(view.color, stored.color, Fill::Color);
      for (const auto &[name, channels] : passes ? stored.passes : decltype(stored.passes)()) {
        Pass &layer = view.passes[name];
        for (const ExrChannel &channel : channels) {
          layer.channel_names.push_back(channel.letter);
        }
        prepare(layer.pixels, std::vector<std::optional<ExrChannel>>(channels.begin(), channels.end()),
                Fill::Data);
      }
    }
    for (int part = 0; part < int(parts_.size()); part++) {
      const exr_storage_t storage = parts_[part].storage;
      if (routes_[part].empty()) {
        continue;
      }
      if (parts_[part].is_subsampled || storage == EXR_STORAGE_DEEP_SCANLINE ||
          storage == EXR_STORAGE_DEEP_TILED) {
        read_unusual(part);
      }
      else {
        read_chunks(part);
      }
    }
    if (was_mended_) {
      warn_of_bad_pixels(file_.name());
    }
    return image;
  }

private:
  enum class Fill { Color, Data };

  void add_part(int index, int2 origin)
  {
    Part &part = parts_.emplace_back();
    exr_attr_box2i_t data;
    const exr_attr_chlist_t *list = nullptr;
    file_.check(exr_get_data_window(file_, index, &data));
    file_.check(exr_get_storage(file_, index, &part.storage));
    file_.check(exr_get_channels(file_, index, &list));
    part.window = {to_rect(data).origin - origin, to_rect(data).size};
    require_sane_size(part.window.size, file_.name());

    ExrPartNames &names =
        names_.emplace_back(text_attribute(file_, index, "name"), text_attribute(file_, index, "view"));
    for (const exr_attr_chlist_entry_t &channel : std::span(list->entries, list->num_channels)) {
      names.channels.push_back(text_of(channel.name));
      part.types.push_back(channel.pixel_type);
      part.is_subsampled |= channel.x_sampling != 1 || channel.y_sampling != 1;
    }
    samples_ += double(part.window.size.x) * part.window.size.y * list->num_channels;
    if (part.is_subsampled) {
      for (const auto &[stored, read] : {std::pair("RY", "R"), std::pair("Y", "G"), std::pair("BY", "B")}) {
        std::ranges::replace(names.channels, std::string(stored), std::string(read));
      }
    }
  }

  int index_of(const ExrChannel &channel) const
  {
    const auto &names = names_[channel.part].channels;
    return int(std::ranges::find(names, channel.name) - names.begin());
  }

  /// Makes the buffer, and notes which parts fill it. Eyes that have the same channels share one.
  void prepare(Pixels &target, std::span<const std::optional<ExrChannel>> channels, Fill fill)
  {
    std::map<int, std::vector<int>> by_part;
    Rect window;
    for (size_t slot = 0; slot < channels.size(); slot++) {
      if (const auto &channel = channels[slot]) {
        by_part.try_emplace(channel->part, channels.size(), -1).first->second[slot] = index_of(*channel);
        window = bounding(window, parts_[channel->part].window);
      }
    }
    if (const auto made = made_.find(by_part); made != made_.end()) {
      target = made->second;
      return;
    }
    require_sane_size(window.size, file_.name());
    const bool has_gaps = by_part.size() > 1 || std::ranges::min(by_part.begin()->second) < 0;
    target = has_gaps ? Pixels::zeros(window, int(channels.size())) : Pixels(window, int(channels.size()));
    if (fill == Fill::Color && !channels[3]) {
      const auto samples = target.samples();
      for (size_t alpha = 3; alpha < samples.size(); alpha += 4) {
        samples[alpha] = 1.0f;
      }
    }
    made_[by_part] = target;
    for (const auto &[part, indices] : by_part) {
      routes_[part].push_back({&target, indices, fill == Fill::Color});
    }
  }

  /// `step` is the size of a chunk.
  exr_chunk_info_t chunk_at(int index, int2 cell, int2 step) const
  {
    const Part &part = parts_[index];
    const int y = part.window.origin.y + cell.y * step.y + channels_.format.origin.y;
    exr_chunk_info_t chunk;
    file_.check(part.storage == EXR_STORAGE_TILED || part.storage == EXR_STORAGE_DEEP_TILED
                    ? exr_read_tile_chunk_info(file_, index, cell.x, cell.y, 0, 0, &chunk)
                    : exr_read_scanline_chunk_info(file_, index, y, &chunk));
    return chunk;
  }

  void read_chunks(int index)
  {
    const Part &part = parts_[index];
    const bool is_tiled = part.storage == EXR_STORAGE_TILED;
    int2 step = part.window.size;
    file_.check(is_tiled ? exr_get_tile_sizes(file_, index, 0, 0, &step.x, &step.y)
                         : exr_get_scanlines_per_chunk(file_, index, &step.y));
    const int2 counts = (part.window.size + step - int2(1)) / step;
    parallel_ranges(int64_t(counts.x) * counts.y, 4, [&](int64_t begin, int64_t end) {
      Decoder decoder(file_, index);
      for (int64_t number = begin; number < end; number++) {
        const int2 cell(int(number % counts.x), int(number / counts.x));
        const int2 corner = part.window.origin + cell * step;
        const exr_chunk_info_t chunk = chunk_at(index, cell, step);
        if (spread_chunk(decoder.decompress(chunk), {corner, {chunk.width, chunk.height}}, part,
                         routes_[index])) {
          was_mended_ = true;
        }
      }
    });
  }

  void read_unusual(int index)
  {
    const Pass whole = read_unusual_exr_part(file_.name(), index);
    const Pixels stored = whole.pixels.moved_by(parts_[index].window.origin);
    const Rect &window = stored.window();
    for (const Route &route : routes_[index]) {
      for (int slot = 0; slot < int(route.channels.size()); slot++) {
        if (route.channels[slot] < 0) {
          continue;
        }
        const std::string &name = names_[index].channels[route.channels[slot]];
        const int channel = int(std::ranges::find(whole.channel_names, name) - whole.channel_names.begin());
        if (channel == stored.channels()) {
          throw Error("{}: cannot read the subsampled channel {}", file_.name(), name);
        }
        for (int y = window.origin.y; y < window.end().y; y++) {
          for (int x = window.origin.x; x < window.end().x; x++) {
            route.target->at(x, y)[slot] = stored.at(x, y)[channel];
          }
        }
      }
      if (route.is_color && make_finite(route.target->samples())) {
        was_mended_ = true;
      }
    }
  }

  ExrFile file_;
  std::vector<Part> parts_;
  std::vector<ExrPartNames> names_;
  Views<ExrView> channels_;
  std::vector<std::vector<Route>> routes_;
  std::map<std::map<int, std::vector<int>>, Pixels> made_;
  double samples_ = 0.0;
  std::atomic<bool> was_mended_ = false;
};

} // namespace

bool is_exr(const Path &path)
{
  std::array<char, 4> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return start == std::array<char, 4>{0x76, 0x2f, 0x31, 0x01};
}

Header read_exr_header(const Path &path)
{
  return Reader(path).header();
}

Image read_exr(const Path &path, bool passes)
{
  return Reader(path).read(passes);
}

} // namespace horopter::image
