#include "render/resume.hh"

#include "base/log.hh"
#include "base/signature.hh"
#include "render/compositing.hh"
#include "rna/access.hh"

namespace horopter::render {

std::string stamp_of(std::string settings, const rna::Animation &animation, const std::vector<Path> &inputs)
{
  std::string text = std::move(settings);
  for (const auto &[path, curve] : animation.curves()) {
    text += path;
    for (const rna::Key &key : *curve) {
      text += fmt::format(" {} {} {}", key.frame, rna::to_text(key.value), int(key.interpolation));
    }
  }
  return digest(text + files_signature(inputs));
}

void stamp_targets(const dna::Shot &shot, const Request &request, std::vector<Target> &targets)
{
  dna::Shot counted = shot;
  counted.render.output = counted.render.output_right = Path();
  counted.scene.frame_start = counted.scene.frame_end = 0;
  const image::Destination &destination = targets.front().destination;
  std::vector<Path> inputs = targets.front().clip.inputs;
  inputs.push_back(destination.warp_mesh);
  for (const auto &[name, source] : shot.sources) {
    inputs.push_back(source.path);
  }
  const std::string stamp = stamp_of(std::to_string(rna::hash(rna::ref(counted))), shot.animation, inputs);
  for (Target &target : targets) {
    target.clip.stamp = stamp;
  }
  if (request.resume) {
    skip_finished(targets);
  }
}

void skip_finished(std::vector<Target> &targets)
{
  if (std::ranges::any_of(targets,
                          [](const Target &target) { return image::is_movie(target.destination.output); })) {
    inform("A movie cannot be resumed, so all of it is made.");
    return;
  }
  std::set<int> all, unfinished;
  for (const Target &target : targets) {
    for (const auto &[frame, files] : files_of(target)) {
      all.insert(frame);
      if (!image::have_stamp(files, target.clip.stamp, frame)) {
        unfinished.insert(frame);
      }
    }
  }
  inform("{} of {} frames are finished already.", all.size() - unfinished.size(), all.size());
  for (Target &target : targets) {
    std::erase_if(target.clip.frames, [&](int frame) { return !unfinished.contains(frame); });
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

std::map<int, std::vector<Path>> files_of(const Target &target)
{
  const image::Delivery delivery(target.destination, target.settings, target.clip);
  std::map<int, std::vector<Path>> files;
  for (const int frame : target.clip.frames) {
    files[frame] = delivery.files(frame);
  }
  return files;
}

} // namespace horopter::render
