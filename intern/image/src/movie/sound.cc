#include "movie/sound.hh"

extern "C" {
#include <libswresample/swresample.h>
}

namespace horopter::image {
namespace {

bool can_copy(const AVOutputFormat &container, AVCodecID codec)
{
  const std::string_view kind = container.name;
  const bool plays_everywhere = codec == AV_CODEC_ID_AAC || codec == AV_CODEC_ID_MP3 ||
                                codec == AV_CODEC_ID_AC3 || codec == AV_CODEC_ID_EAC3 ||
                                codec == AV_CODEC_ID_ALAC;
  const bool is_pcm = std::string_view(avcodec_get_name(codec)).starts_with("pcm_");
  const bool is_suited = plays_everywhere || kind == "matroska" || (kind == "mov" && is_pcm);
  return is_suited && avformat_query_codec(&container, codec, FF_COMPLIANCE_NORMAL) == 1;
}

} // namespace

class Sound::Track {
public:
  Track(const AVStream &in, Path source, AVFormatContext &output, Path name)
      : source_(std::move(source)),
        name_(std::move(name)),
        output_(output),
        time_base_(in.time_base),
        stream_(avformat_new_stream(&output, nullptr))
  {
    av_dict_copy(&stream_->metadata, in.metadata, 0);
    stream_->disposition = in.disposition;
    if (can_copy(*output.oformat, in.codecpar->codec_id)) {
      check_writing(avcodec_parameters_copy(stream_->codecpar, in.codecpar), name_);
      stream_->codecpar->codec_tag = 0;
    }
    else {
      open_coders(in);
    }
    stream_->time_base = {1, stream_->codecpar->sample_rate};
  }

  /// The packet's times are the output's already, in the source's time base.
  void write(AVPacket &packet)
  {
    if (!encoder_) {
      mux(packet, time_base_);
      return;
    }
    if (!next_sample_) {
      next_sample_ = av_rescale_q(packet.pts, time_base_, encoder_->time_base);
    }
    check_reading(avcodec_send_packet(decoder_.get(), &packet), source_);
    const RawFrame frame(av_frame_alloc());
    while (avcodec_receive_frame(decoder_.get(), frame.get()) >= 0) {
      check_reading(swr_convert(resampler_.get(), nullptr, 0, frame->extended_data, frame->nb_samples),
                    source_);
      // The resampler's estimate is an upper bound, so a frame is left in it to spare.
      while (swr_get_out_samples(resampler_.get(), 0) >= 2 * encoder_->frame_size) {
        encode_one(frame->extended_data);
      }
    }
  }

  void finish()
  {
    if (encoder_) {
      while (next_sample_ && encode_one(nullptr)) {
      }
      encode(nullptr);
    }
  }

private:
  void open_coders(const AVStream &in)
  {
    decoder_ = make_decoder(in, source_);
    check_reading(avcodec_open2(decoder_.get(), nullptr, nullptr), source_);
    encoder_.reset(avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_AAC)));
    const int channels = decoder_->ch_layout.nb_channels;
    av_channel_layout_default(&encoder_->ch_layout, channels);
    encoder_->sample_rate = decoder_->sample_rate == 44100 ? 44100 : 48000;
    encoder_->sample_fmt = AV_SAMPLE_FMT_FLTP;
    encoder_->bit_rate = 128000 * channels;
    encoder_->time_base = {1, encoder_->sample_rate};
    encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (avcodec_open2(encoder_.get(), nullptr, nullptr) < 0) {
      throw Error("{}: cannot hold the {} channels of sound in {}; an .mkv file can", name_, channels,
                  source_);
    }
    check_writing(avcodec_parameters_from_context(stream_->codecpar, encoder_.get()), name_);

    SwrContext *resampler = nullptr;
    check_writing(swr_alloc_set_opts2(&resampler, &encoder_->ch_layout, encoder_->sample_fmt,
                                      encoder_->sample_rate, &encoder_->ch_layout, decoder_->sample_fmt,
                                      decoder_->sample_rate, 0, nullptr),
                  name_);
    resampler_.reset(resampler);
    check_writing(swr_init(resampler), name_);
  }

  /// Takes a frame from the resampler, which a null `input` tells that no more will come.
  bool encode_one(uint8_t **input)
  {
    const RawFrame frame(av_frame_alloc());
    frame->format = encoder_->sample_fmt;
    frame->nb_samples = encoder_->frame_size;
    check_writing(av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout), name_);
    check_writing(av_frame_get_buffer(frame.get(), 0), name_);
    frame->nb_samples = check_writing(
        swr_convert(resampler_.get(), frame->extended_data, frame->nb_samples, input, 0), name_);
    frame->pts = std::exchange(*next_sample_, *next_sample_ + frame->nb_samples);
    if (frame->nb_samples > 0) {
      encode(frame.get());
    }
    return frame->nb_samples == encoder_->frame_size;
  }

  void encode(const AVFrame *frame)
  {
    check_writing(avcodec_send_frame(encoder_.get(), frame), name_);
    const Packet packet(av_packet_alloc());
    while (avcodec_receive_packet(encoder_.get(), packet.get()) >= 0) {
      mux(*packet, encoder_->time_base);
    }
  }

  void mux(AVPacket &packet, AVRational time_base)
  {
    av_packet_rescale_ts(&packet, time_base, stream_->time_base);
    packet.stream_index = stream_->index;
    packet.pos = -1;
    check_writing(av_interleaved_write_frame(&output_, &packet), name_);
  }

  Path source_;
  Path name_;
  AVFormatContext &output_;
  AVRational time_base_;
  AVStream *stream_;
  Coder decoder_;
  Coder encoder_;
  std::unique_ptr<SwrContext, Release<swr_free>> resampler_;
  std::optional<int64_t> next_sample_;
};

Sound::Sound(const Path &source, double start, double duration, AVFormatContext &output, const Path &name)
    : file_(open_demuxer(source)), start_(start), duration_(duration)
{
  const int video = av_find_best_stream(file_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  for (AVStream *stream : std::span(file_->streams, file_->nb_streams)) {
    const bool is_sound = stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    stream->discard = is_sound ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    tracks_.push_back(is_sound ? std::make_unique<Track>(*stream, source, output, name) : nullptr);
    if (stream->index == video && stream->start_time != AV_NOPTS_VALUE) {
      start_ += double(stream->start_time) * av_q2d(stream->time_base);
    }
  }
}

Sound::~Sound() = default;

void Sound::write_until(double time)
{
  const Packet packet(av_packet_alloc());
  for (; written_ < time && av_read_frame(file_.get(), packet.get()) >= 0; av_packet_unref(packet.get())) {
    const auto index = size_t(packet->stream_index);
    if (index >= tracks_.size() || !tracks_[index] || packet->pts == AV_NOPTS_VALUE) {
      continue;
    }
    const double tick = av_q2d(file_->streams[index]->time_base);
    packet->pts -= std::llround(start_ / tick);
    packet->dts = packet->pts;
    written_ = double(packet->pts) * tick;
    // The packet that ends at zero stays, since it primes the decoder.
    if (packet->pts + packet->duration >= 0 && written_ < duration_) {
      tracks_[index]->write(*packet);
    }
  }
}

void Sound::finish()
{
  // Tracks may lie a little apart in the file.
  constexpr double interleaving = 2.0;
  write_until(duration_ + interleaving);
  for (const auto &track : tracks_) {
    if (track) {
      track->finish();
    }
  }
}

} // namespace horopter::image
