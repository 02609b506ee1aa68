#include "absent.hh"

#include "base/signature.hh"
#include "io/default_rig.hh"
#include "kernel/objects.hh"
#include "rna/access.hh"
#include "rna/storage.hh"

namespace horopter::io {

namespace {

using rna::Json;

/// The name and the property in `PREFIX.NAME.PROPERTY`, unless the path is another's or the item exists.
template<typename T>
std::optional<std::pair<std::string, std::string_view>>
absent_item(std::string_view path, std::string_view prefix, const rna::Collection<T> &items)
{
  for (size_t dot = path.find('.', prefix.size() + 1);
       path.starts_with(prefix) && dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
    const std::string_view property = path.substr(dot + 1);
    if (rna::type_of<T>().find(property.substr(0, property.find('.'))) != nullptr) {
      const std::string name(path.substr(prefix.size(), dot - prefix.size()));
      return items.contains(name) ? std::nullopt : std::optional(std::pair(name, property));
    }
  }
  return std::nullopt;
}

/// Of the type that has all these properties.
dna::Object stand_in(const std::string &name, const std::set<std::string> &properties)
{
  dna::Object object{.type = properties.contains("camera")  ? dna::ObjectType::Camera
                             : properties.contains("light") ? dna::ObjectType::Light
                                                            : dna::ObjectType::Mesh,
                     .origin = name};
  object.light.type = properties.contains("angle")  ? tracer::LightType::Sun
                      : properties.contains("size") ? tracer::LightType::Area
                                                    : tracer::LightType::Spot;
  object.visible = object.type != dna::ObjectType::Light;
  return object;
}

auto paths_under(const Given &paths, const std::string &prefix)
{
  return std::ranges::subrange(paths.lower_bound(prefix), paths.end()) |
         std::views::take_while([prefix](const std::string &path) { return path.starts_with(prefix); });
}

void copy_values(Json &entry, const Json &whole, const std::string &prefix, const Given &paths)
{
  for (const auto &[key, value] : whole.object()) {
    if (paths.contains(prefix + key)) {
      entry.edit(key) = value;
    }
    else if (value.is_object() && !paths_under(paths, prefix + key + '.').empty()) {
      copy_values(entry.edit(key), value, prefix + key + '.', paths);
    }
  }
}

const Json *find(const Json &json, const std::string &key)
{
  const auto found = std::ranges::find(json.object(), key, &Json::Object::value_type::first);
  return found == json.object().end() ? nullptr : &found->second;
}

struct Merge {
  Path stored_folder;
  Path folder;

