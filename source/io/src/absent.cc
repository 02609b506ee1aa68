#include "absent.hh"

#include "rna/access.hh"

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

} // namespace

std::vector<std::string> add_stand_ins(dna::Shot &shot, const Json &json)
{
  std::map<std::string, std::set<std::string>> objects;
  for (const auto &[name, entry] : json["objects"].object()) {
    if (entry.is_object() && !entry["type"] && !shot.objects.contains(name)) {
      objects[name].insert_range(std::views::keys(entry.object()));
      objects[name].insert_range(std::views::keys(entry["light"].object()));
    }
  }
  std::vector<std::string> warnings;
  for (const auto &[path, keys] : json["animation"].object()) {
    // With no scene, a name that only keyframes use is a slip.
    if (shot.sources.empty()) {
      break;
    }
    if (const auto object = absent_item(path, "objects.", shot.objects);
        object && !json["objects"][object->first]["type"]) {
      for (const auto word : std::views::split(object->second, '.')) {
        objects[object->first].emplace(std::from_range, word);
      }
    }
    if (const auto material = absent_item(path, "materials.", shot.materials);
        material && !json["materials"][material->first]) {
      dna::Material plain;
      plain.origin = material->first;
      shot.materials.put(plain.origin, plain);
      shot.imported.materials.put(plain.origin, plain);
      warnings.push_back(fmt::format("no scene file of the shot holds the material '{}'", plain.origin));
    }
  }
  for (const auto &[name, properties] : objects) {
    shot.objects.put(name, stand_in(name, properties));
    shot.imported.objects.put(name, shot.objects.at(name));
    warnings.push_back(fmt::format("no scene file of the shot holds the object '{}'", name));
  }
  return warnings;
}

Json with_changes(const dna::Unlinked &unlinked, const Json &before, const Json &after, const Path &folder)
{
  return Merge{unlinked.folder, folder}(unlinked.stored, before, after);
}

} // namespace horopter::io
