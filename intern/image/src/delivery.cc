#include "image/delivery.hh"

#include "base/log.hh"
#include "base/parallel.hh"
#include "frame_queue.hh"
#include "image/remap.hh"
#include "layout.hh"
#include "movie/movie.hh"
#include "output_plan.hh"
#include "still/still.hh"

#include <fmt/ranges.h>

namespace horopter::image {
namespace {

template<typename V> Views<V> only_eye(const Views<V> &picture, Eye eye)
{
  return {picture.format, picture.eye(eye), eye};
}

/// Alpha is kept only where it says something and the file has room for it; otherwise it shows black.
Samples to_samples(const View &view, int2 size, const OutputPlan &plan)
{
  const Pixels color = view.color.over({int2(0), size});
  const int channels = plan.type->has_alpha && !is_opaque(color) ? 4 : 3;
  if (plan.is_linear()) {
    return with_channels(color, channels);
  }
  return plan.bit_depth == 8 ? Samples(encode<uint8_t>(color, channels))
                             : Samples(encode<uint16_t>(color, channels));
}

Samples to_samples(const Bytes &bytes, int2 size, const OutputPlan &plan)
{
  if (plan.bit_depth != 8 || (!plan.type->has_alpha && !is_opaque(bytes))) {
    return to_samples(View{to_pixels(bytes)}, size, plan);
  }
  return plan.type->has_alpha || plan.type->kind == FileType::Kind::Jpeg ? bytes : with_channels(bytes, 3);
}

std::vector<Samples> to_samples(const Frame &frame, const OutputPlan &plan)
{
  std::vector<Samples> samples;
  std::visit(
      [&](const auto &picture) {
        for (const auto &view : picture.views()) {
          samples.push_back(to_samples(view, picture.size(), plan));
        }
      },
      frame);
  return samples;
}

} // namespace

std::span<const Choice<Codec>> codec_choices()
{
  static constexpr auto choices = std::to_array<Choice<Codec>>({
      {Codec::H264, "h264", "Plays everywhere"},
      {Codec::H265, "h265", "Smaller, and slower to write"},
      {Codec::ProRes, "prores", "Large, with 10 bits, for editing"},
  });
  return choices;
}

std::span<const Choice<ExrCompression>> exr_compression_choices()
{
  static constexpr auto choices = std::to_array<Choice<ExrCompression>>({
      {ExrCompression::Zip, "zip", "Lossless and quick"},
      {ExrCompression::None, "none", "Not compressed"},
      {ExrCompression::Piz, "piz", "Lossless, and smaller for grainy pictures"},
      {ExrCompression::Dwaa, "dwaa", "Lossy and much smaller"},
  });
  return choices;
}

struct Delivery::State {
  OutputSettings settings;
  Clip clip;
  std::optional<Remap> warp;
  /// Of an eye as it is written.
  Format eye;
  OutputPlan plan;
  /// In its stills; zero for none.
  double recorded_rate;
  std::vector<std::unique_ptr<MovieWriter>> movies;
  /// Null unless its frames pass on as they are decoded.
  const Source *original = nullptr;
  std::vector<Path> written;
  size_t frames_taken = 0;
  mutable std::once_flag told_of_passes;
  /// Last, so that it stops before the rest goes.
  FrameQueue queue{thread_count() > 1 ? std::min(thread_count(), most_frames_at_once) : 0};

  State(const Destination &destination, OutputSettings output, Clip pictures)
      : settings(std::move(output)),
        clip(std::move(pictures)),
        warp(destination.warp_mesh.empty()
                 ? std::nullopt
                 : std::optional(Remap(clip.format, destination.warp_mesh, destination.warp_size))),
        eye(warp ? warp->format() : clip.format),
        plan(destination, settings, clip, eye),
        recorded_rate(Pattern(destination.output).has_frame() && !clip.is_rate_assumed ? clip.frame_rate
                                                                                       : 0.0)
  {
    if (warp && clip.format.lens.is_warped) {
      throw Error("{}: is warped for a projector already: warp the dome master that it was made from",
                  clip.name);
    }
  }

