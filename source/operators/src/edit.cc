#include "operators/edit.hh"

#include "base/log.hh"
#include "io/edit_file.hh"
#include "io/edl.hh"
#include "io/shot_file.hh"
#include "kernel/tweak.hh"
#include "rna/access.hh"

namespace horopter::operators {

namespace {

using kernel::Assignment;

/// Some paths of a shot have a counterpart.
Assignment as_for_edit(const std::string &text)
{
  Assignment assignment = Assignment::parse(text);
  if (assignment.path == "scene.stereo.eye") {
    return {.path = "output.display.mode", .value = assignment.value == "both" ? "auto" : assignment.value};
  }
  if (assignment.path == "camera.dome.warp_mesh" || assignment.path == "render.output_right") {
    throw UsageError("an edit has no {}", assignment.path);
  }
  return assignment;
}

bool is_of_shots(const Assignment &assignment)
{
  const std::string head = assignment.path.substr(0, assignment.path.find('.'));
  const dna::Edit edit;
  const dna::Shot shot;
  const bool only_shots_have_it = rna::type_of<dna::Edit>().find(head) == nullptr &&
                                  (head == "camera" || rna::type_of<dna::Shot>().find(head) != nullptr);
  return only_shots_have_it ||
         (!rna::has_path(rna::ref(edit), assignment.path) && rna::has_path(rna::ref(shot), assignment.path));
}

/// A tweak that is assigned is of the shot as it now is.
void note_tweak_bases(dna::Edit &edit, const dna::Edit &before, render::Media &media)
{
  for (const auto &[name, old] : before.strips) {
    const dna::Tweak tweak = edit.strips.at(name).tweak;
    if (tweak.is_empty() || dna::RigDistances(tweak) == old.tweak) {
      continue;
    }
    const std::shared_ptr<const render::Footage> footage = media.footage(edit.strips.at(name));
    if (!footage->is_scene) {
      throw UsageError("'{}' has no rig to tweak: change its shift instead", name);
    }
    for (const auto field :
         {&dna::RigDistances::interocular_distance, &dna::RigDistances::convergence_distance}) {
      if (tweak.*field != old.tweak.*field) {
        edit.strips.edit(name).tweak.base.*field = kernel::rig_distances(*footage->shot).*field;
      }
    }
  }
}

/// Without what stands for an eye or a frame.
std::string name_for(const Path &path)
{
  std::string name = path.stem();
  name = name.substr(0, std::min(name.find('#'), name.find('%')));
  name = name.substr(0, name.find_last_not_of("._- ") + 1);
  return path.empty() ? "Black" : name;
}

} // namespace

MediaPointer make_media(const ShotInputs &for_shots)
{
  return std::make_shared<render::Media>([for_shots](const Path &path, const Progress &progress) {
    render::Renderer renderer;
    return open_shot({{path}, for_shots.assignments, for_shots.clip}, renderer, progress);
  });
}

bool is_edit_input(const Path &path)
{
  return io::is_edit(path) || io::is_edl(path);
}

OpenEdit open_edit(const ShotInputs &inputs, bool to_be_saved, const Progress &progress)
{
  ShotInputs for_shots{.clip = inputs.clip};
  std::vector<Assignment> own;
  for (const std::string &text : inputs.assignments) {
    const Assignment assignment = as_for_edit(text);
    to_be_saved || !is_of_shots(assignment) ? own.push_back(assignment)
                                            : for_shots.assignments.push_back(text);
  }
  OpenEdit open{.media = make_media(for_shots)};
  dna::Edit &edit = open.edit;
  for (const Path &file : inputs.files) {
    if (is_edit_input(file) && &file != inputs.files.data()) {
      throw UsageError("{}: give one edit, and give it first", file);
    }
    if (io::is_edl(file)) {
      const auto rate = std::ranges::find(own, "scene.fps", &Assignment::path);
      const float fps =
          rate == own.end() ? 0.0f : std::get<float>(kernel::property(edit, rate->path).parse(rate->value));
      edit = import_edl(file, {.fps = fps}, *open.media, progress);
    }
    else if (io::is_edit(file)) {
      edit = io::read_edit(file);
    }
    else {
      add_strip(edit, *open.media, {file}, {}, progress);
    }
  }
  const dna::Edit before = edit;
  for (const Assignment &assignment : own) {
    kernel::assign(edit, assignment);
  }
  note_tweak_bases(edit, before, *open.media);
  bool has_shots = false;
  for (const auto &[name, strip] : edit.strips) {
    has_shots = has_shots || io::is_shot(strip.path);
  }
  if (!has_shots && !for_shots.assignments.empty()) {
    warn("{} changes nothing, since the edit has no shots", for_shots.assignments.front());
  }
  return open;
}

void require_edit_path(const Path &path)
{
  if (!io::is_edit(path)) {
    throw UsageError("an edit's name ends in .hedit, and {} does not", path);
  }
}

void save_edit(const dna::Edit &edit, const Path &path)
{
  require_edit_path(path);
  io::write_edit(edit, path);
}

std::string add_strip(dna::Edit &edit, render::Media &media, dna::Strip strip, const AddOptions &options,
                      const Progress &progress)
{
  for (Path *path : {&strip.path, &strip.right_path}) {
    *path = path->empty() ? *path : std::filesystem::absolute(*path).lexically_normal();
  }
  strip.start = options.start.value_or(kernel::last_frame(edit) + 1);
  std::shared_ptr<const render::Footage> footage;
  if (!strip.path.empty()) {
    progress.set_status(fmt::format("Reading {}", strip.path.filename()));
    footage = media.footage(strip, progress);
    strip.source_start = footage->first;
  }
  if (footage && edit.strips.empty() && edit.render.resolution == dna::EditRender().resolution) {
    const image::Format &format = footage->format;
    const int2 size(int(std::lround(float(format.size.x) * format.pixel_aspect)), format.size.y);
    kernel::set(edit, "render.resolution", kernel::property(edit, "render.resolution").clamped(size));
    kernel::set(edit, "scene.fps",
                kernel::property(edit, "scene.fps").clamped(footage->fps.value_or(edit.scene.fps)));
    edit.scene.screen = footage->shot ? footage->shot->scene.screen : edit.scene.screen;
  }
  const bool is_still = !footage || (footage->is_endless && footage->first == footage->last);
  strip.length =
      is_still ? std::max(int(std::lround(2.0f * edit.scene.fps)), 1) : footage->last - footage->first + 1;
  if (!options.frames.empty()) {
    strip.source_start = options.frames.front();
    strip.length = options.frames.back() - options.frames.front() + 1;
  }
  return kernel::add_strip(edit, options.name.empty() ? name_for(strip.path) : options.name, strip);
}

void trim_strip(dna::Edit &edit, const render::Footage *footage, const std::string &name,
                kernel::StripEnd which, int frame)
{
  if (const dna::Strip &strip = edit.strips.at(name);
      which == kernel::StripEnd::Start ? frame >= strip.end() : frame < strip.start) {
    throw UsageError("'{}' runs from frame {} to {}, so nothing would be left of it", name, strip.start,
                     strip.end() - 1);
  }
  if (footage != nullptr && !footage->is_endless) {
    const int offset = edit.strips.at(name).start - edit.strips.at(name).source_start;
    frame = std::clamp(frame, footage->first + offset, footage->last + offset);
  }
  kernel::trim_strip(edit, name, which, frame);
}

} // namespace horopter::operators
