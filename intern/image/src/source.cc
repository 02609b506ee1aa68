#include "image/source.hh"

#include "base/parallel.hh"
#include "file_type.hh"
#include "image/color.hh"
#include "layout.hh"
#include "movie/movie.hh"
#include "still/still.hh"
#include "tracks.hh"

#include <numeric>

namespace horopter::image {
namespace fs = std::filesystem;
namespace {

constexpr int most_frames = 10'000'000;

/// How to get the eyes out of an upright file, and the true aspect of its pixels. Auto leaves it as it is.
struct Unpacking {
  DisplaySettings layout;
  float pixel_aspect;
};

Unpacking choose_unpacking(const Header &header, DisplayMode asked, const Path &path)
{
  Unpacking result{header.layout, header.format.pixel_aspect};
  DisplayMode &mode = result.layout.mode;
  const FileType *type = find_file_type(path);
  if (asked != DisplayMode::Auto) {
    if (header.eyes == Eyes::Both) {
      throw Error("{}: holds two separate views, so it is not {}", path, name(asked));
    }
    result.layout = {asked};
  }
  else if (!header.doubt.empty()) {
    throw Error("{}: {}; name the layout with --from", path, header.doubt);
  }
  else if (mode == DisplayMode::Auto && header.eyes == Eyes::Mono && type &&
           type->holds == FileType::Holds::Packed) {
    mode = DisplayMode::CrossEyed;
  }
  else if (!keeps_both_eyes(mode)) {
    mode = DisplayMode::Auto;
  }

  // A squeezed file's pixel aspect may describe the eye, the whole frame, or nothing.
  const float squeeze = squeeze_of(mode);
  const auto is_near = [&](float aspect) { return std::abs(result.pixel_aspect / aspect - 1.0f) < 0.1f; };
  if (squeeze != 1.0f && is_near(1.0f / squeeze)) {
    mode = squeeze > 1.0f ? DisplayMode::SideBySide : DisplayMode::TopBottom;
    result.pixel_aspect *= squeeze;
  }
  else if (!is_near(squeeze)) {
    result.pixel_aspect *= squeeze;
  }
  return result;
}

} // namespace

struct Source::State {
  SourceSettings settings;
  std::vector<Track> tracks;
  Clip clip;
  std::string layout;
  std::string encoding;

  /// Returns the size of an eye.
  int2 describe(Track &track, size_t index)
  {
    const Header header = upright(track.open());
    const Path path = track.first_path();
    const Unpacking unpacking = choose_unpacking(header, settings.layout, path);
    const DisplayMode mode = unpacking.layout.mode;
    Format format = header.format;
    format.pixel_aspect = unpacking.pixel_aspect;
    if (mode != DisplayMode::Auto) {
      format = unpacked_format(format, mode, path);
    }
    const Eyes eyes = mode == DisplayMode::Auto ? header.eyes : Eyes::Both;
    if (tracks.size() == 2 && eyes != Eyes::Mono && eyes != (index == 0 ? Eyes::Left : Eyes::Right)) {
      throw Error("{}: holds {}, but is given as the {} eye", path,
                  eyes == Eyes::Both ? "both eyes"
                  : index == 0       ? "the right eye"
                                     : "the left eye",
                  name(both_eyes[index]));
    }
    if (index == 0) {
      clip.format = format;
      clip.eyes = tracks.size() == 2 ? Eyes::Both : eyes;
      const double rate = track.movie ? track.movie->frame_rate() : header.origin.frame_rate;
      clip.is_rate_assumed = !track.movie && !is_frame_rate(rate);
      clip.frame_rate = clip.is_rate_assumed ? clip.frame_rate : rate;
      encoding = header.encoding;
      layout = name_layout(unpacking.layout);
    }
    clip.bit_depth = std::max(clip.bit_depth, header.bit_depth);
    return format.size;
  }

  std::string name_layout(const DisplaySettings &packing) const
  {
    if (packing.mode == DisplayMode::Auto) {
      constexpr std::array names{"mono", "left", "right", "multi-view"};
      return tracks.size() == 2 ? "two files" : names[int(clip.eyes)];
    }
    if (packing.swap_eyes && packing.mode == DisplayMode::SideBySide) {
      return name(DisplayMode::CrossEyed);
    }
    return fmt::format("{}{}", name(packing.mode), packing.swap_eyes ? ", right eye first" : "");
  }