  void open_movies(const Path &output, const Source *source)
  {
    if (!is_frame_rate(clip.frame_rate)) {
      throw UsageError("{}: a frame rate of {} is not from {} to {}", output, clip.frame_rate, slowest_rate,
                       fastest_rate);
    }
    const auto is_jump = [](int frame, int next) { return next != frame + 1; };
    const bool is_run = std::ranges::adjacent_find(clip.frames, is_jump) == clip.frames.end();
    if (!clip.sound.empty() && !is_run) {
      warn("{}: has no sound, because frames of {} are skipped", output, clip.sound);
    }
    const bool can_pass_on =
        source && !warp && settings.color.is_plain() &&
        (plan.layout == DisplayMode::Auto || only_moves(display_recipe({plan.layout}, eye.size), eye.size));
    const MovieSettings movie{.eye = stored_eye(),
                              .size = plan.layout == DisplayMode::Auto
                                          ? eye.size
                                          : display_recipe({plan.layout}, eye.size, eye.pixel_aspect).size,
                              .layout = plan.layout,
                              .codec = settings.codec,
                              .bit_depth = plan.bit_depth,
                              .quality = settings.quality,
                              .frame_rate = clip.frame_rate,
                              .sound = is_run ? clip.sound : Path(),
                              .first_frame = clip.frames.front() - 1,
                              .frame_count = int(clip.frames.size()),
                              .original = can_pass_on ? source->video(clip.frames.front()) : std::nullopt};
    for (const OutputPlan::Target &target : plan.targets) {
      movies.push_back(std::make_unique<MovieWriter>(target.path(clip.frames.front()), movie));
    }
    original = movie.original && movies.front()->takes(*movie.original) ? source : nullptr;
  }

  /// What the tags say. Frame packing fits the eyes to square pixels, between bars.
  Format stored_eye() const
  {
    return plan.layout == DisplayMode::FramePacking
               ? Format{.size = eye.size, .lens = {.is_warped = eye.lens.is_warped}}
               : eye;
  }

  void report_lost_passes(const View &view) const
  {
    if (!view.passes.empty()) {
      std::call_once(told_of_passes, [&] {
        warn("{}: {} mixes the eyes, so these passes are left out: {}",
             plan.targets.front().path(clip.frames.front()), name(plan.layout),
             fmt::join(std::views::keys(view.passes), ", "));
      });
    }
  }

  /// All that is done to a frame before it is split among its files.
  Frame prepare(Frame frame) const
  {
    if (eyes_of(frame) != clip.eyes || format_of(frame).size != clip.format.size) {
      const int2 size = format_of(frame).size;
      throw Error("{}: a frame of {}x{} pixels differs in its size or its eyes from the rest",
                  plan.targets.front().path(clip.frames.front()), size.x, size.y);
    }
    if (settings.display.swap_eyes && clip.eyes == Eyes::Both) {
      frame = swap_eyes(frame);
    }
    const bool is_packed = plan.layout != DisplayMode::Auto;
    // The standard view only clips, which matters here only if pixels are then mixed.
    if (auto *image = std::get_if<Image>(&frame);
        image && !plan.is_linear() && (is_packed || warp || !settings.color.is_plain())) {
      *image = image->map([&](const View &view) { return View{apply_view(view.color, settings.color)}; });
    }
    if (plan.is_linear() || plan.bit_depth > 8) {
      frame = to_image(frame);
    }
    if (warp) {
      frame = warp->apply(frame);
    }
    if (!is_packed) {
      return frame;
    }
    const DisplaySettings display{plan.layout, settings.display.glasses, settings.display.method};
    if (plan.type->kind == FileType::Kind::Exr && !keeps_both_eyes(plan.layout)) {
      report_lost_passes(std::get<Image>(frame).views().front());
    }
    return std::visit([&](const auto &picture) { return Frame(pack(picture, display)); }, frame);
  }

  void write_still(const AtomicFile &file, const Frame &frame, const Origin &origin) const
  {
    const StillTags tags{stored_eye(), plan.layout, plan.bit_depth, settings.quality, origin};
    switch (plan.type->kind) {
      case FileType::Kind::Exr:
        write_exr(file, std::get<Image>(frame), tags, settings.exr_compression);
        break;
      case FileType::Kind::Png:
        write_png(file, to_samples(frame, plan).front(), tags);
        break;
      case FileType::Kind::Jpeg:
        write_jpeg(file, to_samples(frame, plan), tags);
        break;
      case FileType::Kind::Tiff:
        write_tiff(file, to_samples(frame, plan).front(), tags);
        break;
      default:
        write_other(file, to_samples(frame, plan).front(), tags);
    }
  }

