#include "operators/edit.hh"

#include "base/log.hh"
#include "base/signature.hh"
#include "gpu/context.hh"
#include "render/edit_player.hh"
#include "render/resume.hh"
#include "rna/access.hh"

#include <fmt/ranges.h>

#include "edit_range.hh"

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
                         const Progress &progress)
{
  const Path output = render::output_of(request, edit.render.output);
  const int last = last_frame_to_make(edit, request.frames);
  image::Clip clip{.format = {.size = edit.render.resolution},
                   .eyes = image::Eyes::Both,
                   .frames = request.frames.empty() ? render::frames_for(output, 1, last) : request.frames,
                   .frame_rate = edit.scene.fps,
                   .name = "the edit"};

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
  std::set<uint64_t> counted;
  for (const auto &[name, strip] : edit.strips) {
    const std::shared_ptr<const render::Footage> footage = media.known(strip).footage;
    clip.inputs.insert(clip.inputs.end(), {strip.path, strip.right_path});
    if (footage && counted.insert(footage->id).second) {
      clip.inputs.append_range(footage->inputs);
    }
  }
  std::erase(clip.inputs, Path());
  return {{.output = output, .may_replace = request.may_replace}, edit.output, clip};
}

/// Changes with all that a strip's pictures are made of.
std::string signature_of(const dna::Strip &strip, const render::Footage &footage, EditPlayer::Quality quality)
{
  if (!footage.shot) {
    return files_signature(footage.inputs);
  }
  dna::Shot shot = footage.shot_for(strip);
  if (footage.is_scene && quality != EditPlayer::Quality::Final) {
    shot.compositor = {};
  }
  return render::targets_of(shot, {"####.exr", {footage.first}}).front().clip.stamp;
}

/// Stills come in runs that show the same strips, and are stamped with those alone. So a frame's stamp does
/// not depend on which others are made, and no other footage need be opened.
std::vector<render::Target> stamped_runs(const dna::Edit &edit, render::Media &media, render::Target whole,
                                         EditPlayer::Quality quality)
{
  if (image::is_movie(whole.destination.output)) {
    return {whole};
  }
  // Finds out now whether all can be written.
  render::files_of(whole);
  dna::Edit counted = edit;
  counted.render.output.clear();
  const std::string settings =
      render::stamp_of(fmt::format("{} {}", int(quality), rna::hash(rna::ref(counted))), edit.animation, {});
  const std::vector<int> frames = std::exchange(whole.clip.frames, {});
  whole.clip.inputs.clear();

  const auto show_the_same = [&](int one, int other) {
    const kernel::Showing a = kernel::showing_at(edit, one), b = kernel::showing_at(edit, other);
    return a.strip == b.strip && a.outgoing == b.outgoing;
  };
  std::vector<render::Target> runs;
  for (const auto run : std::views::chunk_by(frames, show_the_same)) {
    std::string made_of = settings;
    for (const auto &[name, used] : uses_of(edit, {run.front()})) {
      made_of += signature_of(edit.strips.at(name), *media.footage(edit.strips.at(name)), quality);
    }
    render::Target &target = runs.emplace_back(whole);
    target.clip.frames.assign_range(run);
    target.clip.stamp = render::stamp_of(made_of, {}, {});
  }
  return runs;
}

std::vector<Path> write_edit(const dna::Edit &edit, const MediaPointer &media, const render::Request &request,
                             EditPlayer::Quality quality, const Progress &progress)
{
  std::vector<render::Target> runs =
      stamped_runs(edit, *media, target_of(edit, *media, request, progress.part(0.0, 0.0)), quality);
  if (request.resume) {
    render::skip_finished(runs);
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
  int count = 0;
  for (const render::Target &run : runs) {
    count += int(run.clip.frames.size());
  }
  int made = 0;
  int reused = 0;
  const auto make = [&](int frame, const Progress &) {
    progress.set_status(fmt::format("Frame {} ({} of {})", frame, made + 1, count));
    image::Frame picture = player.picture(edit, frame, progress.step(made, count));
    progress.step(made++, count).set(1.0);
    reused += player.used_render() ? 1 : 0;
    return picture;
  };
  std::vector<Path> files;
  for (const render::Target &run : runs) {
    files.append_range(render::write_frames(run, make, progress.part(0.0, 0.0)));
  }
  if (reused > 0) {
    inform("Finished renders were used on {} of {} frames.", reused, count);
  }
  return files;
}

} // namespace

std::vector<Path> preview_edit(const dna::Edit &edit, const MediaPointer &media,
                               const render::Request &request, const Progress &progress)
{
  render::require_preview_output(request);
  return write_edit(edit, media, request, EditPlayer::Quality::Viewport, progress);
}

std::vector<Path> render_edit(const dna::Edit &edit, const MediaPointer &media,
                              const render::Request &request, const Progress &progress)
{
  return write_edit(edit, media, request, EditPlayer::Quality::Final, progress);
}

} // namespace horopter::operators
