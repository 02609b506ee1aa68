// Writing TIFF. Its strips are compressed here, ten times quicker than by zlib, and libtiff lays them out.

#include "base/parallel.hh"
#include "still/deflate.hh"
#include "still/metadata.hh"
#include "still/still.hh"

#include <tiffio.h>

#include <bit>

namespace horopter::image {
namespace {

/// Each sample less the same channel's in the pixel before.
template<typename T> void subtract_left(const T *row, size_t length, size_t channels, T *__restrict out)
{
  std::copy_n(row, channels, out);
  for (size_t at = channels; at < length; at++) {
    out[at] = T(row[at] - row[at - channels]);
  }
}

/// Adobe's Technical Note 3: all the most significant bytes of a row, then all the next, as differences.
void subtract_left(const float *row, size_t length, size_t channels, float *out)
{
  std::vector<uint8_t> planes(sizeof(float) * length);
  for (size_t plane = 0; plane < sizeof(float); plane++) {
    uint8_t *__restrict bytes = &planes[plane * length];
    for (size_t at = 0; at < length; at++) {
      bytes[at] = uint8_t(std::bit_cast<uint32_t>(row[at]) >> (24 - 8 * plane));
    }
  }
  subtract_left(planes.data(), planes.size(), channels, reinterpret_cast<uint8_t *>(out));
}

struct Strips {
  int2 size;
  int channels;
  int rows_in_each;
  std::vector<Compressed> data;
};

template<typename T> Strips compress_strips(const Buffer<T> &pixels)
{
  constexpr size_t usual_bytes = 1 << 18;
  const int rows = int(usual_bytes / (pixels.row_length() * sizeof(T))) + 1;
  std::vector<Compressed> strips((pixels.size().y + rows - 1) / rows);
  parallel_for(int(strips.size()), [&](int index) {
    const Rect window = intersection(pixels.window(), {{0, index * rows}, {pixels.size().x, rows}});
    Buffer<T> residuals(window, pixels.channels());
    for (int y = window.origin.y; y < window.end().y; y++) {
      subtract_left(pixels.row(y), pixels.row_length(), pixels.channels(), residuals.row(y));
    }
    strips[index] = compress_residuals(
        {reinterpret_cast<const uint8_t *>(residuals.samples().data()), residuals.samples().size_bytes()});
  });
  return {pixels.size(), pixels.channels(), rows, std::move(strips)};
}

void set_fields(TIFF *tiff, const Strips &strips, const StillTags &tags)
{
  const bool is_float = tags.bit_depth == 32;
  for (const auto &[field, value] : std::to_array<std::pair<uint32_t, int>>({
           {TIFFTAG_IMAGEWIDTH, strips.size.x},
           {TIFFTAG_IMAGELENGTH, strips.size.y},
           {TIFFTAG_SAMPLESPERPIXEL, strips.channels},
           {TIFFTAG_BITSPERSAMPLE, tags.bit_depth},
           {TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT},
           {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
           {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
           {TIFFTAG_ROWSPERSTRIP, strips.rows_in_each},
           {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
           {TIFFTAG_PREDICTOR, is_float ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL},
       })) {
    TIFFSetField(tiff, field, value);
  }
  constexpr double dots_per_inch = 72.0;
  TIFFSetField(tiff, TIFFTAG_XRESOLUTION, dots_per_inch);
  TIFFSetField(tiff, TIFFTAG_YRESOLUTION, dots_per_inch * tags.eye.pixel_aspect);
  if (strips.channels == 4) {
    const uint16_t alpha = is_float ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
  }
  if (const std::string xmp = panorama_xmp(tags.eye); !xmp.empty()) {
    TIFFSetField(tiff, TIFFTAG_XMLPACKET, uint32_t(xmp.size()), xmp.data());
  }
  if (const std::string origin = tags.origin.to_comment(); !origin.empty()) {
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, (std::string(origin_label) + origin).c_str());
  }
}

} // namespace

void silence_libtiff()
{
  [[maybe_unused]] static const bool once =
      (TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr), true);
}

void write_tiff(const AtomicFile &file, const Samples &samples, const StillTags &tags)
{
  silence_libtiff();
  const Strips strips = std::visit([](const auto &pixels) { return compress_strips(pixels); }, samples);
  size_t total = 0;
  for (const Compressed &strip : strips.data) {
    total += strip.bytes.size();
  }
  const auto require = [&](bool succeeded) {
    if (!succeeded) {
      throw Error("{}: cannot write: {}", file.target(), std::generic_category().message(errno));
    }
  };
  const bool needs_big_tiff = total > 4'000'000'000;
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(
      TIFFOpen(file.temporary_path().c_str(), needs_big_tiff ? "w8" : "w"), TIFFClose);
  require(tiff != nullptr);
  set_fields(tiff.get(), strips, tags);
  for (uint32_t index = 0; index < strips.data.size(); index++) {
    const std::string_view bytes = strips.data[index].bytes;
    require(TIFFWriteRawStrip(tiff.get(), index, const_cast<char *>(bytes.data()), std::ssize(bytes)) >= 0);
  }
  require(TIFFFlush(tiff.get()) == 1);
}

} // namespace horopter::image
