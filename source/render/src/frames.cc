#include "render/frames.hh"

#include "base/log.hh"
#include "base/text.hh"
#include "image/pattern.hh"
#include "render/renderer.hh"

#include <charconv>

namespace horopter::render {

namespace {

/// Takes `sign` and a number off the front of `text`.
std::optional<int> take_number(std::string_view &text, std::string_view sign = {})
{
  int number = 0;
  const auto [end, error] =
      std::from_chars(text.data() + std::min(sign.size(), text.size()), text.data() + text.size(), number);
  if (!text.starts_with(sign) || error != std::errc()) {
    return std::nullopt;
  }
  text.remove_prefix(end - text.data());
  return number;
}

} // namespace

std::vector<int> parse_frames(std::string_view text)
{
  std::set<int> frames;
  for (const auto piece : std::views::split(text, ',')) {
    std::string_view rest = trim(std::string_view(piece));
    const std::optional<int> first = take_number(rest);
    const int last = take_number(rest, "-").value_or(first.value_or(0));
    const int step = take_number(rest, ":").value_or(1);
    if (!first || !rest.empty() || last < *first || step < 1) {
      frames.clear();
      break;
    }
    if (*first < -dna::largest_frame || last > dna::largest_frame) {
      throw UsageError("frames lie between -{0} and {0}", dna::largest_frame);
    }
    for (int64_t frame = *first; frame <= last; frame += step) {
      frames.insert(frames.end(), int(frame));
    }
  }
  if (frames.empty()) {
    throw UsageError("'{}' is not a range of frames: write 7, 1-48, 1-48:2 or 1,5,10-12", text);
  }
  return {frames.begin(), frames.end()};
}

Path output_of(const Request &request, const Path &own)
{
  if (request.output.empty() && own.empty()) {
    throw UsageError(
        "there is no output: give -o, as in -o film.mp4 or -o out/%V/shot.####.exr, or set render.output");
  }
  return request.output.empty() ? own : request.output;
}

void require_preview_output(const Request &request)
{
  if (request.output.empty()) {
    throw UsageError("a preview needs an output of its own: give -o, as in -o previz.mp4");
  }
}

image::Destination destination_of(const dna::Shot &shot, const Request &request)
{
  image::Destination destination{.output = output_of(request, shot.render.output),
                                 .may_replace = request.may_replace};
  if (request.output.empty() || request.keeps_output_right) {
    destination.output_right = shot.render.output_right;
  }
  if (shot.camera() != nullptr) {
    destination.warp_mesh = shot.camera()->camera.warp_mesh;
  }
  return destination;
}

std::vector<int> frames_of(const dna::Scene &scene)
{
  return {std::from_range,
          std::views::iota(scene.frame_start, std::max(scene.frame_start, scene.frame_end) + 1)};
}

std::vector<int> frames_for(const Path &output, int first, int last)
{
  if (first < last && !image::is_movie(output) && !image::Pattern(output).has_frame()) {
    inform("Making frame {0} only. For frames {0} to {1}, put #### in the output's name.", first, last);
    return {first};
  }
  return {std::from_range, std::views::iota(first, last + 1)};
}

image::Clip clip_of(const dna::Shot &shot, const Request &request)
{
  shot.require_scenes();
  const dna::Scene &scene = shot.scene;
  image::Clip clip{.format = format_of(shot),
                   .eyes = eyes_of(shot),
                   .frames = request.frames,
                   .frame_rate = scene.fps,
                   .name = "the shot"};
  if (clip.frames.empty()) {
    if (scene.frame_end < scene.frame_start) {
      throw UsageError("the shot has no frames: it starts at {} and ends at {}", scene.frame_start,
                       scene.frame_end);
    }
    clip.frames = frames_for(destination_of(shot, request).output, scene.frame_start, scene.frame_end);
  }
  if (!shot.world.image.empty()) {
    clip.inputs.push_back(shot.world.image);
  }
  for (const auto &[name, source] : shot.sources) {
    clip.inputs.append_range(source.files);
  }
  return clip;
}

std::vector<Path> write_frames(const Target &target, const MakeFrame &make, const Progress &progress)
{
  const image::Clip &clip = target.clip;
  if (clip.frames.empty()) {
    return {};
  }
  image::Delivery delivery(target.destination, target.settings, clip);
  const int count = int(clip.frames.size());
  for (int i = 0; i < count; i++) {
    progress.check();
    progress.set_status(count == 1 ? fmt::format("Frame {}", clip.frames[i])
                                   : fmt::format("Frame {} ({} of {})", clip.frames[i], i + 1, count));
    delivery.write(clip.frames[i], make(clip.frames[i], progress.step(i, count)));
    progress.step(i, count).set(1.0);
  }
  return delivery.finish();
}

} // namespace horopter::render
