#include "io/shot_file.hh"

#include "base/files.hh"
#include "base/log.hh"
#include "compositor/graph.hh"
#include "image/pattern.hh"
#include "kernel/objects.hh"
#include "rna/access.hh"
#include "rna/storage.hh"

#include "absent.hh"
#include "document_file.hh"
#include "keyframes.hh"
#include "sources.hh"

namespace horopter::io {

namespace {

using rna::Json;

constexpr DocumentFormat shot_format{"horopter-shot", "shot", shot_version};

/// The shot's own items whole, imported ones by their changes, and deleted ones as null.
template<typename T>
Json items_json(const dna::Shot &shot, rna::Collection<T> dna::Contents::*member, const char *key,
                const Path &folder)
{
  const rna::Collection<T> &items = shot.*member;
  const rna::Collection<T> &imported = shot.imported.*member;
  Json json = Json::Object();
  for (const auto &[name, item] : items) {
    const T *original = item.origin == name ? imported.find(name) : nullptr;
    Json entry = original != nullptr ? rna::differences(rna::ref(item), rna::ref(*original), folder)
                                     : rna::to_json(rna::ref(item), folder);
    add_waiting(entry, rna::ref(item), fmt::format("{}.{}", key, name), shot, folder);
    if constexpr (std::is_same_v<T, dna::Object>) {
      // A rig that the scene file does not give is the shot's, and a later change of defaults must not reach
      // it.
      if (original != nullptr && item.type == dna::ObjectType::Camera && lacks_own_rig(*original)) {
        const Json whole = rna::to_json(rna::ref(item.camera), folder);
        for (const char *group : {"stereo", "dome"}) {
          entry.edit("camera").edit(group) = whole[group];
        }
        if (original->camera.parallax.near_distance > 0.0f) {
          entry.edit("camera").edit("parallax") = whole["parallax"];
        }
      }
    }
    if (!entry.object().empty()) {
      json.add(name, std::move(entry));
    }
  }
  for (const std::string &name : imported.names()) {
    if (!items.contains(name)) {
      json.add(name, {});
    }
  }
  return json;
}

/// Once its scene lacked it, a material that an object names would pass for the shot's own, unless marked.
Json materials_json(const dna::Shot &shot, const Path &folder)
{
  std::set<std::string_view> worn;
  for (const auto &[name, object] : shot.objects) {
    worn.insert(object.material);
  }
  Json::Object entries = items_json(shot, &dna::Contents::materials, "materials", folder).object();
  for (auto &[name, entry] : entries) {
    if (entry && !entry["origin"] && worn.contains(name)) {
      entry.add("origin", name);
    }
  }
  return entries;
}

/// Lists the shot's own items that have the name of an imported one that was deleted.
template<typename T>
void note_replaced(Json &json, const char *key, const rna::Collection<T> &items,
                   const rna::Collection<T> &imported)
{
  for (const auto &[name, item] : items) {
    if (item.origin != name && imported.contains(name)) {
      json.edit("replaced").edit(key).push(name);
    }
  }
}

Json plain_json(const dna::Shot &shot, const Path &folder)
{
  dna::Shot settings = shot;
  settings.objects = {};
  settings.materials = {};
  Json json = shot_format.file_of(rna::to_json(rna::ref(settings), folder));
  json.add("objects", items_json(shot, &dna::Contents::objects, "objects", folder));
  json.add("materials", materials_json(shot, folder));
  json.add("animation", keyframes_json(shot));
  note_replaced(json, "objects", shot.objects, shot.imported.objects);
  note_replaced(json, "materials", shot.materials, shot.imported.materials);
  return json;
}

Json shot_json(const dna::Shot &shot, const Path &folder)
{
  Json json = plain_json(shot, folder);
  if (shot.unlinked) {
    return with_changes(*shot.unlinked, plain_json(shot.unlinked->opened, folder), json, folder);
  }
  if (Json rigs = default_rigs_json(shot, json["objects"]); !rigs.object().empty()) {
    json.add("default_rigs", std::move(rigs));
  }
  return json;
}

void check_format(const Json &json)
{
  shot_format.check(json);
  for (const auto &[key, names] : json["replaced"].object()) {
    if (key != "objects" && key != "materials") {
      throw Error("'replaced' lists objects and materials, but no '{}'", key);
    }
  }
  if (json["compositor"]["nodes"].object().size() > most_nodes) {
    throw Error("it has more than {} nodes", most_nodes);
  }
}

/// Such an entry is the shot's own, and not a change to an imported item.
bool is_own(const std::string &name, const Json &entry)
{
  return entry.is_object() && entry["origin"] && entry["origin"] != Json(name);
}

/// The shot's own items keep their names whatever the sources now hold.
template<typename T> void reserve_own(rna::Collection<T> &items, const Json &json, const char *key)
{
  for (const auto &[name, entry] : json[key].object()) {
    if (is_own(name, entry) && !std::ranges::contains(json["replaced"][key].array(), Json(name))) {
      items.put(name, {});
    }
  }
}

template<typename T>
void start_own(rna::Collection<T> &items, const rna::Collection<T> &imported, const Json &entries)
{
  for (const auto &[name, entry] : entries.object()) {
    if (is_own(name, entry)) {
      const T *original = imported.find(entry["origin"].text());
      items.put(name, original != nullptr ? *original : T());
    }
  }
}

bool is_there(const dna::Source &source)
{
  std::error_code ignored;
  return std::filesystem::exists(source.path, ignored) ||
         !image::Pattern(source.path, image::Pattern::Use::Input).existing_frames().empty();
}

/// Returns whether they were all there.
bool read_sources(ShotFile &file, const Progress &progress)
{
  dna::Shot &shot = file.shot;
  bool are_there = true;
  for (int i = 0; i < shot.sources.size(); i++) {
    const dna::Source source = shot.sources[i];
    if (!is_there(source)) {
      are_there = false;
      continue;
    }
    const SceneFile scene = read_scene(source.path, source.clip, progress.step(i, shot.sources.size()));
    dna::Source read = scene.source;
    read.renamed_objects = source.renamed_objects;
    read.renamed_materials = source.renamed_materials;
    merge_contents(shot, read, scene);
    shot.sources.put(shot.sources.name(i), read);
    file.given.merge(adopt_settings(shot, read, scene, i == 0));
  }
  return are_there;
}

void gather_assignments(const Json &json, const std::string &path, const Path &folder,
                        std::vector<kernel::Assignment> &all)
{
  if (json.is_object()) {
    if (!rna::has_path(rna::ref(dna::Object{.type = dna::ObjectType::Camera}), path)) {
      throw Error("there is no group of properties called '{}'", path);
    }
    for (const auto &[key, value] : json.object()) {
      gather_assignments(value, fmt::format("{}.{}", path, key), folder, all);
    }
    return;
  }
  std::string text = json.is_text() ? json.text() : json.dump();
  if (json.is_array()) {
    text = text.substr(1, text.size() - 2);
  }
  all.push_back({.path = path,
                 .value = path.ends_with(".warp_mesh") && !text.empty() ? (folder / text).string() : text});
}

/// An object whose parent has left its scene file stays where its own transform puts it.
void drop_missing_parents(dna::Shot &shot, std::vector<std::string> &warnings)
{
  for (int i = 0; i < shot.objects.size(); i++) {
    const std::string &parent = shot.objects[i].parent;
    if (!parent.empty() && !shot.objects.contains(parent)) {
      warnings.push_back(fmt::format("the parent of '{}' is '{}', but there is no such object",
                                     shot.objects.name(i), parent));
      shot.objects.edit(shot.objects.name(i)).parent.clear();
    }
  }
}

void note_missing_items(const dna::Shot &shot, std::vector<std::string> &warnings)
{
  for (const auto &[name, object] : shot.objects) {
    if (!object.material.empty() && !shot.materials.contains(object.material)) {
      warnings.push_back(
          fmt::format("the material of '{}' is '{}', but there is no such material", name, object.material));
    }
    if (!object.rig.empty() && !shot.rigs.contains(object.rig)) {
      warnings.push_back(fmt::format("the rig of '{}' is '{}', but there is no such rig", name, object.rig));
    }
  }
}

void read_camera_and_keyframes(ShotFile &file, const Json &json, const Path &folder)
{
  dna::Shot &shot = file.shot;
  const auto drives_camera = [](const auto &entry) { return entry.first.starts_with("camera."); };
  file.made_camera = shot.camera() == nullptr &&
                     (json["camera"] || std::ranges::any_of(json["animation"].object(), drives_camera));
  if (file.made_camera) {
    shot.scene.camera = shot.objects.add("Camera", {.type = dna::ObjectType::Camera});
  }
  read_keyframes(shot, json["animation"], file.given);
  if (json["camera"]) {
    gather_assignments(json["camera"], "camera", folder, file.camera);
  }
  for (const kernel::Assignment &assignment : file.camera) {
    kernel::property(shot, assignment.path).parse(assignment.value);
  }
  // In a file, keyframes win.
  std::erase_if(file.camera, [&](const kernel::Assignment &assignment) {
    return json["animation"][assignment.path] || json["animation"][kernel::full_path(shot, assignment.path)];
  });
}

ShotFile from_json(const Json &stored, const Path &folder, const Progress &progress)
{
  check_format(stored);
  compositor::register_nodes();
  ShotFile file;
  dna::Shot &shot = file.shot;
  const rna::Reading reading{folder, [&](const std::string &path) { file.given.insert(path); }};

  rna::read_json(rna::ref(shot), Json::Object{{"sources", stored["sources"]}}, reading);
  reserve_own(shot.objects, stored, "objects");
  reserve_own(shot.materials, stored, "materials");
  const bool is_linked = read_sources(file, progress);
  const std::string scenes_camera = shot.scene.camera;
  const Json json = is_linked ? without_unused_cameras(stored, shot) : stored;
  start_own(shot.objects, shot.imported.objects, json["objects"]);
  start_own(shot.materials, shot.imported.materials, json["materials"]);
  const StandIns stand_ins(shot, json);

  for (const auto &[key, value] : json.object()) {
    if (!std::ranges::contains(
            std::array{"format", "version", "sources", "replaced", "default_rigs", "animation", "camera"},
            key)) {
      rna::read_json(rna::ref(shot), Json::Object{{key, value}}, reading);
    }
  }
  read_default_rigs(shot, json);
  std::vector<std::string> warnings;
  drop_missing_parents(shot, warnings);
  note_missing_items(shot, warnings);
  if (shot.camera() == nullptr) {
    const std::string missing = std::exchange(shot.scene.camera, scenes_camera);
    shot.scene.camera = shot.camera() != nullptr ? scenes_camera : kernel::first_camera(shot);
    if (!missing.empty() && file.given.contains("scene.camera") && json["scene"]["camera"] != Json("")) {
      warnings.push_back(fmt::format("the shot's camera is '{}', but there is no such camera", missing));
      warnings.back() +=
          shot.camera() != nullptr ? fmt::format(". The camera is now '{}'", shot.scene.camera) : "";
    }
  }
  read_camera_and_keyframes(file, json, folder);
  if (!is_linked) {
    shot.unlinked = std::make_shared<const dna::Unlinked>(json, folder, shot);
    return file;
  }
  warnings.append_range(stand_ins.settle(shot, file.given));
  for (const std::string &warning : warnings) {
    warn("{}", warning);
  }
  return file;
}

} // namespace

bool is_shot(const Path &path)
{
  return lowercase_extension(path) == ".hshot";
}

ShotFile read_shot(const Path &path, const Progress &progress)
{
  ShotFile file;
  read_document(
      path, [&](std::string_view text) { file = from_json(Json::parse(text), folder_of(path), progress); });
  return file;
}

void write_shot(const dna::Shot &shot, const Path &path)
{
  write_file(path, shot_json(shot, folder_of(path)).dump() + "\n");
}

bool has_stale_sources(const dna::Shot &shot)
{
  for (const auto &[name, source] : shot.sources) {
    if (source.is_missing() ? is_there(source)
                            : source.path != source.path_read || source.clip != source.clip_read ||
                                  dates_of(source).value_or(source.modified) != source.modified) {
      return true;
    }
  }
  return false;
}

ShotFile read_again(const dna::Shot &shot, const Progress &progress)
{
  const Path folder = shot.unlinked ? shot.unlinked->folder : Path();
  return from_json(shot_json(shot, folder), folder, progress);
}

dna::Shot reload_sources(const dna::Shot &shot, const Progress &progress)
{
  return read_again(shot, progress).shot;
}

} // namespace horopter::io
