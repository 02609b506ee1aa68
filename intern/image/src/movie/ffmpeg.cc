#include "movie/ffmpeg.hh"

#include "base/files.hh"
#include "stored.hh"

extern "C" {
#include <libswscale/swscale.h>
}

namespace horopter::image {
namespace {

std::string describe(int error)
{
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(error, text.data(), text.size());
  return text.data();
}

/// Players take an untagged picture for BT.709 from HD up, and for BT.601 below.
const int *coefficients(const AVFrame &frame)
{
  const bool is_hd = frame.width >= 1280 || frame.height > 576;
  return sws_getCoefficients(frame.colorspace != AVCOL_SPC_UNSPECIFIED ? int(frame.colorspace)
                             : is_hd                                   ? SWS_CS_ITU709
                                                                       : SWS_CS_ITU601);
}

} // namespace

int check_reading(int result, const Path &path)
{
  if (result < 0) {
    fail_as_damaged(path, describe(result));
  }
  return result;
}

int check_writing(int result, const Path &path)
{
  if (result < 0) {
    throw Error("{}: cannot write: {}", path, describe(result));
  }
  return result;
}

void silence_ffmpeg()
{
  [[maybe_unused]] static const bool once = (av_log_set_level(AV_LOG_QUIET), true);
}

Demuxer open_demuxer(const Path &path)
{
  silence_ffmpeg();
  require_readable(path);
  AVDictionary *options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "format_whitelist", "mov,matroska,avi,mxf,mpegts", 0);
  AVFormatContext *opened = nullptr;
  const int result = avformat_open_input(&opened, ("file:" + path.string()).c_str(), nullptr, &options);
  av_dict_free(&options);
  check_reading(result, path);
  Demuxer demuxer(opened);
  check_reading(avformat_find_stream_info(opened, nullptr), path);
  return demuxer;
}

Coder make_decoder(const AVStream &stream, const Path &path)
{
  const AVCodec *codec = avcodec_find_decoder(stream.codecpar->codec_id);
  if (!codec) {
    throw Error("{}: there is no decoder for its codec, {}", path,
                avcodec_get_name(stream.codecpar->codec_id));
  }
  Coder decoder(avcodec_alloc_context3(codec));
  check_reading(avcodec_parameters_to_context(decoder.get(), stream.codecpar), path);
  av_packet_side_data_free(&decoder->coded_side_data, &decoder->nb_coded_side_data);
  decoder->pkt_timebase = stream.time_base;
  return decoder;
}

void convert_pixels(const AVFrame &from, AVFrame &to, const Path &path)
{
  thread_local std::unique_ptr<SwsContext, Release<sws_free_context>> scaler;
  scaler.reset(sws_getCachedContext(scaler.release(), from.width, from.height, AVPixelFormat(from.format),
                                    from.width, from.height, AVPixelFormat(to.format),
                                    SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP,
                                    nullptr, nullptr, nullptr));
  if (!scaler) {
    throw Error("{}: its pixel format cannot be converted", path);
  }
  constexpr int unchanged = 1 << 16;
  sws_setColorspaceDetails(scaler.get(), coefficients(from), from.color_range == AVCOL_RANGE_JPEG,
                           coefficients(to), to.color_range == AVCOL_RANGE_JPEG, 0, unchanged, unchanged);
  check_reading(sws_scale(scaler.get(), from.data, from.linesize, 0, from.height, to.data, to.linesize),
                path);
}

} // namespace horopter::image
