#include "rna/storage.hh"

#include "base/files.hh"
#include "rna/access.hh"

#include "checks.hh"

namespace horopter::rna {

namespace {

Json stored(const Property &property, const Value &value, const Path &folder)
{
  if (property.kind != Kind::File || to_text(value).empty() || folder.empty()) {
    return to_json(value);
  }
  return Path(to_text(value)).lexically_proximate(folder).generic_string();
}

/// Backslashes part folders, as on Windows, unless there is a file with them in its name.
Path located(std::string stored, const Path &folder)
{
  const Path literal = folder / stored;
  std::ranges::replace(stored, '\\', '/');
  std::error_code unreadable;
  return exists(literal, unreadable) ? literal : folder / with_home_folder(stored);
}

Json member_json(ConstRef value, const Property &property, const void *owner, const Path &folder)
{
  Json json = Json::Object();
  switch (property.kind) {
    case Kind::Struct:
      return to_json({property.type, &property.field<char>(owner)}, folder);
    case Kind::Collection: {
      const auto &items = property.field<Items>(owner);
      for (int i = 0; i < items.size(); i++) {
        json.add(items.name(i), to_json(items.box(i).ref(), folder));
      }
      return json;
    }
    case Kind::Links:
      for (const auto &[key, text] : property.field<Links>(owner)) {
        json.add(key, text);
      }
      return json;
    case Kind::Overrides:
      for (const auto &[key, other] : property.field<Overrides>(owner)) {
        json.add(key, stored(rna::property(variant_of(value), key), other, folder));
      }
      return json;
    case Kind::Variant:
      return to_json(get(value, property.name));
    default:
      return stored(property, property.read(owner), folder);
  }
}

Json changed_keys(const Json &json, const Json &baseline)
{
  Json changed = Json::Object();
  for (const auto &[key, value] : json.object()) {
    if (value != baseline[key]) {
      changed.add(key, value.is_object() ? changed_keys(value, baseline[key]) : value);
    }
  }
  return changed;
}

bool gather_numbers(const Json &json, std::vector<double> &all)
{
  if (json.is_number()) {
    all.push_back(json.number());
    return true;
  }
  return json.is_array() &&
         std::ranges::all_of(json.array(), [&](const Json &part) { return gather_numbers(part, all); });
}

/// Runs `action`, and puts `path` before the message of its error.
void at_path(const std::string &path, const std::function<void()> &action)
{
  try {
    action();
  }
  catch (const Error &error) {
    throw Error("{}: {}", path, error.what());
  }
}

const Json::Object &keys_of(const Json &json, const std::string &path)
{
  at_path(path, [&] { json.object(); });
  return json.object();
}

/// `name` is the path within `owner`, and `path` the whole of it.
void read_value(Ref owner, const std::string &name, const Json &json, const Reading &reading,
                const std::string &path)
{
  at_path(path, [&] {
    const Property &described = property(owner, name);
    Value value = from_json(described, json);
    if (described.kind == Kind::File && !to_text(value).empty()) {
      value = located(to_text(value), reading.folder).lexically_normal().string();
    }
    set(owner, name, value);
  });
  if (reading.on_value) {
    reading.on_value(path);
  }
}

void read_items(const Property &property, Items &items, const Json &json, const Reading &reading,
                const std::string &path)
{
  std::set<std::string_view> seen;
  for (const auto &[name, item] : keys_of(json, path)) {
    if (name.empty() || !seen.insert(name).second) {
      throw Error("{}: {}", path,
                  name.empty() ? "a name is empty" : fmt::format("two are called '{}'", name));
    }
    if (item.is_null()) {
      if (items.contains(name)) {
        items.remove(name);
      }
      continue;
    }
    if (!items.contains(name)) {
      items.put_box(name, Box(*property.type));
    }
    read_json(items.edit_box(items.require(name)).edit(), item, reading, child_path(path, name));
  }
}

void read_member(Ref value, const std::string &key, const Json &json, const Reading &reading,
                 const std::string &parent)
{
  const Property *found = value.type->find(key);
  if (found == nullptr || !found->exists_in(value.data)) {
    throw Error("{}", unknown_member(value, parent, key));
  }
  const Property &property = *found;
  const std::string path = child_path(parent, key);
  if (property.kind == Kind::Struct) {
    read_json({property.type, &property.field<char>(value.data)}, json, reading, path);
  }
  else if (property.kind == Kind::Collection) {
    read_items(property, property.field<Items>(value.data), json, reading, path);
  }
  else if (property.kind == Kind::Links || property.kind == Kind::Overrides) {
    for (const auto &[name, entry] : keys_of(json, path)) {
      read_value(value, child_path(key, name), entry, reading, child_path(path, name));
    }
  }
  else {
    read_value(value, key, json, reading, path);
  }
}

} // namespace

Json to_json(const Value &value)
{
  if (const auto *text = std::get_if<std::string>(&value)) {
    return *text;
  }
  if (const auto *flag = std::get_if<bool>(&value)) {
    return *flag;
  }
  Json::Array all;
  if (const auto *points = std::get_if<Points>(&value)) {
    for (const float2 &point : *points) {
      all.push_back(to_json(Value(point)));
    }
    return all;
  }
  const bool whole = std::holds_alternative<int>(value) || std::holds_alternative<int2>(value);
  for (const double number : numbers(value)) {
    all.push_back(whole ? Json(number) : Json(float(number)));
  }
  return all.size() == 1 ? all.front() : Json(all);
}

Value from_json(const Property &property, const Json &json)
{
  if (json.is_text()) {
    return property.parse(json.text());
  }
  if (json.is_bool() && property.kind == Kind::Bool) {
    return json.bool_or(false);
  }
  std::vector<double> all;
  if (std::optional<Value> value = gather_numbers(json, all) ? from_numbers(property, all) : std::nullopt) {
    return *std::move(value);
  }
  refuse(property, json.dump().substr(0, 60));
}

Json to_json(ConstRef value, const Path &folder)
{
  Json json = Json::Object();
  for (const auto &[property, owner] : members(value)) {
    Json member = member_json(value, property, owner, folder);
    if (!property.is_derived && member != Json(Json::Object())) {
      json.add(property.name, std::move(member));
    }
  }
  return json;
}

Json differences(ConstRef value, ConstRef baseline, const Path &folder)
{
  if (value.data == baseline.data) {
    return Json::Object();
  }
  return changed_keys(to_json(value, folder), to_json(baseline, folder));
}

void read_json(Ref value, const Json &json, const Reading &reading, const std::string &path)
{
  const Json::Object &keys = keys_of(json, path);
  const Type *variant = nullptr;
  if (const auto holder = std::ranges::find(value.type->properties(), Kind::Variant, &Property::kind);
      holder != value.type->properties().end()) {
    if (!json[holder->name]) {
      throw Error("{} has no {}", path, holder->name);
    }
    read_member(value, holder->name, json[holder->name], reading, path);
    Box &box = holder->field<Box>(value.data);
    variant = box.type();
    Json::Object inner;
    std::ranges::copy_if(keys, std::back_inserter(inner),
                         [&](const auto &entry) { return variant->find(entry.first) != nullptr; });
    read_json(box.edit(), inner, reading, path);
  }
  // What decides which other properties exist goes first, wherever it stands in the file.
  for (const bool deciding : {true, false}) {
    for (const auto &[key, member] : keys) {
      const Property *own = value.type->find(key);
      if (deciding == (own != nullptr && own->exists == nullptr) &&
          (variant == nullptr || variant->find(key) == nullptr)) {
        read_member(value, key, member, reading, path);
      }
    }
  }
}

} // namespace horopter::rna
