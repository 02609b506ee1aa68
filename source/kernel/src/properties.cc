#include "kernel/properties.hh"

#include "base/text.hh"
#include "rna/access.hh"

#include <charconv>

#include "keys.hh"
#include "motion.hh"
#include "parallax.hh"

namespace horopter::kernel {

namespace {

constexpr std::string_view camera_prefix = "camera.";

bool is_in_world_space(std::string_view path)
{
  return path == "camera.location" || path == "camera.rotation";
}

auto object_property(const dna::Shot &shot, std::string_view full)
{
  return item_property(shot.objects, "objects.", full);
}

bool has_imported_motion(const dna::Shot &shot, std::string_view full)
{
  const auto found = object_property(shot, full);
  return found && imported_track(shot.objects.at(found->first), found->second) != nullptr;
}

/// The full path, once a camera that is addressed in world space has no parent.
std::string path_to_edit(dna::Shot &shot, std::string_view path)
{
  std::string full = full_path(shot, path);
  if (is_in_world_space(path)) {
    detach(shot, shot.scene.camera);
  }
  return full;
}

/// Throws unless a text that names an item names one that can serve.
void check_reference(const dna::Shot &shot, const std::string &full, const rna::Property &described,
                     const std::string &name)
{
  if (described.names_item_of.empty() || name.empty()) {
    return;
  }
  const rna::Property *collection = rna::type_of<dna::Shot>().find(described.names_item_of);
  if (collection == nullptr) {
    return;
  }
  if (full == "scene.camera" && !shot.objects.contains(name)) {
    std::vector<std::string> cameras = shot.objects.names();
    std::erase_if(cameras, [&](const std::string &object) {
      return shot.objects.at(object).type != dna::ObjectType::Camera;
    });
    throw UsageError("no camera is called '{}'{}", name,
                     cameras.empty() ? "" : fmt::format(". Did you mean '{}'?", nearest_name(name, cameras)));
  }
  const int index = collection->field<rna::Items>(static_cast<const void *>(&shot)).require(name);
  if (full == "scene.camera" && shot.objects[index].type != dna::ObjectType::Camera) {
    throw UsageError("'{}' is not a camera", name);
  }
  const auto found = object_property(shot, full);
  if (found && found->second == "parent" &&
      std::ranges::contains(lineage(shot, index), shot.objects.require(found->first))) {
    throw UsageError("'{}' cannot be its own ancestor", found->first);
  }
}

/// In a dome or panorama infinity has zero parallax, unless the user asks otherwise afterwards.
void follow_camera_type(dna::Shot &shot, const dna::Shot &before, std::string_view full)
{
  constexpr std::string_view ending = ".camera.type";
  if (!full.ends_with(ending)) {
    return;
  }
  const auto found = object_property(shot, full.substr(0, full.rfind('.')));
  if (!found) {
    return;
  }
  optics::Camera &camera = shot.objects.edit(found->first).camera;
  if (camera.is_panoramic() != before.objects.at(found->first).camera.is_panoramic()) {
    camera.stereo.convergence_mode =
        camera.is_panoramic() ? optics::ConvergenceMode::Parallel : optics::ConvergenceMode::OffAxis;
  }
}

} // namespace

std::string full_path(const dna::Shot &shot, std::string_view path)
{
  if (!path.starts_with(camera_prefix)) {
    const std::string_view head = path.substr(0, path.find('.'));
    std::vector<std::string> heads{"camera"};
    for (const rna::Property &top : rna::type_of<dna::Shot>().properties()) {
      heads.push_back(top.name);
    }
    if (rna::type_of<dna::Shot>().find(head) == nullptr && nearest_name(head, heads) == "camera") {
      throw UsageError("there is no property '{}'. Did you mean 'camera{}'?", path,
                       head.size() < path.size() ? path.substr(head.size()) : ".lens");
    }
    return std::string(path);
  }
  if (shot.camera() == nullptr) {
    throw UsageError("there is no '{}', because the shot has no camera", path);
  }
  if (is_in_world_space(path)) {
    return object_path(shot.scene.camera, path.substr(camera_prefix.size()));
  }
  const rna::ConstRef object = rna::ref(*shot.camera());
  if (!rna::has_path(object, path)) {
    const std::string_view name = path.substr(camera_prefix.size());
    std::vector<std::string> names{"location", "rotation"};
    rna::for_each_value(rna::ref(shot.camera()->camera), [&](const std::string &inner, const rna::Property &,
                                                             const rna::Value &) { names.push_back(inner); });
    // A name without its group, as in camera.pivot, is nearer than any misspelling.
    const auto misplaced = std::ranges::find_if(
        names, [&](const std::string &other) { return other.ends_with("." + std::string(name)); });
    throw UsageError("there is no property '{}'. Did you mean 'camera.{}'?", path,
                     misplaced != names.end() ? *misplaced : nearest_name(name, names));
  }
  return object_path(shot.scene.camera, path);
}

const rna::Property &property(const dna::Shot &shot, std::string_view path)
{
  return rna::property(rna::ref(shot), full_path(shot, path));
}

rna::Value get(const dna::Shot &shot, std::string_view path, double frame)
{
  const std::string full = full_path(shot, path);
  if (is_in_world_space(path) && !shot.camera()->parent.empty()) {
    const Transform world = to_transform(world_pose(shot, shot.scene.camera, frame));
    return path == "camera.location" ? world.location : world.rotation;
  }
  if (property(shot, full).is_derived) {
    return parallax_value(shot, full, frame);
  }
  if (const rna::Curve *curve = shot.animation.find(full)) {
    return property(shot, full).clamped(rna::value_at(*curve, frame));
  }
  if (has_imported_motion(shot, full)) {
    const auto [object, name] = *object_property(shot, full);
    const Transform local = local_transform(shot, object, frame);
    return name == "location" ? local.location : name == "rotation" ? local.rotation : local.scale;
  }
  return rna::get(rna::ref(shot), full);
}

bool is_animated(const dna::Shot &shot, std::string_view path)
{
  const std::string full = full_path(shot, path);
  return shot.animation.find(full) != nullptr || has_imported_motion(shot, full);
}

void set(dna::Shot &shot, std::string_view path, const rna::Value &value)
{
  const rna::Property &described = property(shot, path);
  const rna::Value good = value_to_store(described, value);
  if (described.is_derived) {
    for (const auto &[stored, number] :
         parallax_changes(shot, full_path(shot, path), std::get<float>(good), shot.scene.frame_start)) {
      set(shot, stored, number);
    }
    return;
  }
  const std::string full = path_to_edit(shot, path);
  check_reference(shot, full, described, rna::to_text(good));
  const std::optional<dna::Shot> before =
      described.kind == rna::Kind::Enum ? std::optional(shot) : std::nullopt;
  rna::set(rna::ref(shot), full, good);
  shot.animation.set_curve(full, {});
  if (has_imported_motion(shot, full)) {
    // Only keyframes outrank a scene file's motion.
    shot.animation.set_key(full, {float(shot.scene.frame_start), good});
  }
  if (before) {
    follow_camera_type(shot, *before, full);
  }
  if (before || described.kind == rna::Kind::Variant) {
    // A choice decides only which properties exist beside it, and inside those.
    remove_stray_keys(shot, full.substr(0, full.rfind('.') + 1));
  }
}

void set_at(dna::Shot &shot, std::string_view path, const rna::Value &value, float frame)
{
  const std::string full = path_to_edit(shot, path);
  if (const rna::Property &described = property(shot, full); described.is_derived) {
    for (const auto &[stored, number] :
         parallax_changes(shot, full, std::get<float>(described.checked(value)), frame)) {
      set_at(shot, stored, number, frame);
    }
    return;
  }
  if (!is_animated(shot, full)) {
    set(shot, full, value);
    return;
  }
  set_key(shot, full, key_for(keys(shot, full), frame, value));
}

void set_key(dna::Shot &shot, std::string_view path, rna::Key key)
{
  key = checked_key(property(shot, path), path, std::move(key));
  shot.animation.set_key(path_to_edit(shot, path), std::move(key));
}

void remove_key(dna::Shot &shot, std::string_view path, float frame)
{
  remove_stored_key(shot, full_path(shot, path), frame);
}

const rna::Curve *keys(const dna::Shot &shot, std::string_view path)
{
  return shot.animation.find(full_path(shot, path));
}

Assignment Assignment::parse(std::string_view text)
{
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    throw UsageError("'{}' has no value: write PATH=VALUE, as in camera.lens=35", text);
  }
  std::string_view path = trim(text.substr(0, equals));
  Assignment assignment{.value = std::string(text.substr(equals + 1))};
  if (const size_t at = path.rfind('@'); at != std::string_view::npos) {
    float frame = 0.0f;
    const auto [end, error] = std::from_chars(path.data() + at + 1, path.data() + path.size(), frame);
    if (error == std::errc() && end == path.data() + path.size()) {
      assignment.frame = frame;
      path = path.substr(0, at);
    }
  }
  assignment.path = path;
  return assignment;
}

void assign(dna::Shot &shot, const Assignment &assignment)
{
  assign_in(shot, assignment);
}

dna::Shot at_frame(dna::Shot shot, double frame)
{
  shot.animation.apply(rna::ref(shot), frame);
  return shot;
}

} // namespace horopter::kernel
