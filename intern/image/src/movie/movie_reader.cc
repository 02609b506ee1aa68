#include "base/log.hh"
#include "base/parallel.hh"
#include "movie/movie.hh"
#include "movie/tags.hh"

extern "C" {
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libavutil/stereo3d.h>
}

#include <deque>
#include <mutex>

namespace horopter::image {
namespace {

/// When each frame is shown, in the stream's time base.
struct Timeline {
  std::vector<int64_t> frames;
  std::vector<int64_t> keyframes;
  /// Without times, frames can only be counted from the start.
  bool has_times = true;
};

/// The container's index is enough where frames are never reordered, and spares reading the largest files.
std::optional<Timeline> timeline_from_index(AVFormatContext &file, AVStream &stream, const Path &path)
{
  const AVCodecDescriptor *codec = avcodec_descriptor_get(stream.codecpar->codec_id);
  const int count = avformat_index_get_entries_count(&stream);
  if (!codec || (codec->props & AV_CODEC_PROP_INTRA_ONLY) == 0 || count == 0 || count != stream.nb_frames) {
    return std::nullopt;
  }
  Timeline timeline;
  const int64_t size = avio_size(file.pb);
  for (int index = 0; index < count; index++) {
    const AVIndexEntry &entry = *avformat_index_get_entry(&stream, index);
    if (entry.pos + entry.size > size) {
      fail_as_damaged(path, fmt::format("it holds {} of its {} frames", index, count));
    }
    if ((entry.flags & AVINDEX_DISCARD_FRAME) == 0) {
      timeline.frames.push_back(entry.timestamp);
    }
  }
  timeline.keyframes = timeline.frames;
  return timeline;
}

Timeline timeline_from_packets(AVFormatContext &file, AVStream &stream, const Path &path)
{
  Timeline timeline;
  const Packet packet(av_packet_alloc());
  int whole_packets = 0;
  double end = 0.0;
  const int promised = stream.nb_frames > 0 ? avformat_index_get_entries_count(&stream) : 0;
  for (; av_read_frame(&file, packet.get()) >= 0; av_packet_unref(packet.get())) {
    const int64_t time = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    if (time != AV_NOPTS_VALUE) {
      end = std::max(end, (double(time) + double(packet->duration)) *
                              av_q2d(file.streams[packet->stream_index]->time_base));
    }
    if (packet->stream_index != stream.index || (packet->flags & AV_PKT_FLAG_CORRUPT) != 0) {
      continue;
    }
    whole_packets++;
    timeline.has_times &= packet->pts != AV_NOPTS_VALUE;
    if ((packet->flags & AV_PKT_FLAG_KEY) != 0) {
      timeline.keyframes.push_back(time);
    }
    // What comes before the first keyframe cannot be decoded.
    if ((packet->flags & AV_PKT_FLAG_DISCARD) == 0 && !timeline.keyframes.empty() &&
        time >= timeline.keyframes.front()) {
      timeline.frames.push_back(time);
    }
  }
  if (whole_packets < promised) {
    fail_as_damaged(path, fmt::format("it holds {} of its {} frames", whole_packets, promised));
  }
  // Matroska states a duration, not a count.
  const double duration = double(file.duration) / AV_TIME_BASE;
  if (promised == 0 && file.duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
      end < duration - 0.1) {
    fail_as_damaged(path, fmt::format("it holds {:.2f} of its {:.2f} seconds", end, duration));
  }
  std::ranges::sort(timeline.frames);
  std::ranges::sort(timeline.keyframes);
  return timeline;
}

double find_frame_rate(AVFormatContext &file, AVStream &stream, const Timeline &timeline, const Path &path)
{
  const double stated = av_q2d(av_guess_frame_rate(&file, &stream, nullptr));
  const double seconds = double(timeline.frames.back() - timeline.frames.front()) * av_q2d(stream.time_base);
  const double steps = double(timeline.frames.size()) - 1.0;
  if (seconds <= 0.0 || std::abs(stated * seconds - steps) < 0.5) {
    return stated > 0.0 ? stated : Clip().frame_rate;
  }
  warn("{}: its frame rate varies; the mean, {:.3f}, is used", path, steps / seconds);
  return steps / seconds;
}

} // namespace

class MovieReader::Decoder {
public:
  /// The views of one moment, the left first.
  using Moment = std::array<VideoFrame, 2>;

  const Path path;
  Header header;
  Timeline timeline;
  double frame_rate = 0.0;
  bool has_sound = false;
  bool has_alpha = false;

