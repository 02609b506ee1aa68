#include "base/log.hh"
#include "base/parallel.hh"
#include "layout.hh"
#include "movie/movie.hh"
#include "movie/mp4_boxes.hh"
#include "movie/sound.hh"
#include "movie/tags.hh"

extern "C" {
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

namespace horopter::image {
namespace {

void close_muxer(AVFormatContext **file)
{
  avio_closep(&(*file)->pb);
  avformat_free_context(*file);
}

const char *muxer_name(const Path &path, Codec codec)
{
  const std::string extension = lowercase_extension(path);
  if (extension.starts_with(".mk")) {
    return "matroska";
  }
  if (extension != ".mov" && codec == Codec::ProRes) {
    warn("{}: MP4 has no place for ProRes, so this is a QuickTime file in all but name", path);
  }
  return extension == ".mov" || codec == Codec::ProRes ? "mov" : "mp4";
}

AVPixelFormat choose_pixels(const MovieSettings &settings, const Path &path)
{
  const bool is_woven = interleaves(settings.layout);
  if (settings.codec == Codec::ProRes) {
    return is_woven ? AV_PIX_FMT_YUV444P10 : AV_PIX_FMT_YUV422P10;
  }
  if (is_woven || (settings.layout == DisplayMode::FramePacking && settings.size.y % 2 != 0)) {
    warn("{}: is written as 4:4:4, which not every player takes, because {}", path,
         is_woven ? "4:2:0 would mix the colours of the two eyes" : "4:2:0 cannot have an odd height");
    return settings.bit_depth == 8 ? AV_PIX_FMT_YUV444P : AV_PIX_FMT_YUV444P10;
  }
  return settings.bit_depth == 8 ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_YUV420P10;
}

/// Whether the samples mean the same to the encoder, wherever its chroma may lie.
bool has_colors_of(const AVCodecContext &encoder, const AVFrame &frame)
{
  return frame.format == encoder.pix_fmt && frame.colorspace == encoder.colorspace &&
         frame.color_range != AVCOL_RANGE_JPEG;
}

/// Where it is not stated, it is the codecs' default.
AVChromaLocation chroma_place(const AVFrame &frame)
{
  return frame.chroma_location == AVCHROMA_LOC_UNSPECIFIED ? AVCHROMA_LOC_LEFT : frame.chroma_location;
}

Coder open_encoder(const MovieSettings &settings, const Path &path)
{
  constexpr std::array names{"libx264", "libx265", "prores_aw"};
  const AVCodec *codec = avcodec_find_encoder_by_name(names[int(settings.codec)]);
  if (!codec) {
    throw Error("{}: cannot write: this FFmpeg lacks {}", path, names[int(settings.codec)]);
  }
  Coder encoder(avcodec_alloc_context3(codec));
  encoder->pix_fmt = choose_pixels(settings, path);
  const AVPixFmtDescriptor &pixels = *av_pix_fmt_desc_get(encoder->pix_fmt);
  encoder->width = settings.size.x + (settings.size.x & pixels.log2_chroma_w);
  encoder->height = settings.size.y + (settings.size.y & pixels.log2_chroma_h);
  if (int2(encoder->width, encoder->height) != settings.size) {
    warn("{}: video needs an even size, so the edge is repeated to make it {}x{}", path, encoder->width,
         encoder->height);
  }
  encoder->framerate = exact_rate(settings.frame_rate);
  encoder->time_base = av_inv_q(encoder->framerate);
  encoder->sample_aspect_ratio = av_d2q(settings.eye.pixel_aspect, 1000);
  encoder->color_range = AVCOL_RANGE_MPEG;
  encoder->colorspace = AVCOL_SPC_BT709;
  encoder->color_primaries = AVCOL_PRI_BT709;
  encoder->color_trc = AVCOL_TRC_BT709;
  encoder->chroma_sample_location = pixels.log2_chroma_h > 0 ? AVCHROMA_LOC_CENTER : AVCHROMA_LOC_UNSPECIFIED;
  if (settings.original && has_colors_of(*encoder, *settings.original->views().front())) {
    encoder->chroma_sample_location = chroma_place(*settings.original->views().front());
  }
  encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  encoder->thread_count = std::min(thread_count() + thread_count() / 2, 16);
  if (settings.codec == Codec::ProRes) {
    encoder->profile = pixels.log2_chroma_w == 0 ? AV_PROFILE_PRORES_4444
                       : settings.quality >= 90  ? AV_PROFILE_PRORES_HQ
                                                 : AV_PROFILE_PRORES_STANDARD;
  }
  else {
    // The default quality gives 18, about where loss stops being visible. In a woven picture the finest
    // detail is the difference between the eyes, which that would smooth away.
    const double factor = (interleaves(settings.layout) ? 8.0 : 18.0) + 0.4 * (92 - settings.quality);
    av_opt_set_double(encoder->priv_data, "crf", std::min(factor, 51.0), 0);
    av_opt_set(encoder->priv_data, "preset", "veryfast", 0);
    av_opt_set(encoder->priv_data, "x265-params",
               fmt::format("log-level=none:pools={}", thread_count()).c_str(), 0);
  }
  if (avcodec_open2(encoder.get(), nullptr, nullptr) < 0) {
    throw Error("{}: {} cannot hold {}x{} pixels", path, codec_choices()[int(settings.codec)].name,
                encoder->width, encoder->height);
  }
  return encoder;
}

/// With its last column and row repeated as needed.
template<typename T> Buffer<T> padded(const Buffer<T> &rgb, int2 size)
{
  const int2 last = rgb.size() - int2(1);
  Buffer<T> result = rgb.over({int2(0), size});
  if (size.x > rgb.size().x) {
    result.paste(rgb.over({{last.x, 0}, {1, last.y + 1}}).moved_by({1, 0}));
  }
  if (size.y > rgb.size().y) {
    result.paste(result.over({{0, last.y}, {size.x, 1}}).moved_by({0, 1}));
  }
  return result;
}

} // namespace

struct MovieWriter::State {
  AtomicFile target;
  std::unique_ptr<AVFormatContext, Release<close_muxer>> file;
  Coder encoder;
  AVStream *stream = nullptr;
  std::string packing_unit;
  std::string boxes;
  std::unique_ptr<Sound> sound;
  int64_t frames = 0;
  DisplayRecipe recipe;

  int check(int result) const { return check_writing(result, target.target()); }

  RawFrame new_frame() const
  {
    RawFrame frame(av_frame_alloc());
    frame->format = encoder->pix_fmt;
    frame->width = encoder->width;
    frame->height = encoder->height;
    frame->color_range = encoder->color_range;
    frame->colorspace = encoder->colorspace;
    frame->color_primaries = encoder->color_primaries;
    frame->color_trc = encoder->color_trc;
    frame->sample_aspect_ratio = encoder->sample_aspect_ratio;
    check(av_frame_get_buffer(frame.get(), 0));
    return frame;
  }

  void add_tags(const MovieSettings &settings)
  {
    const DisplayMode layout = settings.layout;
    packing_unit = frame_packing_unit(settings.codec, layout);
    bool is_recorded = !packing_unit.empty();
    if (std::string_view(file->oformat->name) == "matroska") {
      is_recorded |= tag_matroska(*stream, layout, settings.eye.lens);
      // Matroska's display size is one eye's. Elsewhere the pixels are square, as televisions expect.
      stream->sample_aspect_ratio = av_d2q(settings.eye.pixel_aspect * squeeze_of(layout), 1000);
      stream->codecpar->sample_aspect_ratio = stream->sample_aspect_ratio;
    }
    else {
      boxes = spherical_video_boxes(layout, settings.eye.lens);
      is_recorded |= st3d_mode(layout).has_value();
      // Apple's players take H.265 under this tag only.
      stream->codecpar->codec_tag =
          settings.codec == Codec::H265 ? MKTAG('h', 'v', 'c', '1') : encoder->codec_tag;
    }
    if (const std::string comment = movie_comment(layout, settings.eye, {encoder->width, encoder->height});
        !comment.empty()) {
      av_dict_set(&file->metadata, "comment", comment.c_str(), 0);
    }
    if (layout != DisplayMode::Auto && keeps_both_eyes(layout) && !is_recorded) {
      warn("{}: this codec and container cannot carry a tag for {}, so players must be told the layout",
           target.target(), name(layout));
    }
  }

  void encode(const AVFrame *frame)
  {
    check(avcodec_send_frame(encoder.get(), frame));
    const Packet packet(av_packet_alloc());
    for (int result = 0; (result = avcodec_receive_packet(encoder.get(), packet.get())) != AVERROR(EAGAIN) &&
                         result != AVERROR_EOF;) {
      check(result);
      // On every frame, so that a player that starts anywhere finds it.
      const int size = packet->size;
      check(av_grow_packet(packet.get(), int(packing_unit.size())));
      std::memmove(packet->data + packing_unit.size(), packet->data, size);
      std::ranges::copy(packing_unit, packet->data);

      packet->duration = 1;
      av_packet_rescale_ts(packet.get(), encoder->time_base, stream->time_base);
      if (sound) {
        sound->write_until(double(packet->pts) * av_q2d(stream->time_base));
      }
      check(av_interleaved_write_frame(file.get(), packet.get()));
    }
  }
};

MovieWriter::MovieWriter(const Path &path, const MovieSettings &settings)
    : state_(std::make_unique<State>(AtomicFile(path)))
{
  silence_ffmpeg();
  State &s = *state_;
  AVFormatContext *file = nullptr;
  s.check(avformat_alloc_output_context2(&file, nullptr, muxer_name(path, settings.codec), nullptr));
  s.file.reset(file);
  s.encoder = open_encoder(settings, path);
  s.recipe = display_recipe({settings.layout}, settings.eye.size);
  s.stream = avformat_new_stream(file, nullptr);
  s.check(avcodec_parameters_from_context(s.stream->codecpar, s.encoder.get()));
  s.stream->time_base = s.encoder->time_base;
  s.stream->avg_frame_rate = s.encoder->framerate;
  s.stream->sample_aspect_ratio = s.encoder->sample_aspect_ratio;
  s.add_tags(settings);
  if (!settings.sound.empty()) {
    s.sound = std::make_unique<Sound>(settings.sound, settings.first_frame / settings.frame_rate,
                                      settings.frame_count / settings.frame_rate, *file, path);
  }
  s.check(avio_open(&file->pb, ("file:" + s.target.temporary_path().string()).c_str(), AVIO_FLAG_WRITE));
  s.check(avformat_write_header(file, nullptr));
}

MovieWriter::~MovieWriter() = default;

VideoFrame MovieWriter::prepare(const Samples &samples) const
{
  RawFrame frame = state_->new_frame();
  const auto convert = [&](const auto &rgb) {
    const auto whole = padded(rgb, {frame->width, frame->height});
    convert_pixels(*as_frame(whole), *frame, state_->target.target());
  };
  const auto *words = std::get_if<Words>(&samples);
  words ? convert(*words) : convert(std::get<Bytes>(samples));
  return frame;
}

bool MovieWriter::takes(const Video &video) const
{
  const AVCodecContext &encoder = *state_->encoder;
  return std::ranges::all_of(video.views(), [&](const VideoFrame &view) {
    return has_colors_of(encoder, *view) && chroma_place(*view) == encoder.chroma_sample_location;
  });
}

VideoFrame MovieWriter::prepare(std::span<const VideoFrame> views) const
{
  RawFrame frame = state_->new_frame();
  for (size_t index = 0; index < views.size(); index++) {
    AVFrame cell = views.size() == 2 ? part_of(*frame, state_->recipe.parts[both_eyes[index]].cell) : *frame;
    state_->check(av_frame_copy(&cell, views[index].get()));
  }
  return frame;
}

void MovieWriter::append(const VideoFrame &picture)
{
  picture->pts = state_->frames++;
  state_->encode(picture.get());
}

void MovieWriter::finish()
{
  State &s = *state_;
  s.encode(nullptr);
  if (s.sound) {
    s.sound->finish();
  }
  s.check(av_write_trailer(s.file.get()));
  s.check(avio_closep(&s.file->pb));
  if (!s.boxes.empty()) {
    add_video_boxes(s.target, s.boxes);
  }
}

void MovieWriter::commit()
{
  state_->target.commit();
}

} // namespace horopter::image