  void match_eyes(const std::array<int2, 2> &sizes) const
  {
    const Track &left = tracks[0];
    const Track &right = tracks[1];
    if (sizes[0] != sizes[1]) {
      throw Error("the eyes differ in size: {} is {}x{} and {} is {}x{}", left.name, sizes[0].x, sizes[0].y,
                  right.name, sizes[1].x, sizes[1].y);
    }
    // Frames that only one of two sequences has are reported by name, if they are asked for.
    const auto length = [](const Track &track) { return std::max<size_t>(track.frames.size(), 1); };
    if (length(left) != length(right) && !(left.pattern.has_frame() && right.pattern.has_frame())) {
      throw Error("the eyes differ in length: {} has {} frames and {} has {}", left.name, length(left),
                  right.name, length(right));
    }
    if (left.movie && right.movie &&
        std::abs(left.movie->frame_rate() / right.movie->frame_rate() - 1.0) > 0.0005) {
      throw Error("the eyes differ in frame rate: {} has {:.3f} and {} has {:.3f}", left.name,
                  left.movie->frame_rate(), right.name, right.movie->frame_rate());
    }
  }

  void list_frames()
  {
    int64_t first = std::numeric_limits<int>::max();
    int64_t last = std::numeric_limits<int>::min();
    for (const Track &track : tracks) {
      if (!track.frames.empty()) {
        first = std::min<int64_t>(first, track.frames.front());
        last = std::max<int64_t>(last, track.frames.back());
      }
      for (const int frame : track.pattern.has_frame() ? track.frames : std::vector{1}) {
        clip.inputs.push_back(track.path(frame));
      }
      if (track.movie) {
        clip.sound = clip.sound.empty() && track.movie->has_sound() ? track.path(1) : clip.sound;
      }
    }
    if (last - first >= most_frames) {
      throw Error("{}: its frames run from {} to {}, and the limit is {}", clip.name, first, last,
                  most_frames);
    }
    if (first <= last) {
      clip.frames.resize(last - first + 1);
      std::ranges::iota(clip.frames, int(first));
    }
  }

  void require(int frame) const
  {
    for (const Track &track : tracks) {
      if (track.movie && !std::ranges::binary_search(track.frames, frame)) {
        throw Error("{}: has frames 1 to {}, and no frame {}", track.name, track.frames.size(), frame);
      }
      if (std::error_code ignored; track.pattern.has_frame() && !fs::exists(track.path(frame), ignored)) {
        throw Error("{}: frame {} of the sequence is missing", track.path(frame), frame);
      }
    }
    if (std::error_code ignored;
        tracks.size() == 2 && fs::equivalent(tracks[0].path(frame), tracks[1].path(frame), ignored)) {
      throw Error("{}: the same file is given for both eyes", tracks[1].path(frame));
    }
  }

