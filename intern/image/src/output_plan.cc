#include "output_plan.hh"

#include "pair_names.hh"
#include "still/still.hh"

#include <fmt/ranges.h>

#include <set>
#include <sys/stat.h>

namespace horopter::image {
namespace {

using Kind = FileType::Kind;
using Holds = FileType::Holds;

const FileType &writable_type(const Path &output)
{
  const FileType *type = find_file_type(output);
  if (!type || !type->is_writable()) {
    throw UsageError("{}: cannot write this type of file; the extension must be one of {}", output,
                     writable_extensions());
  }
  return *type;
}

int choose_bit_depth(const FileType &type, const OutputSettings &settings, const Clip &clip,
                     const Path &output)
{
  const bool is_movie = type.kind == Kind::Movie;
  const std::vector<int> depths = !is_movie                         ? type.bit_depths
                                  : settings.codec == Codec::ProRes ? std::vector{10}
                                                                    : std::vector{8, 10};
  if (settings.bit_depth != 0) {
    if (!std::ranges::contains(depths, settings.bit_depth)) {
      throw UsageError("{}: cannot have {} bits in a sample, only {}", output, settings.bit_depth,
                       fmt::join(depths, " or "));
    }
    return settings.bit_depth;
  }
  if (type.kind == Kind::Exr) {
    return clip.bit_depth == 32 ? 32 : 16;
  }
  // The input's own depth is kept, except that H.264 plays everywhere only with 8 bits.
  if (clip.bit_depth == 0 || clip.bit_depth > 16 || (is_movie && settings.codec == Codec::H264)) {
    return depths.front();
  }
  const int wanted = std::min(clip.bit_depth, std::ranges::max(depths));
  return std::ranges::min(depths, {}, [&](int depth) { return depth < wanted ? 99 : depth; });
}

void require_eye(Eye eye, const Clip &clip)
{
  if (clip.eyes != Eyes::Both && clip.eyes != (eye == Eye::Left ? Eyes::Left : Eyes::Right)) {
    fail_for_lack_of(eye, clip.eyes, clip.name);
  }
}

/// The same for every name of a file; nothing if there is no such file.
std::optional<std::pair<dev_t, ino_t>> identity(const Path &path)
{
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(std::pair(status.st_dev, status.st_ino))
                                          : std::nullopt;
}

void check_files(const OutputPlan &plan, const Destination &destination, const Clip &clip)
{
  std::set inputs{identity(destination.warp_mesh), identity(clip.sound)};
  for (const Path &input : clip.inputs) {
    inputs.insert(identity(input));
  }
  inputs.erase(std::nullopt);

  std::set<Path> outputs;
  std::vector<Path> probes;
  std::set<Path> folders;
  std::vector<Path> existing;
  for (const int frame : std::span(clip.frames).first(plan.is_movie() ? 1 : clip.frames.size())) {
    for (const OutputPlan::Target &target : plan.targets) {
      const Path path = target.path(frame);
      const auto file = identity(path);
      if (inputs.contains(file)) {
        throw Error("{}: is an input, and will not be overwritten", path);
      }
      if (file && !destination.may_replace) {
        existing.push_back(path);
      }
      if (!outputs.insert(std::filesystem::absolute(path).lexically_normal()).second) {
        throw UsageError("{}: two pictures would be written to this one file", path);
      }
      if (std::error_code ignored;
          folders.insert(path.parent_path()).second || std::filesystem::is_directory(path, ignored)) {
        probes.push_back(path);
      }
    }
  }
  std::ranges::for_each(probes, require_writable);
  if (!existing.empty()) {
    throw WouldReplace(existing);
  }
}

/// A stereo extension is a promise, which readers act on unless the file says otherwise.
void check_promise(const FileType &type, DisplayMode layout, int eye_width, const Path &output)
{
  const bool is_kept =
      type.holds == Holds::TwoViews
          ? layout == DisplayMode::Auto
          : layout == DisplayMode::CrossEyed ||
                (type.kind == Kind::Jpeg ? jpeg_records(layout) : png_records(layout, eye_width));
  if (!is_kept) {
    throw UsageError("{}: a {} file cannot say that it holds {}; write a {} file", output, type.extension,
                     name(layout), type.kind == Kind::Jpeg ? ".jpg" : ".png");
  }
}

} // namespace

Path OutputPlan::Target::path(int frame) const
{
  return has_suffix ? with_eye_suffix(pattern.path(frame), *eye) : pattern.path(frame, eye);
}

OutputPlan::OutputPlan(const Destination &destination, const OutputSettings &settings, const Clip &clip,
                       const Format &eye)
    : type(&writable_type(destination.output)),
      layout(settings.display.mode),
      bit_depth(choose_bit_depth(*type, settings, clip, destination.output))
{
  const Path &output = destination.output;
  const bool has_right = !destination.output_right.empty();
  const PerEye<Pattern> patterns{Pattern(output), Pattern(has_right ? destination.output_right : output)};
  const bool is_per_eye = has_right || patterns.left.has_eye();
  if (has_right && writable_type(destination.output_right).extension != type->extension) {
    throw UsageError("{}: must be the same type of file as {}", destination.output_right, output);
  }
  if (is_per_eye && type->holds != Holds::Anything) {
    throw UsageError("{}: a {} file holds both eyes, so they cannot have a name each", output,
                     type->extension);
  }

  // Which eyes are wanted, and whether in one picture.
  std::optional<Eye> only;
  if (layout == DisplayMode::Left || layout == DisplayMode::Right) {
    only = layout == DisplayMode::Left ? Eye::Left : Eye::Right;
    require_eye(*only, clip);
  }
  else if (layout != DisplayMode::Auto || type->holds != Holds::Anything) {
    if (is_per_eye) {
      throw UsageError("{}: gives each eye a file of its own, but {} puts both in one", output, name(layout));
    }
    std::ranges::for_each(both_eyes, [&](Eye each) { require_eye(each, clip); });
  }
  else if (clip.eyes == Eyes::Left || clip.eyes == Eyes::Right) {
    only = clip.eyes == Eyes::Left ? Eye::Left : Eye::Right;
  }
  if (layout == DisplayMode::Auto && type->holds == Holds::Packed) {
    layout = DisplayMode::CrossEyed;
  }
  if (type->holds != Holds::Anything) {
    check_promise(*type, layout, eye.size.x, output);
  }

  const bool holds_views = type->kind == Kind::Exr || type->holds == Holds::TwoViews;
  if (only) {
    layout = DisplayMode::Auto;
    targets.push_back({patterns[*only], only});
  }
  else if (clip.eyes == Eyes::Mono || layout != DisplayMode::Auto || (holds_views && !is_per_eye)) {
    targets.push_back({patterns.left});
  }
  else if (is_movie() && !is_per_eye) {
    layout = DisplayMode::SideBySide;
    targets.push_back({patterns.left});
  }
  else {
    for (const Eye each : both_eyes) {
      targets.push_back({patterns[each], each, !is_per_eye});
    }
  }

  if (clip.frames.empty()) {
    throw UsageError("{}: there are no frames to write", output);
  }
  if (!is_movie() && clip.frames.size() > 1 &&
      !std::ranges::all_of(targets, &Pattern::has_frame, &Target::pattern)) {
    throw UsageError("{}: {} frames cannot go into one still; put #### in its name, or write a movie",
                     targets.front().pattern.has_frame() ? destination.output_right : output,
                     clip.frames.size());
  }
  require_sane_size(layout == DisplayMode::Auto ? eye.size : display_recipe({layout}, eye.size).size, output);
  check_files(*this, destination, clip);
}

} // namespace horopter::image
