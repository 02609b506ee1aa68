#include "operators/open.hh"

#include "base/files.hh"
#include "base/log.hh"
#include "io/shot_file.hh"
#include "kernel/objects.hh"
#include "operators/add.hh"
#include "operators/edit.hh"
#include "operators/solve.hh"

#include "defaults.hh"

namespace horopter::operators {

namespace {

using kernel::Assignment;

/// Scenes were read with the clip already, but a shot's own sources were not.
void choose_clip(dna::Shot &shot, const std::string &clip, const Progress &progress)
{
  const auto sources = shot.sources;
  bool is_found = false;
  for (const auto &[name, source] : sources) {
    if (std::ranges::contains(source.clips, clip)) {
      shot.sources.edit(name).clip = clip;
      is_found = true;
    }
  }
  if (!is_found) {
    throw Error("no scene has the clip '{}'; `horopter info` lists them", clip);
  }
  if (io::has_stale_sources(shot)) {
    shot = io::reload_sources(shot, progress);
  }
}

bool is_of_source(const Assignment &assignment)
{
  return assignment.path.starts_with("sources.");
}

/// With the scenes that have moved found where the assignments say, before anything is made to stand in.
io::ShotFile read_relinked(const Path &path, const std::vector<Assignment> &assignments,
                           const Progress &progress)
{
  io::ShotFile file = io::read_shot(path, progress);
  if (!file.shot.unlinked) {
    return file;
  }
  for (const Assignment &assignment : assignments) {
    if (is_of_source(assignment)) {
      kernel::assign(file.shot, assignment);
    }
  }
  return io::has_stale_sources(file.shot) ? io::read_again(file.shot, progress) : file;
}

io::ShotFile read_inputs(const ShotInputs &inputs, const std::vector<Assignment> &assignments,
                         const Progress &progress)
{
  std::vector<Path> files = inputs.files;
  if (std::ranges::stable_partition(files, io::is_shot).begin() - files.begin() > 1) {
    throw UsageError("{} and {} are both shots: give one shot, and any number of scenes", files[0], files[1]);
  }
  io::ShotFile file;
  for (size_t i = 0; i < files.size(); i++) {
    const Progress step = progress.step(int(i), int(files.size()));
    progress.set_status(fmt::format("Reading {}", files[i].filename()));
    if (is_edit_input(files[i])) {
      throw UsageError("{} is an edit, and a shot or a scene is needed here", files[i]);
    }
    if (io::is_shot(files[i])) {
      file = read_relinked(files[i], assignments, step);
    }
    else {
      file.given.merge(io::add_source(file.shot, io::read_scene(files[i], inputs.clip, step)));
    }
  }
  if (!inputs.clip.empty()) {
    choose_clip(file.shot, inputs.clip, progress);
  }
  return file;
}

bool is_camera_type(const Assignment &assignment)
{
  return assignment.path.ends_with("camera.type");
}

/// It is of the depths that the camera sees, so it waits until all else is settled.
bool is_parallax(const Assignment &assignment)
{
  return assignment.path.contains("camera.parallax.") && !assignment.path.ends_with("_distance");
}

/// What decides the meaning of other paths comes first. Otherwise the order stays, so the last one wins.
int rank(const Assignment &assignment)
{
  const std::string &path = assignment.path;
  return is_of_source(assignment)     ? 0
         : path == "scene.camera"     ? 1
         : path.starts_with("scene.") ? 2
         : path.ends_with(".type")    ? 3
                                      : 4;
}

/// Where only a distance is given, a panorama converges at it. Where neither it nor a mode is, it does not.
void settle_panoramas(dna::Shot &shot, const io::Given &given)
{
  for (int i = 0; i < shot.objects.size(); i++) {
    const std::string stereo = fmt::format("objects.{}.camera.stereo.", shot.objects.name(i));
    const bool typed = given.contains(fmt::format("objects.{}.camera.type", shot.objects.name(i)));
    if (typed && shot.objects[i].camera.is_panoramic() && !given.contains(stereo + "convergence_mode")) {
      kernel::set(shot, stereo + "convergence_mode",
                  std::string(given.contains(stereo + "convergence_distance") ? "offaxis" : "parallel"));
    }
  }
}

/// Naming a rig for an object and giving it a distance makes it. One of the two alone is more likely a slip.
void add_named_rigs(dna::Shot &shot, const std::vector<Assignment> &assignments)
{
  for (const Assignment &use : assignments) {
    const auto describes = [&](const Assignment &other) {
      return other.path.starts_with(fmt::format("rigs.{}.", use.value));
    };
    if (use.path.ends_with(".rig") && !shot.rigs.contains(use.value) &&
        std::ranges::any_of(assignments, describes)) {
      shot.rigs.put(use.value, {});
    }
  }
}

/// Returns the paths that were given.
io::Given assign_all(dna::Shot &shot, std::vector<Assignment> assignments, const Progress &progress)
{
  std::erase_if(assignments, is_parallax);
  add_named_rigs(shot, assignments);
  std::ranges::stable_sort(assignments, {}, rank);
  io::Given given;
  for (const Assignment &assignment : assignments) {
    kernel::assign(shot, assignment);
    given.insert(kernel::full_path(shot, assignment.path));
    if (rank(assignment) == 0 && io::has_stale_sources(shot)) {
      shot = io::reload_sources(shot, progress);
    }
  }
  return given;
}

/// Without a range of its own, the shot lasts until its last keyframe.
void cover_keyframes(dna::Shot &shot, const io::Given &given)
{
  for (const auto &[path, curve] : shot.animation.curves()) {
    if (!given.contains("scene.frame_end") && given.contains(path)) {
      shot.scene.frame_end = std::max(shot.scene.frame_end, int(std::ceil(curve->back().frame)));
    }
  }
  if (!given.contains("scene.frame_end")) {
    shot.scene.frame_end = std::max(shot.scene.frame_end, shot.scene.frame_start);
  }
}

/// Applies the assignments, and gives the shot what neither they nor its files did.
dna::Shot complete(io::ShotFile file, const std::vector<Assignment> &assignments, render::Renderer &renderer,
                   const Progress &progress)
{
  auto [shot, given, camera_settings, made_camera] = std::move(file);
  const bool needs_camera = made_camera || shot.camera() == nullptr;
  if (shot.camera() == nullptr) {
    add_camera(shot, {});
  }
  given.merge(assign_all(shot, camera_settings, progress));
  settle_panoramas(shot, given);
  const io::Given assigned = assign_all(shot, assignments, progress.part(0.8, 0.8));
  if (std::ranges::any_of(assignments, is_camera_type)) {
    settle_panoramas(shot, assigned);
  }
  if (assigned.contains("world.color")) {
    // The colour means a plain sky, also in a shot that was saved with the default one.
    shot.world.gradient = assigned.contains("world.gradient") ? shot.world.gradient : 0.0f;
    shot.world.daylight.enabled = shot.world.daylight.enabled && assigned.contains("world.daylight.enabled");
  }
  given.insert_range(assigned);
  cover_keyframes(shot, given);
  if (!shot.world.image.empty()) {
    require_readable(shot.world.image);
  }

  progress.set_status("Measuring depth");
  give_default_light(shot, given);
  if (needs_camera && shot.camera() != nullptr) {
    frame_scene(shot, given, renderer.evaluator);
  }
  give_default_rigs(shot, given, renderer, progress.part(0.8, 0.8));
  camera_settings.append_range(assignments);
  for (const Assignment &assignment : camera_settings | std::views::filter(is_parallax)) {
    if (shot.camera() != nullptr && shot.camera()->camera.parallax.near_distance == 0.0f) {
      measure_bracket(shot, shot.scene.frame_start, renderer);
    }
    kernel::assign(shot, assignment);
  }
  progress.set(1.0);
  return shot;
}

} // namespace

dna::Shot open_shot(const ShotInputs &inputs, render::Renderer &renderer, const Progress &progress)
{
  std::vector<Assignment> assignments;
  std::ranges::transform(inputs.assignments, std::back_inserter(assignments), Assignment::parse);
  io::ShotFile file = read_inputs(inputs, assignments, progress.part(0.0, 0.8));
  try {
    file.shot.require_scenes();
  }
  catch (const Error &error) {
    if (!inputs.allows_missing_scenes) {
      throw;
    }
    warn("{}", error.what());
    assign_all(file.shot, assignments, progress);
    return file.shot;
  }
  return complete(std::move(file), assignments, renderer, progress);
}

dna::Shot reload_scenes(const dna::Shot &shot, const Progress &progress)
{
  io::ShotFile file = io::read_again(shot, progress.part(0.0, 0.8));
  if (file.shot.unlinked) {
    return file.shot;
  }
  render::Renderer renderer;
  if (!shot.unlinked) {
    give_default_rigs(file.shot, file.given, renderer, progress.part(0.8, 0.8));
    return file.shot;
  }
  return complete(std::move(file), {}, renderer, progress);
}

dna::Shot import_scene(dna::Shot shot, const Path &path, const Progress &progress)
{
  const dna::Shot before = shot;
  io::Given given = io::add_source(shot, io::read_scene(path, {}, progress.part(0.0, 0.8)));
  for (const std::string &name : before.objects.names()) {
    given.insert(fmt::format("objects.{}.camera.stereo.interocular_distance", name));
  }
  render::Renderer renderer;
  if (before.objects.empty() && before.world.color == dna::World().color && before.world.image.empty()) {
    give_default_light(shot, given);
  }
  if (shot.camera() == nullptr) {
    add_camera(shot, {});
    frame_scene(shot, given, renderer.evaluator);
  }
  give_default_rigs(shot, given, renderer, progress.part(0.8, 0.8));
  return shot;
}

void require_shot_path(const Path &path)
{
  if (!io::is_shot(path)) {
    throw UsageError("a shot's name ends in .hshot, and {} does not", path);
  }
}

void save_shot(const dna::Shot &shot, const Path &path)
{
  require_shot_path(path);
  io::write_shot(shot, path);
}

} // namespace horopter::operators
