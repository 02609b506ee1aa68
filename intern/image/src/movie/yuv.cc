// Between RGB and YUV. The usual case, 8-bit 4:2:0, is several times quicker here than through libswscale at
// the same accuracy.

#include "movie/ffmpeg.hh"
#include "rows.hh"

extern "C" {
#include <libavutil/csp.h>
#include <libswscale/swscale.h>
}

namespace horopter::image {
namespace {

/// Players take an untagged picture for BT.709 from HD up, and for BT.601 below.
AVColorSpace matrix_of(const AVFrame &frame)
{
  const bool is_hd = frame.width >= 1280 || frame.height > 576;
  return frame.colorspace != AVCOL_SPC_UNSPECIFIED ? frame.colorspace
         : is_hd                                   ? AVCOL_SPC_BT709
                                                   : AVCOL_SPC_SMPTE170M;
}

/// Y = black + luma * (weights . RGB), and Cb = 128 + blue * (B - weights . RGB); Cr likewise.
struct Encoding {
  float3 weights;
  float black, luma, blue, red;
};

std::optional<Encoding> usual_encoding(const AVFrame &frame)
{
  const AVLumaCoefficients *weights = av_csp_luma_coeffs_from_avcsp(matrix_of(frame));
  if (frame.format != AV_PIX_FMT_YUV420P || !weights || frame.colorspace == AVCOL_SPC_RGB ||
      frame.colorspace == AVCOL_SPC_YCGCO) {
    return std::nullopt;
  }
  const bool is_full = frame.color_range == AVCOL_RANGE_JPEG;
  const float3 w(float(av_q2d(weights->cr)), float(av_q2d(weights->cg)), float(av_q2d(weights->cb)));
  const float chroma = is_full ? 0.5f : 112.0f / 255.0f;
  return Encoding{w, is_full ? 0.0f : 16.0f, is_full ? 1.0f : 219.0f / 255.0f, chroma / (1.0f - w.z),
                  chroma / (1.0f - w.x)};
}

[[gnu::always_inline]] inline int to_code(float value)
{
  const float raised = value + 0.5f;
  return std::clamp(int(raised), 0, 255);
}

/// Between pixels of three bytes and of four, which is a size that vector code can work on.
template<size_t From, size_t To, int... Order> void respace(const void *in, int count, void *out)
{
  const auto *from = static_cast<const uint8_t *>(in);
  auto *to = static_cast<uint8_t *>(out);
  // A vector takes four pixels, and reaches into two more.
  for (; count >= 6; count -= 4, from += 4 * From, to += 4 * To) {
    [[gnu::vector_size(16)]] uint8_t bytes;
    std::memcpy(&bytes, from, sizeof(bytes));
    bytes = __builtin_shufflevector(bytes, bytes, Order...);
    std::memcpy(to, &bytes, sizeof(bytes));
  }
  for (; count > 0; count--, from += From, to += To) {
    std::memcpy(to, from, 3);
  }
}

constexpr auto bytes_to_words = respace<3, 4, 0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0>;
constexpr auto words_to_bytes = respace<4, 3, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0>;

uint8_t *row_of(const AVFrame &frame, int plane, int y)
{
  return frame.data[plane] + ptrdiff_t(y) * frame.linesize[plane];
}

/// A row of chroma at full width, less 128. `half` has room for `count` + 2.
HOROPTER_WIDE_VECTORS void widen_chroma(const uint8_t *near, const uint8_t *far, int count, bool is_centered,
                                        float *__restrict half, float *__restrict out)
{
  for (int x = 0; x < count; x++) {
    half[x + 1] = 0.25f * float(3 * near[x] + far[x]) - 128.0f;
  }
  half[0] = half[1];
  half[count + 1] = half[count];
  const float before = is_centered ? 0.25f : 0.0f;
  const float after = 0.5f - before;
  for (int x = 0; x < count; x++) {
    out[2 * x] = mix(half[x + 1], half[x], before);
    out[2 * x + 1] = mix(half[x + 1], half[x + 2], after);
  }
}

HOROPTER_WIDE_VECTORS void row_to_rgb(const uint8_t *luma, const float *blue, const float *red, int width,
                                      const Encoding &encoding, int32_t *__restrict rgb)
{
  const float black = encoding.black;
  const float3 gain(1.0f / encoding.red, 1.0f / encoding.luma, 1.0f / encoding.blue);
  const float green_per_red = encoding.weights.x / encoding.weights.y * gain.x;
  const float green_per_blue = encoding.weights.z / encoding.weights.y * gain.z;
  for (int x = 0; x < width; x++) {
    const float grey = (luma[x] - black) * gain.y;
    rgb[x] = to_code(grey + red[x] * gain.x) |
             to_code(grey - red[x] * green_per_red - blue[x] * green_per_blue) << 8 |
             to_code(grey + blue[x] * gain.z) << 16;
  }
}

/// Writes luma, and adds each pixel's differences from it to `blue` and `red`.
HOROPTER_WIDE_VECTORS void row_from_rgb(const int32_t *rgb, int width, const Encoding &encoding,
                                        uint8_t *__restrict luma, float *__restrict blue,
                                        float *__restrict red)
{
  const Encoding &e = encoding;
  for (int x = 0; x < width; x++) {
    const auto r = float(rgb[x] & 255), g = float(rgb[x] >> 8 & 255), b = float(rgb[x] >> 16 & 255);
    const float grey = e.weights.x * r + e.weights.y * g + e.weights.z * b;
    luma[x] = uint8_t(to_code(e.black + e.luma * grey));
    blue[x] += b - grey;
    red[x] += r - grey;
  }
}

HOROPTER_WIDE_VECTORS void narrow_chroma(const float *sums, int count, float gain, uint8_t *__restrict out)
{
  for (int x = 0; x < count; x++) {
    out[x] = uint8_t(to_code(128.0f + 0.25f * gain * (sums[2 * x] + sums[2 * x + 1])));
  }
}

void to_rgb(const AVFrame &yuv, const Encoding &encoding, AVFrame &rgb)
{
  const int2 half((yuv.width + 1) / 2, (yuv.height + 1) / 2);
  for_bands({int2(0), {yuv.width, yuv.height}}, [&](int begin, int end) {
    Pixels lines({2 * half.x + 2, 3}, 1);
    std::vector<int32_t> words(yuv.width);
    for (int y = begin; y < end; y++) {
      const int far = std::clamp(y / 2 + (y % 2 == 0 ? -1 : 1), 0, half.y - 1);
      for (const int plane : {1, 2}) {
        widen_chroma(row_of(yuv, plane, y / 2), row_of(yuv, plane, far), half.x,
                     yuv.chroma_location == AVCHROMA_LOC_CENTER, lines.row(0), lines.row(plane));
      }
      row_to_rgb(row_of(yuv, 0, y), lines.row(1), lines.row(2), yuv.width, encoding, words.data());
      words_to_bytes(words.data(), yuv.width, row_of(rgb, 0, y));
    }
  });
}

/// Each chroma sample is the mean of four pixels, so none straddles two eyes of even size.
void from_rgb(const AVFrame &rgb, const Encoding &encoding, AVFrame &yuv)
{
  for_bands({int2(0), {yuv.width, yuv.height / 2}}, [&](int begin, int end) {
    std::vector<int32_t> words(yuv.width);
    for (int y = begin; y < end; y++) {
      Pixels sums = Pixels::zeros({int2(0), {yuv.width, 2}}, 1);
      for (const int line : {2 * y, 2 * y + 1}) {
        bytes_to_words(row_of(rgb, 0, line), yuv.width, words.data());
        row_from_rgb(words.data(), yuv.width, encoding, row_of(yuv, 0, line), sums.row(0), sums.row(1));
      }
      narrow_chroma(sums.row(0), yuv.width / 2, encoding.blue, row_of(yuv, 1, y));
      narrow_chroma(sums.row(1), yuv.width / 2, encoding.red, row_of(yuv, 2, y));
    }
  });
}

void convert_with_library(const AVFrame &from, AVFrame &to, const Path &path)
{
  constexpr int accurate = SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
  thread_local std::unique_ptr<SwsContext, Release<sws_free_context>> scaler;
  scaler.reset(sws_getCachedContext(scaler.release(), from.width, from.height, AVPixelFormat(from.format),
                                    from.width, from.height, AVPixelFormat(to.format), accurate, nullptr,
                                    nullptr, nullptr));
  if (!scaler) {
    throw Error("{}: its pixel format cannot be converted", path);
  }
  constexpr int unchanged = 1 << 16;
  sws_setColorspaceDetails(scaler.get(), sws_getCoefficients(matrix_of(from)),
                           from.color_range == AVCOL_RANGE_JPEG, sws_getCoefficients(matrix_of(to)),
                           to.color_range == AVCOL_RANGE_JPEG, 0, unchanged, unchanged);
  check_reading(sws_scale(scaler.get(), from.data, from.linesize, 0, from.height, to.data, to.linesize),
                path);
}

void convert_whole(const AVFrame &from, AVFrame &to, const Path &path)
{
  if (const auto source = usual_encoding(from); source && to.format == AV_PIX_FMT_RGB24) {
    to_rgb(from, *source, to);
  }
  else if (const auto target = usual_encoding(to); target && from.format == AV_PIX_FMT_RGB24) {
    from_rgb(from, *target, to);
  }
  else {
    convert_with_library(from, to, path);
  }
}

} // namespace

AVFrame part_of(const AVFrame &frame, const Rect &window)
{
  AVFrame part = frame;
  part.colorspace = matrix_of(frame);
  part.crop_left = window.origin.x;
  part.crop_top = window.origin.y;
  part.crop_right = frame.width - window.end().x;
  part.crop_bottom = frame.height - window.end().y;
  av_frame_apply_cropping(&part, AV_FRAME_CROP_UNALIGNED);
  return part;
}

void convert_pixels(const AVFrame &from, AVFrame &to, const Path &path, int2 cells)
{
  // Cells that share chroma samples cannot be parted.
  const int2 whole(from.width, from.height);
  const int2 counts(whole.x % (2 * cells.x) == 0 ? cells.x : 1, whole.y % (2 * cells.y) == 0 ? cells.y : 1);
  for (int cell = 0; cell < counts.x * counts.y; cell++) {
    const Rect window{whole / counts * int2(cell % counts.x, cell / counts.x), whole / counts};
    AVFrame target = part_of(to, window);
    convert_whole(part_of(from, window), target, path);
  }
}

} // namespace horopter::image