  Json operator()(const Json &stored, const Json &before, const Json &after) const
  {
    if (!stored.is_object() || !before.is_object() || !after.is_object()) {
      const bool is_same_file =
          stored.is_text() && after.is_text() &&
          (stored_folder / stored.text()).lexically_normal() == (folder / after.text()).lexically_normal();
      return after == before && !is_same_file ? stored : after;
    }
    Json merged = Json::Object();
    for (const auto &[key, value] : stored.object()) {
      if (const Json *now = find(after, key)) {
        merged.add(key, (*this)(value, find(before, key) != nullptr ? before[key] : Json::Object(), *now));
      }
      else if (find(before, key) == nullptr) {
        merged.add(key, value);
      }
    }
    for (const auto &[key, value] : after.object()) {
      const Json *earlier = find(before, key);
      if (find(stored, key) == nullptr && (earlier == nullptr || *earlier != value)) {
        merged.add(key, earlier != nullptr ? (*this)(Json::Object(), *earlier, value) : value);
      }
    }
    return merged;
  }
};

Json digest_of(const Json &entry)
{
  return digest(entry.dump());
}

bool is_untouched(const Json &json, const std::string &camera)
{
  return json["default_rigs"][camera] && json["default_rigs"][camera] == digest_of(json["objects"][camera]);
}

bool is_needed(const Json &json, const std::string &object)
{
  const auto is_child = [&](const auto &entry) { return entry.second["parent"] == Json(object); };
  const auto is_keyed = [&](const auto &entry) { return entry.first.starts_with("objects." + object + "."); };
  return std::ranges::any_of(json["objects"].object(), is_child) ||
         std::ranges::any_of(json["animation"].object(), is_keyed);
}

} // namespace

bool lacks_own_rig(const dna::Object &imported)
{
  // No scene file holds a bracket, so one comes from note_default_rig().
  return imported.type == dna::ObjectType::Camera && (imported.camera.stereo == optics::StereoSettings() ||
                                                      imported.camera.parallax.near_distance > 0.0f);
}

void note_default_rig(dna::Shot &shot, const std::string &camera)
{
  const dna::Object *original = shot.imported.objects.find(camera);
  const dna::Object &object = shot.objects.at(camera);
  if (original != nullptr && object.origin == camera && lacks_own_rig(*original)) {
    dna::Camera &base = shot.imported.objects.edit(camera).camera;
    base.stereo.interocular_distance = object.camera.stereo.interocular_distance;
    base.stereo.convergence_distance = object.camera.stereo.convergence_distance;
    base.parallax = object.camera.parallax;
  }
}

Json default_rigs_json(const dna::Shot &shot, const Json &objects)
{
  Json digests = Json::Object();
  for (const auto &[name, original] : shot.imported.objects) {
    const dna::Object *object = lacks_own_rig(original) ? shot.objects.find(name) : nullptr;
    // A stand-in holds changes that only look like none.
    const bool is_waiting =
        shot.waiting && object != nullptr && !paths_under(*shot.waiting, "objects." + name + ".").empty();
    if (object != nullptr && !is_waiting && rna::equal(rna::ref(*object), rna::ref(original))) {
      digests.add(name, digest_of(objects[name]));
    }
  }
  return digests;
}

Json without_unused_cameras(const Json &json, const dna::Shot &shot)
{
  if (!json["default_rigs"] || kernel::first_camera(shot).empty()) {
    return json;
  }
  Json::Object objects = json["objects"].object();
  std::erase_if(objects, [&](const auto &entry) {
    return !shot.objects.contains(entry.first) && is_untouched(json, entry.first) &&
           !is_needed(json, entry.first);
  });
  Json rest = json;
  rest.edit("objects") = std::move(objects);
  return rest;
}

void read_default_rigs(dna::Shot &shot, const Json &json)
{
  for (const auto &[name, digest] : json["default_rigs"].object()) {
    if (shot.objects.contains(name) && is_untouched(json, name)) {
      note_default_rig(shot, name);
    }
  }
}

StandIns::StandIns(dna::Shot &shot, const Json &json)
{
  std::map<std::string, std::set<std::string>> objects;
  std::set<std::string> worn;
  for (const auto &[name, entry] : json["objects"].object()) {
    if (entry.is_object() && entry["material"].is_text()) {
      worn.insert(entry["material"].text());
    }
    if (entry.is_object() && !entry["type"] && !shot.objects.contains(name)) {
      objects[name].insert_range(std::views::keys(entry.object()));
      objects[name].insert_range(std::views::keys(entry["light"].object()));
    }
  }
  // With no scene, a material is the shot's own, and a name that only keyframes use is a slip.
  const Json none;
  const Json &changes = shot.sources.empty() ? none : json;
  for (const auto &[name, entry] : changes["materials"].object()) {
    if (entry.is_object() && !shot.materials.contains(name) && (entry["origin"] || !worn.contains(name))) {
      materials_.insert(name);
    }
  }
  for (const auto &[path, keys] : changes["animation"].object()) {
    if (const auto object = absent_item(path, "objects.", shot.objects);
        object && !json["objects"][object->first]["type"]) {
      for (const auto word : std::views::split(object->second, '.')) {
        objects[object->first].emplace(std::from_range, word);
      }
    }
    if (const auto material = absent_item(path, "materials.", shot.materials);
        material && !json["materials"][material->first]) {
      materials_.insert(material->first);
    }
  }
  for (const std::string &name : materials_) {
    dna::Material plain;
    plain.origin = name;
    shot.materials.put(name, plain);
    shot.imported.materials.put(name, plain);
  }
  for (const auto &[name, properties] : objects) {
    objects_.insert(name);
    shot.objects.put(name, stand_in(name, properties));
    shot.imported.objects.put(name, shot.objects.at(name));
  }
}

/// Only the scene knew where that camera stood, unless the shot placed it.
std::string StandIns::leave_absent_camera(dna::Shot &shot, const Given &given) const
{
  const auto is_given = [&](const char *name) {
    return given.contains(fmt::format("objects.{}.{}", shot.scene.camera, name));
  };
  if (is_given("location") && is_given("rotation")) {
    return {};
  }
  for (const auto &[name, object] : shot.objects) {
    if (object.type == dna::ObjectType::Camera && !objects_.contains(name)) {
      shot.scene.camera = name;
      return fmt::format(". The camera is now '{}', with a rig of its own", name);
    }
  }
  return ". It is the only camera, and has lost its place: set camera.location and camera.rotation";
}

std::vector<std::string> StandIns::settle(dna::Shot &shot, const Given &given) const
{
  std::vector<std::string> warnings;
  Given waiting;
  const auto keep = [&](const char *kind, const std::string &name) {
    waiting.insert_range(paths_under(given, fmt::format("{}s.{}.", kind, name)));
    warnings.push_back(
        fmt::format("no scene file of the shot holds the {} '{}', so the changes to it wait until it is back",
                    kind, name));
  };
  for (const std::string &name : materials_) {
    keep("material", name);
  }
  for (const std::string &name : objects_) {
    keep("object", name);
    warnings.back() += name == shot.scene.camera ? leave_absent_camera(shot, given) : "";
  }
  shot.waiting = std::make_shared<const Given>(std::move(waiting));
  return warnings;
}

void add_waiting(Json &entry, rna::ConstRef item, const std::string &path, const dna::Shot &shot,
                 const Path &folder)
{
  if (shot.waiting && !paths_under(*shot.waiting, path + '.').empty()) {
    copy_values(entry, rna::to_json(item, folder), path + '.', *shot.waiting);
  }
}

Json with_changes(const dna::Unlinked &unlinked, const Json &before, const Json &after, const Path &folder)
{
  return Merge{unlinked.folder, folder}(unlinked.stored, before, after);
}

} // namespace horopter::io
