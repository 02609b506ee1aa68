#include "operators/edit.hh"

#include "base/log.hh"
#include "gpu/context.hh"
#include "render/edit_player.hh"
#include "render/resume.hh"
#include "rna/access.hh"

#include <fmt/ranges.h>

namespace horopter::operators {

namespace {

using render::EditPlayer;

/// The frames of the edit on which each strip shows, alone or under a transition.
std::map<std::string, std::vector<int>> uses_of(const dna::Edit &edit, const std::vector<int> &frames)
{
  std::map<std::string, std::vector<int>> uses;
  for (const int frame : frames) {
    const kernel::Showing showing = kernel::showing_at(edit, frame);
    for (const std::string &strip : {showing.strip, showing.outgoing}) {
      if (!strip.empty() && !edit.strips.at(strip).path.empty()) {
        uses[strip].push_back(frame);
      }
    }
  }
  return uses;
}

void require_frames(const dna::Edit &edit, const std::string &name, const render::Footage &footage,
                    const std::vector<int> &frames)
{
  const dna::Strip &strip = edit.strips.at(name);
  std::vector<int> needed;
  int held = 0;
  for (const int frame : frames) {
    needed.push_back(footage.frame_for(strip, frame));
    held += !footage.is_endless && needed.back() != strip.source_frame(frame) ? 1 : 0;
  }
  if (footage.pictures) {
    footage.pictures->require_frames(needed);
  }
  if (held > 0) {
    warn("'{}' ends before the transition out of it does, so its last picture holds for {} frames", name,
         held);
  }
  if (footage.fps && std::abs(*footage.fps / edit.scene.fps - 1.0f) > 0.002f) {
    warn("'{}' has {:g} frames a second, and plays at the edit's {:g}", name, *footage.fps, edit.scene.fps);
  }
}

/// Opens all that the frames need, so that whatever is missing is named at once.
render::Target target_of(const dna::Edit &edit, render::Media &media, const render::Request &request,
                         EditPlayer::Quality quality, const Progress &progress)
{
  const Path output = request.output.empty() ? edit.render.output : request.output;
  if (output.empty()) {
    throw UsageError("there is no output: give -o, as in -o film.mp4, or set render.output");
  }
  const int last = kernel::last_frame(edit);
  if (last == 0) {
    throw Error("the edit has no strips");
  }
  image::Clip clip{.format = {.size = edit.render.resolution},
                   .eyes = image::Eyes::Both,
                   .frames = request.frames.empty() ? render::frames_for(output, 1, last) : request.frames,
                   .frame_rate = edit.scene.fps,
                   .name = "the edit"};
  if (clip.frames.front() < 1 || clip.frames.back() > last) {
    throw UsageError("the edit has frames 1 to {}", last);
  }

  std::vector<std::string> faults;
  bool has_sound = false;
  for (const auto &[name, frames] : uses_of(edit, clip.frames)) {
    try {
      progress.check();
      const std::shared_ptr<const render::Footage> footage = media.footage(edit.strips.at(name), progress);
      require_frames(edit, name, *footage, frames);
      has_sound = has_sound || footage->has_sound;
    }
    catch (const UsageError &) {
      throw;
    }
    catch (const Error &error) {
      faults.push_back(fmt::format("strip '{}': {}", name, error.what()));
    }
  }
  if (!faults.empty()) {
    throw Error("{}", fmt::join(faults, "\n"));
  }
  if (has_sound && image::is_movie(output)) {
    warn("{}: has no sound, because an edit is of pictures only", output);
  }

  // Strips outside these frames are inputs too, so that no job overwrites them.
  std::string made_of = fmt::format("{} {}", int(quality), rna::hash(rna::ref(edit)));
  std::set<uint64_t> counted;
  for (const auto &[name, strip] : edit.strips) {
    const std::shared_ptr<const render::Footage> footage = media.known(strip).footage;
    clip.inputs.insert(clip.inputs.end(), {strip.path, strip.right_path});
    if (footage && counted.insert(footage->id).second) {
      clip.inputs.append_range(footage->inputs);
      made_of += footage->shot ? fmt::format(" {}", rna::hash(rna::ref(*footage->shot))) : "";
    }
  }
  std::erase(clip.inputs, Path());
  render::Target target{{output}, edit.output, clip};
  target.clip.stamp = render::stamp_of(made_of, edit.animation, clip.inputs, target);
  return target;
}

std::vector<Path> write_edit(const dna::Edit &edit, const MediaPointer &media, const render::Request &request,
                             EditPlayer::Quality quality, const Progress &progress)
{
  std::vector<render::Target> targets{target_of(edit, *media, request, quality, progress.part(0.0, 0.0))};
  if (request.resume) {
    render::skip_finished(targets);
  }
  const auto is_scene = [&](const std::string &name) {
    const std::shared_ptr<const render::Footage> footage = media->known(edit.strips.at(name)).footage;
    return footage && footage->is_scene;
  };
  std::optional<gpu::HeadlessContext> context;
  if (quality == EditPlayer::Quality::Viewport && std::ranges::any_of(edit.strips.names(), is_scene)) {
    context.emplace();
  }
  EditPlayer player(media, quality);
  int reused = 0;
  const auto make = [&](int frame, const Progress &step) {
    image::Frame picture = player.picture(edit, frame, step);
    reused += player.used_render() ? 1 : 0;
    return picture;
  };
  std::vector<Path> files = render::write_frames(targets.front(), make, progress);
  if (reused > 0) {
    inform("Finished renders were used on {} of {} frames.", reused, targets.front().clip.frames.size());
  }
  return files;
}

} // namespace

std::vector<Path> preview_edit(const dna::Edit &edit, const MediaPointer &media,
                               const render::Request &request, const Progress &progress)
{
  return write_edit(edit, media, request, EditPlayer::Quality::Viewport, progress);
}

std::vector<Path> render_edit(const dna::Edit &edit, const MediaPointer &media,
                              const render::Request &request, const Progress &progress)
{
  return write_edit(edit, media, request, EditPlayer::Quality::Final, progress);
}

} // namespace horopter::operators