  /// One for each movie; none if the frame must be converted.
  std::vector<VideoFrame> pass_on(int number) const
  {
    std::optional<Video> video = original ? original->video(number) : std::nullopt;
    if (!video || !movies.front()->takes(*video)) {
      return {};
    }
    if (settings.display.swap_eyes) {
      std::ranges::reverse(video->views());
    }
    std::vector<VideoFrame> pictures(movies.size());
    for (size_t index = 0; index < movies.size(); index++) {
      const std::optional<Eye> wanted = plan.targets[index].eye;
      pictures[index] = movies[index]->prepare(wanted ? std::span(&video->eye(*wanted), 1) : video->views());
    }
    return pictures;
  }

  void append(const std::vector<VideoFrame> &pictures) const
  {
    for (size_t index = 0; index < movies.size(); index++) {
      movies[index]->append(pictures[index]);
    }
  }

  /// Returns the step that must wait for earlier frames. A frame's files appear together, or not at all.
  std::function<void()> encode_frame(int number, const Frame &whole)
  {
    const auto files = std::make_shared<std::vector<AtomicFile>>();
    std::vector<VideoFrame> pictures(movies.size());
    for (size_t index = 0; movies.empty() && index < plan.targets.size(); index++) {
      files->emplace_back(plan.targets[index].path(number));
    }
    parallel_for(int(plan.targets.size()), [&](int index) {
      const std::optional<Eye> wanted = plan.targets[index].eye;
      const Frame frame =
          wanted ? std::visit([&](const auto &picture) { return Frame(only_eye(picture, *wanted)); }, whole)
                 : whole;
      if (movies.empty()) {
        write_still((*files)[index], frame, {file_stamp(clip.stamp, number, index), recorded_rate});
      }
      else {
        pictures[index] = movies[index]->prepare(to_samples(frame, plan).front());
      }
    });
    return [this, files, pictures] {
      for (AtomicFile &file : *files) {
        file.commit();
        written.push_back(file.target());
      }
      append(pictures);
    };
  }
};

Delivery::Delivery(const Destination &destination, const OutputSettings &settings, const Clip &clip,
                   const Source *original)
{
  if (settings.quality < 1 || settings.quality > 100) {
    throw UsageError("{}: a quality of {} is not from 1 to 100", destination.output, settings.quality);
  }
  view_table(settings.color.view);
  state_ = std::make_unique<State>(destination, settings, clip);
  if (state_->plan.is_movie()) {
    state_->open_movies(destination.output, original);
  }
}

Delivery::~Delivery() = default;

std::vector<Path> Delivery::files(int frame) const
{
  const OutputPlan &plan = state_->plan;
  std::vector<Path> paths(plan.targets.size());
  std::ranges::transform(plan.targets, paths.begin(), [&](const OutputPlan::Target &target) {
    return target.path(plan.is_movie() ? state_->clip.frames.front() : frame);
  });
  return paths;
}

void Delivery::write(int frame, Frame picture)
{
  write(frame, [picture = std::move(picture)]() mutable { return std::move(picture); });
}

void Delivery::write(int frame, std::function<Frame()> make)
{
  State &s = *state_;
  if (s.plan.is_movie() &&
      (s.frames_taken == s.clip.frames.size() || s.clip.frames[s.frames_taken] != frame)) {
    throw Error("{}: frame {} comes out of order", files(frame).front(), frame);
  }
  s.frames_taken++;
  s.queue.add([&s, frame, make = std::move(make)]() -> std::function<void()> {
    if (const std::vector<VideoFrame> pictures = s.pass_on(frame); !pictures.empty()) {
      return [&s, pictures] { s.append(pictures); };
    }
    return s.encode_frame(frame, s.prepare(make()));
  });
}

std::vector<Path> Delivery::finish()
{
  State &s = *state_;
  s.queue.wait();
  if (!s.plan.is_movie()) {
    return s.written;
  }
  if (s.frames_taken != s.clip.frames.size()) {
    throw Error("{}: only {} of its {} frames were made", files(0).front(), s.frames_taken,
                s.clip.frames.size());
  }
  std::ranges::for_each(s.movies, &MovieWriter::finish);
  std::ranges::for_each(s.movies, &MovieWriter::commit);
  return files(0);
}

} // namespace horopter::image