  explicit Decoder(const Path &movie) : path(movie), file_(open_demuxer(movie))
  {
    const int index = av_find_best_stream(file_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index < 0) {
      throw Error("{}: holds no video", path);
    }
    stream_ = file_->streams[index];
    has_sound = av_find_best_stream(file_.get(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0) >= 0;
    auto indexed = timeline_from_index(*file_, *stream_, path);
    timeline = indexed ? std::move(*indexed) : timeline_from_packets(*file_, *stream_, path);
    if (timeline.frames.empty()) {
      fail_as_damaged(path, "it holds no frame");
    }
    frame_rate = find_frame_rate(*file_, *stream_, timeline, path);

    coder_ = make_decoder(*stream_, path);
    coder_->thread_count = std::min(thread_count(), 16);
    if ((stream_->disposition & AV_DISPOSITION_MULTILAYER) != 0) {
      header.eyes = Eyes::Both;
      check_reading(av_opt_set(coder_.get(), "view_ids", "-1", AV_OPT_SEARCH_CHILDREN), path);
    }
    check_reading(avcodec_open2(coder_.get(), nullptr, nullptr), path);
    discard_other_streams();
    next_ = int(timeline.frames.size());
    read_header(*find(0).front());
  }

  Moment find(int index)
  {
    const std::scoped_lock lock(mutex_);
    if (const Moment *moment = recent(index)) {
      return *moment;
    }
    auto key = std::ranges::upper_bound(timeline.keyframes, timeline.frames[index]);
    const bool is_far = key != timeline.keyframes.begin() && index_at(key[-1]) > next_ + most_frames_at_once;
    bool must_seek = index < next_ || (is_far && timeline.has_times);
    // A seek may land late. Then the keyframe before is tried, and last the start of the file.
    for (int attempt = 0;; attempt++, must_seek = true) {
      const bool from_start =
          must_seek && (!timeline.has_times || attempt >= 3 || key == timeline.keyframes.begin());
      if (from_start) {
        restart();
      }
      else if (must_seek) {
        seek(*--key);
      }
      while (!recent(index) && next_ <= index + 1 && decode_one()) {
      }
      if (const Moment *moment = recent(index)) {
        return *moment;
      }
      if (from_start) {
        fail_as_damaged(path, fmt::format("frame {} does not decode", index + 1));
      }
    }
  }

private:
  void read_header(AVFrame &first)
  {
    const AVPixFmtDescriptor &pixels = *av_pix_fmt_desc_get(AVPixelFormat(first.format));
    const AVRational aspect = av_guess_sample_aspect_ratio(file_.get(), stream_, &first);
    header.format.size = {first.width, first.height};
    header.format.pixel_aspect = aspect.num > 0 ? float(av_q2d(aspect)) : 1.0f;
    header.bit_depth = std::clamp(pixels.comp[0].depth, 8, 16);
    header.encoding = avcodec_get_name(coder_->codec_id);
    has_alpha = (pixels.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
    require_sane_size(header.format.size, path);
    read_movie_tags(*file_, *stream_, first, path, header);
    if (first.color_trc == AVCOL_TRC_SMPTE2084 || first.color_trc == AVCOL_TRC_ARIB_STD_B67) {
      warn("{}: is HDR video, which looks flat unless its colour space is named", path);
    }
  }

  int index_at(int64_t time) const
  {
    return int(std::ranges::lower_bound(timeline.frames, time) - timeline.frames.begin());
  }

  const Moment *recent(int index) const
  {
    const auto found = std::ranges::find_if(recent_, [&](const auto &entry) { return entry.first == index; });
    const bool is_whole =
        found != recent_.end() && found->second[0] && (found->second[1] || header.eyes != Eyes::Both);
    return is_whole ? &found->second : nullptr;
  }

  void seek(int64_t time)
  {
    if (av_seek_frame(file_.get(), stream_->index, time, AVSEEK_FLAG_BACKWARD) < 0) {
      restart();
    }
    avcodec_flush_buffers(coder_.get());
    next_ = 0;
  }

  void discard_other_streams()
  {
    for (AVStream *stream : std::span(file_->streams, file_->nb_streams)) {
      stream->discard = stream == stream_ ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    }
  }

  /// Surer than a seek, but opening a file decodes its first frames.
  void restart()
  {
    const int index = stream_->index;
    file_ = open_demuxer(path);
    if (index >= int(file_->nb_streams)) {
      fail_as_damaged(path, "it changed while it was being read");
    }
    stream_ = file_->streams[index];
    discard_other_streams();
    avcodec_flush_buffers(coder_.get());
    next_ = 0;
  }

  void feed()
  {
    const Packet packet(av_packet_alloc());
    bool has_packet = false;
    while ((has_packet = av_read_frame(file_.get(), packet.get()) >= 0) &&
           packet->stream_index != stream_->index) {
      av_packet_unref(packet.get());
    }
    // A packet that fails shows as a missing frame, if it is one that is wanted.
    avcodec_send_packet(coder_.get(), has_packet ? packet.get() : nullptr);
  }

  /// In MV-HEVC the stream may name each view's eye. Otherwise the base view is the container's main eye.
  bool is_right_view(const AVFrame &frame) const
  {
    const auto *own = find_side_data<AVStereo3D>(frame, AV_FRAME_DATA_STEREO3D);
    if (own && (own->view == AV_STEREO3D_VIEW_LEFT || own->view == AV_STEREO3D_VIEW_RIGHT)) {
      return own->view == AV_STEREO3D_VIEW_RIGHT;
    }
    const auto *outer = find_side_data<AVStereo3D>(*stream_, AV_PKT_DATA_STEREO3D);
    const int *view = find_side_data<int>(frame, AV_FRAME_DATA_VIEW_ID);
    return (view && *view != 0) != (outer && outer->primary_eye == AV_PRIMARY_EYE_RIGHT);
  }

  /// False at the end of the file.
  bool decode_one()
  {
    RawFrame frame(av_frame_alloc());
    for (int result = 0; (result = avcodec_receive_frame(coder_.get(), frame.get())) < 0;) {
      if (result == AVERROR_EOF) {
        return false;
      }
      if (result == AVERROR(EAGAIN)) {
        feed();
      }
    }
    const int index = timeline.has_times ? index_at(frame->pts) : next_;
    if (index >= int(timeline.frames.size()) ||
        (timeline.has_times && timeline.frames[index] != frame->pts)) {
      return true;
    }
    next_ = index + 1;
    if (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
      return true;
    }
    if (recent_.empty() || recent_.front().first != index) {
      recent_.emplace_front(index, Moment());
      recent_.resize(std::min<size_t>(recent_.size(), std::min(thread_count(), most_frames_at_once) + 2));
    }
    const bool is_right = header.eyes == Eyes::Both && is_right_view(*frame);
    recent_.front().second[is_right] = std::move(frame);
    return true;
  }

  std::mutex mutex_;
  Demuxer file_;
  AVStream *stream_ = nullptr;
  Coder coder_;
  /// The frame after the last one decoded.
  int next_ = 0;
  std::deque<std::pair<int, Moment>> recent_;
};

MovieReader::MovieReader(const Path &path) : decoder_(std::make_unique<Decoder>(path)) {}

MovieReader::~MovieReader() = default;

const Header &MovieReader::header() const
{
  return decoder_->header;
}

int MovieReader::frame_count() const
{
  return int(decoder_->timeline.frames.size());
}

double MovieReader::frame_rate() const
{
  return decoder_->frame_rate;
}

bool MovieReader::has_sound() const
{
  return decoder_->has_sound;
}

std::vector<VideoFrame> MovieReader::decode(int index) const
{
  std::vector<VideoFrame> views;
  for (const VideoFrame &frame : decoder_->find(index)) {
    if (!frame) {
      continue;
    }
    if (int2(frame->width, frame->height) != header().format.size) {
      throw Error("{}: its size changes at frame {}", decoder_->path, index + 1);
    }
    views.push_back(frame);
  }
  return views;
}

Stored MovieReader::read(int index, DisplayMode layout) const
{
  const auto [left, right] = display_recipe({layout}, int2(2)).parts;
  const int2 step = left.cell.origin + right.cell.origin;
  const int2 cells =
      layout == DisplayMode::Auto ? int2(1) : int2(step.x > 0 ? 2 : 1, step.x == 0 && step.y > 0 ? 2 : 1);
  Stored stored{header()};
  const int2 size = header().format.size;
  const int channels = decoder_->has_alpha ? 4 : 3;
  for (const VideoFrame &frame : decode(index)) {
    const auto convert = [&](auto rgb) {
      convert_pixels(*frame, *as_frame(rgb), decoder_->path, cells);
      stored.views.emplace_back(rgb);
    };
    header().bit_depth == 8 ? convert(Bytes(size, channels)) : convert(Words(size, channels));
  }
  return stored;
}

} // namespace horopter::image
