#include "render/resume.hh"

#include "base/log.hh"
#include "image/pattern.hh"
#include "render/compositing.hh"
#include "rna/access.hh"

namespace horopter::render {

namespace {

/// Settings, keyframes, and the size and date of each input. Which frames are made, and where to, do not
/// count.
std::string stamp_of(dna::Shot shot, const Target &target)
{
  shot.render.output = shot.render.output_right = Path();
  shot.scene.frame_start = shot.scene.frame_end = 0;
  std::string text = fmt::format("{} {}", rna::hash(rna::ref(shot)),
                                 target.destination.output < target.destination.output_right);
  for (const auto &[path, curve] : shot.animation.curves()) {
    text += path;
    for (const rna::Key &key : *curve) {
      text += fmt::format(" {} {} {}", key.frame, rna::to_text(key.value), int(key.interpolation));
    }
  }
  std::set<Path> inputs(std::from_range, target.clip.inputs);
  inputs.insert(target.destination.warp_mesh);
  for (const auto &[name, source] : shot.sources) {
    inputs.insert(source.path);
  }
  for (const Path &input : inputs) {
    std::error_code missing;
    text += fmt::format(" {} {}", std::filesystem::file_size(input, missing),
                        std::filesystem::last_write_time(input, missing).time_since_epoch().count());
  }
  if (!image::Pattern(target.destination.output).has_frame() && !target.clip.frames.empty()) {
    text += fmt::format(" frame {}", target.clip.frames.front());
  }
  return fmt::format("{:016x}", std::hash<std::string>()(text));
}

} // namespace

void stamp_targets(const dna::Shot &shot, const Request &request, std::vector<Target> &targets)
{
  const std::string stamp = stamp_of(shot, targets.front());
  for (Target &target : targets) {
    target.clip.stamp = stamp;
  }
  if (!request.resume) {
    return;
  }
  if (std::ranges::any_of(targets,
                          [](const Target &target) { return image::is_movie(target.destination.output); })) {
    inform("A movie cannot be resumed, so all of it is made.");
    return;
  }
  std::vector<int> unfinished;
  for (const auto &[frame, files] : files_of(targets)) {
    if (!all_have_stamp(files, stamp)) {
      unfinished.push_back(frame);
    }
  }
  const size_t count = targets.front().clip.frames.size();
  inform("{} of {} frames are finished already.", count - unfinished.size(), count);
  for (Target &target : targets) {
    target.clip.frames = unfinished;
  }
}

std::vector<Target> targets_of(const dna::Shot &shot, const Request &request)
{
  if (has_graph(shot)) {
    return composite_targets(shot, request);
  }
  std::vector<Target> targets{{destination_of(shot, request), shot.output, clip_of(shot, request)}};
  stamp_targets(shot, request, targets);
  return targets;
}

std::map<int, std::vector<Path>> files_of(const std::vector<Target> &targets)
{
  std::map<int, std::vector<Path>> files;
  for (const Target &target : targets) {
    const image::Delivery delivery(target.destination, target.settings, target.clip);
    for (const int frame : target.clip.frames) {
      files[frame].append_range(delivery.files(frame));
    }
  }
  return files;
}

bool all_have_stamp(const std::vector<Path> &files, const std::string &stamp)
{
  return std::ranges::all_of(files, [&](const Path &file) { return image::read_stamp(file) == stamp; });
}

} // namespace horopter::render
