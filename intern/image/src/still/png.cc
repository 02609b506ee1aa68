// The common kinds of PNG, several times quicker than through libpng and zlib. OpenImageIO reads the rest.

#include "binary.hh"
#include "still/deflate.hh"
#include "still/metadata.hh"
#include "still/still.hh"

#include <libdeflate.h>

#include <bit>

namespace horopter::image {
namespace {

using namespace std::literals;

constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
constexpr std::string_view xmp_keyword = "XML:com.adobe.xmp\0\0\0\0\0"sv;
constexpr std::string_view origin_keyword = "Horopter origin\0"sv;
constexpr int rgb_type = 2;
constexpr int rgba_type = 6;
enum Filter { NoFilter, Sub, Up, Average, Paeth };

/// For one sample or a vector of them.
template<typename T> T paeth(T left, T up, T corner)
{
  const auto magnitude = [](T value) { return T(value < 0 ? -value : value); };
  const T to_left = magnitude(up - corner);
  const T to_up = magnitude(left - corner);
  const T to_corner = magnitude(left + up - corner - corner);
  const T nearer = to_up <= to_corner ? up : corner;
  return to_left <= (to_up <= to_corner ? to_up : to_corner) ? left : nearer;
}

/// The samples of one pixel, and perhaps one of the next.
using Wide [[gnu::vector_size(16)]] = int16_t;
using Narrow [[gnu::vector_size(16)]] = uint8_t;

Wide load_pixel(const uint8_t *bytes)
{
  using Quads [[gnu::vector_size(16)]] = uint32_t;
  uint32_t packed = 0;
  std::memcpy(&packed, bytes, sizeof(packed));
  const auto narrow = std::bit_cast<Narrow>(Quads{packed});
  return std::bit_cast<Wide>(
      __builtin_shufflevector(narrow, Narrow{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

template<typename Predict>
void unfilter_row(const uint8_t *in, const uint8_t *above, int length, int step, uint8_t *out,
                  Predict predict)
{
  Wide left{};
  Wide corner{};
  for (int at = 0; at < length; at += step) {
    const Wide up = load_pixel(above + at);
    left = (load_pixel(in + at) + predict(left, up, corner)) & 0xff;
    corner = up;
    const auto bytes = std::bit_cast<Narrow>(left);
    const auto pixel = __builtin_shufflevector(bytes, bytes, 0, 2, 4, 6);
    std::memcpy(out + at, &pixel, sizeof(pixel));
  }
}

Bytes inflate_pixels(std::span<const std::string_view> chunks, int2 size, int channels,
                     const std::string &name)
{
  size_t stream_size = 0;
  for (const std::string_view chunk : chunks) {
    stream_size += chunk.size();
  }
  const auto stream = std::static_pointer_cast<char>(allocate(stream_size));
  char *end = stream.get();
  for (const std::string_view chunk : chunks) {
    end = std::ranges::copy(chunk, end).out;
  }

  const int length = size.x * channels;
  Bytes filtered({length + 1, size.y}, 1);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (libdeflate_zlib_decompress(inflater.get(), stream.get(), stream_size, filtered.row(0),
                                 filtered.sample_count(), nullptr) != LIBDEFLATE_SUCCESS) {
    fail_as_damaged(name, "its pixels do not decompress");
  }

  Bytes pixels(size, channels);
  const std::vector<uint8_t> zeros(length + 1);
  for (int y = 0; y < size.y; y++) {
    const uint8_t *in = filtered.row(y) + 1;
    const uint8_t *above = y > 0 ? pixels.row(y - 1) : zeros.data();
    uint8_t *out = pixels.row(y);
    switch (in[-1]) {
      case NoFilter:
        std::copy_n(in, length, out);
        break;
      case Sub:
        unfilter_row(in, above, length, channels, out, [](Wide left, Wide, Wide) { return left; });
        break;
      case Up:
        std::transform(in, in + length, above, out, std::plus<uint8_t>());
        break;
      case Average:
        unfilter_row(in, above, length, channels, out,
                     [](Wide left, Wide up, Wide) { return (left + up) >> 1; });
        break;
      case Paeth:
        unfilter_row(in, above, length, channels, out,
                     [](Wide left, Wide up, Wide corner) { return paeth(left, up, corner); });
        break;
      default:
        fail_as_damaged(name, "a row has an unknown filter");
    }
  }
  return pixels;
}

HOROPTER_WIDE_VECTORS void filter_row(const uint8_t *row, const uint8_t *above, int length, int step,
                                      uint8_t *out)
{
  for (int at = 0; at < step; at++) {
    out[at] = uint8_t(row[at] - above[at]);
  }
  for (int at = step; at < length; at++) {
    out[at] = uint8_t(row[at] - paeth<int16_t>(row[at - step], above[at], above[at - step]));
  }
}

/// With two channels for each of the original's.
Bytes big_endian_bytes(const Words &words)
{
  Bytes bytes(words.size(), 2 * words.channels());
  uint8_t *out = bytes.row(0);
  for (const uint16_t word : words.samples()) {
    *out++ = uint8_t(word >> 8);
    *out++ = uint8_t(word);
  }
  return bytes;
}

void append_chunk(std::string &file, std::string_view type, std::string_view data)
{
  file += to_big_endian(data.size(), 4);
  const size_t start = file.size();
  file.append(type).append(data);
  file += to_big_endian(libdeflate_crc32(0, &file[start], file.size() - start), 4);
}

void read_stereo_chunk(std::string_view data, Header &header)
{
  // The second picture starts on a multiple of eight columns.
  const int gutter = 15 - (header.format.size.x - 1) % 16;
  if (gutter < 8 && gutter < header.format.size.x) {
    header.layout.mode = big_endian(data, 0, 1) == 0 ? DisplayMode::CrossEyed : DisplayMode::SideBySide;
    header.gutter = gutter;
  }
}

} // namespace

Stored decode_png(std::string_view bytes, const std::string &name, Reading reading)
{
  Header header{.encoding = "PNG"};
  std::vector<std::string_view> pixel_chunks;
  int channels = 0;
  for (size_t at = signature.size();;) {
    const size_t length = big_endian(bytes, at, 4);
    if (at + length + 12 > bytes.size()) {
      fail_as_damaged(name, "it ends early");
    }
    const std::string_view type = bytes.substr(at + 4, 4);
    const std::string_view data = bytes.substr(at + 8, length);
    at += length + 12;
    if (type == "IHDR") {
      header.format.size = int2(int(big_endian(data, 0, 4)), int(big_endian(data, 4, 4)));
      header.bit_depth = std::max(int(big_endian(data, 8, 1)), 8);
      const bool is_plain = big_endian(data, 8, 1) == 8 && big_endian(data, 12, 1) == 0;
      const auto color_type = big_endian(data, 9, 1);
      channels = is_plain && color_type == rgb_type ? 3 : is_plain && color_type == rgba_type ? 4 : 0;
    }
    else if (type == "IDAT") {
      pixel_chunks.push_back(data);
    }
    else if (type == "tRNS") {
      channels = 0;
    }
    else if (type == "sTER") {
      read_stereo_chunk(data, header);
    }
    else if (type == "eXIf") {
      header.orientation = exif_orientation(data);
    }
    else if (type == "pHYs" && big_endian(data, 0, 4) > 0 && big_endian(data, 4, 4) > 0) {
      header.format.pixel_aspect = float(big_endian(data, 4, 4)) / float(big_endian(data, 0, 4));
    }
    else if (type == "iTXt" && data.starts_with(xmp_keyword)) {
      header.format.lens = lens_from_xmp(data);
    }
    else if (type == "tEXt" && data.starts_with(origin_keyword)) {
      header.origin = Origin::from_comment(data.substr(origin_keyword.size()));
    }
    else if (type == "IEND") {
      break;
    }
  }
  require_sane_size(header.format.size, name);
  // Deflate packs at most 1032 bytes into one, and a byte holds at most 8 pixels.
  if (double(header.format.size.x) * header.format.size.y * (channels > 0 ? channels : 0.125) >
      1032.0 * double(bytes.size())) {
    fail_as_damaged(name, "it is too short for its size");
  }
  if (reading == Reading::Header) {
    return {header};
  }
  if (channels == 0) {
    Stored stored = decode_other(bytes, ".png", name, reading);
    header.format.size = stored.header.format.size;
    return {header, std::move(stored.views)};
  }
  return {header, {inflate_pixels(pixel_chunks, header.format.size, channels, name)}};
}

bool png_records(DisplayMode layout, int eye_width)
{
  // Other widths would need columns of padding, which ordinary viewers show.
  return (layout == DisplayMode::SideBySide || layout == DisplayMode::CrossEyed) && eye_width % 8 == 0;
}

void write_png(const AtomicFile &file, const Samples &samples, const StillTags &tags)
{
  const Words *words = std::get_if<Words>(&samples);
  const Bytes pixels = words ? big_endian_bytes(*words) : std::get<Bytes>(samples);
  const int length = int(pixels.row_length());
  Bytes filtered({length + 1, pixels.size().y}, 1);
  const std::vector<uint8_t> zeros(length);
  for_bands(pixels.window(), [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      *filtered.row(y) = Paeth;
      filter_row(pixels.row(y), y > 0 ? pixels.row(y - 1) : zeros.data(), length, pixels.channels(),
                 filtered.row(y) + 1);
    }
  });
  const Compressed stream = compress_residuals(filtered.samples());

  std::string bytes(signature);
  bytes.reserve(stream.bytes.size() + 8192);
  append_chunk(bytes, "IHDR",
               to_big_endian(pixels.size().x, 4) + to_big_endian(pixels.size().y, 4) + char(words ? 16 : 8) +
                   char(pixels.channels() % 3 == 0 ? rgb_type : rgba_type) + std::string(3, '\0'));
  append_chunk(bytes, "sRGB", "\0"sv);
  if (tags.eye.pixel_aspect != 1.0f) {
    constexpr int unit = 100000;
    append_chunk(bytes, "pHYs",
                 to_big_endian(unit, 4) + to_big_endian(std::lround(unit * tags.eye.pixel_aspect), 4) + '\0');
  }
  if (png_records(tags.layout, tags.eye.size.x)) {
    append_chunk(bytes, "sTER", to_big_endian(tags.layout == DisplayMode::SideBySide, 1));
  }
  if (const std::string xmp = panorama_xmp(tags.eye); !xmp.empty()) {
    append_chunk(bytes, "iTXt", std::string(xmp_keyword) + xmp);
  }
  if (const std::string origin = tags.origin.to_comment(); !origin.empty()) {
    append_chunk(bytes, "tEXt", std::string(origin_keyword) + origin);
  }
  // Some readers refuse chunks of many megabytes.
  constexpr size_t chunk_size = 1 << 22;
  for (size_t at = 0; at < stream.bytes.size(); at += chunk_size) {
    append_chunk(bytes, "IDAT", stream.bytes.substr(at, chunk_size));
  }
  append_chunk(bytes, "IEND", {});
  file.write(bytes);
}

} // namespace horopter::image
