#include "movie/ffmpeg.hh"

#include "base/files.hh"
#include "stored.hh"

namespace horopter::image {
namespace {

std::string describe(int error)
{
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(error, text.data(), text.size());
  return text.data();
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

AVRational exact_rate(double rate)
{
  const int nominal = int(std::lround(rate * 1.001));
  return std::abs(rate - nominal / 1.001) < 0.0002 * rate ? AVRational{nominal * 1000, 1001}
                                                          : av_d2q(rate, 60000);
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

} // namespace horopter::image