  Frame read(const Track &track, int frame) const
  {
    const Path path = track.path(frame);
    Header header;
    Frame picture;
    if (!track.movie && is_exr(path)) {
      Image image = read_exr(path, settings.passes);
      for (View &view : image.views()) {
        view.color = convert_color_space(view.color, settings.color_space, "");
      }
      header = {.format = image.format, .eyes = image.eyes()};
      picture = std::move(image);
    }
    else {
      const Stored stored = track.movie ? track.movie->read(frame - 1, settings.layout == DisplayMode::Auto
                                                                           ? track.movie->header().layout.mode
                                                                           : settings.layout)
                                        : read_still(path, Reading::Pixels);
      header = upright(stored.header);
      picture = to_frame(stored, settings.color_space, path);
    }
    const Unpacking unpacking = choose_unpacking(header, settings.layout, path);
    std::visit(
        [&](auto &views) {
          views.format.pixel_aspect = unpacking.pixel_aspect;
          if (unpacking.layout.mode != DisplayMode::Auto) {
            views = unpack(views, unpacking.layout);
          }
          if (views.size() != clip.format.size) {
            throw Error("{}: is {}x{}, but the first frame is {}x{}", path, views.size().x, views.size().y,
                        clip.format.size.x, clip.format.size.y);
          }
          if (tracks.size() == 1 && views.eyes() != clip.eyes) {
            throw Error("{}: does not hold the same eyes as the first frame", path);
          }
        },
        picture);
    return picture;
  }
};

Source::Source(const std::vector<Path> &inputs, const SourceSettings &settings)
    : state_(std::make_unique<State>(
          settings, find_tracks(inputs, settings.find_partner && settings.layout == DisplayMode::Auto)))
{
  State &s = *state_;
  if (s.tracks.size() == 2 && settings.layout != DisplayMode::Auto) {
    throw UsageError("{}: each eye has a file of its own, so neither is {}", inputs.front(),
                     name(settings.layout));
  }
  s.clip.name = inputs.front();
  std::array<int2, 2> sizes;
  for (size_t index = 0; index < s.tracks.size(); index++) {
    sizes[index] = s.describe(s.tracks[index], index);
  }
  if (s.tracks.size() == 2) {
    s.match_eyes(sizes);
  }
  if (settings.swap_eyes && s.clip.eyes != Eyes::Both) {
    throw Error("{}: has no two eyes to swap", s.clip.name);
  }
  s.list_frames();
  if (!s.tracks.front().pattern.has_frame()) {
    s.require(s.clip.frames.front());
  }
}

Source::Source(Source &&) noexcept = default;
Source &Source::operator=(Source &&) noexcept = default;
Source::~Source() = default;

const Clip &Source::clip() const
{
  return state_->clip;
}

bool Source::is_still() const
{
  return std::ranges::all_of(state_->tracks, &Track::is_still);
}

bool Source::has_frame(int frame) const
{
  return std::ranges::all_of(state_->tracks, [&](const Track &track) {
    return track.is_still() || std::ranges::binary_search(track.frames, frame);
  });
}

void Source::require_frames(std::span<const int> frames) const
{
  for (const int frame : frames) {
    state_->require(frame);
  }
}

std::vector<Path> Source::files(int frame) const
{
  std::vector<Path> paths(state_->tracks.size());
  std::ranges::transform(state_->tracks, paths.begin(),
                         [&](const Track &track) { return track.path(frame); });
  return paths;
}

Image Source::image(int frame) const
{
  return to_image(this->frame(frame));
}

Frame Source::frame(int frame) const
{
  const State &s = *state_;
  s.require(frame);
  std::array<Frame, 2> read;
  parallel_for(int(s.tracks.size()), [&](int index) { read[index] = s.read(s.tracks[index], frame); });
  Frame picture = read[0];
  if (s.tracks.size() == 2) {
    const auto *left = std::get_if<DisplayImage>(&read[0]);
    const auto *right = std::get_if<DisplayImage>(&read[1]);
    picture = left && right ? Frame(join(*left, *right)) : Frame(join(to_image(read[0]), to_image(read[1])));
  }
  return s.settings.swap_eyes ? swap_eyes(picture) : picture;
}

std::optional<Video> Source::video(int frame) const
{
  const State &s = *state_;
  s.require(frame);
  const Format &format = s.clip.format;
  std::vector<VideoFrame> views;
  for (const Track &track : s.tracks) {
    if (!track.movie || track.movie->header().orientation != 1 || !s.settings.color_space.empty()) {
      return std::nullopt;
    }
    const DisplaySettings layout =
        choose_unpacking(track.movie->header(), s.settings.layout, track.name).layout;
    const DisplayRecipe recipe = display_recipe(layout, format.size);
    std::vector cells{format.window()};
    if (layout.mode != DisplayMode::Auto) {
      if (!only_moves(recipe, format.size)) {
        return std::nullopt;
      }
      cells = {recipe.parts.left.cell, recipe.parts.right.cell};
    }
    for (const VideoFrame &whole : track.movie->decode(frame - 1)) {
      for (const Rect &cell : cells) {
        views.push_back(crop(*whole, cell));
      }
    }
  }
  if (std::ranges::contains(views, nullptr)) {
    return std::nullopt;
  }
  if (s.settings.swap_eyes) {
    std::ranges::reverse(views);
  }
  return views.size() == 2 ? Video{{format, PerEye<VideoFrame>{views[0], views[1]}}}
                           : Video{{format, views[0]}};
}

const std::string &Source::layout() const
{
  return state_->layout;
}

const std::string &Source::encoding() const
{
  return state_->encoding;
}

} // namespace horopter::image
