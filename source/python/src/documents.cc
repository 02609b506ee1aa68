#include "binding.hh"

#include "compositor/graph.hh"
#include "kernel/cuts.hh"
#include "kernel/objects.hh"
#include "kernel/strips.hh"
#include "rna/access.hh"

namespace horopter::python {

namespace {

using dna::Shot;
using rna::Json;
using rna::Kind;

/// A float becomes the shortest decimal that stands for it, so that 0.065 reads back as 0.065.
template<typename T> nb::object to_python(const T &value)
{
  if constexpr (std::is_same_v<T, rna::Value>) {
    return std::visit([](const auto &held) { return to_python(held); }, value);
  }
  else if constexpr (std::is_same_v<T, float>) {
    return nb::float_(std::isfinite(value) ? Json(value).number() : value);
  }
  else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return nb::cast(value);
  }
  else {
    nb::list parts;
    if constexpr (std::is_same_v<T, rna::Points>) {
      std::ranges::for_each(value, [&](const float2 &point) { parts.append(to_python(point)); });
    }
    else {
      for (unsigned i = 0; i < T::dimensions(); i++) {
        parts.append(to_python(value[i]));
      }
    }
    return nb::tuple(parts);
  }
}

const char *name(Kind kind)
{
  constexpr std::array names{"bool", "int",  "float", "int2",   "float2",     "float3", "float4",  "points",
                             "text", "file", "enum",  "struct", "collection", "table",  "variant", "table"};
  static_assert(names.size() == size_t(Kind::Overrides) + 1);
  return names.at(size_t(kind));
}

/// For the stubs. A type's `id` tells where it comes again.
Json schema(const rna::Type &type)
{
  Json properties = Json::Array();
  for (const rna::Property &property : type.properties()) {
    Json &entry = properties.push(Json::Object{
        {"name", property.name},
        {"kind", name(property.kind)},
        {"help", property.help},
        {"unit", std::string(rna::symbol(property.unit))},
        {"allowed", property.kind < Kind::Text ? property.allowed() : std::string()},
        {"takes_grey", property.unit == rna::Unit::Color || property.unit == rna::Unit::PerMetre}});
    for (const rna::EnumItem &item : property.items) {
      entry.edit("items").push(item.name);
    }
    if (property.type != nullptr) {
      entry.add("type", schema(*property.type));
    }
    for (size_t i = 0; property.choices != nullptr && i < property.choices->size(); i++) {
      entry.edit("choices").push(schema(*(*property.choices)[i]));
    }
  }
  return Json::Object{{"id", fmt::format("{}", fmt::ptr(&type))},
                      {"name", type.name},
                      {"help", type.help},
                      {"properties", properties}};
}

/// The name and kind of each property of the struct at a path.
std::vector<std::pair<std::string, std::string>> members(rna::ConstRef root, const std::string &path)
{
  std::vector<std::pair<std::string, std::string>> all;
  for (const rna::Member &member : rna::members(rna::struct_at(root, path))) {
    all.emplace_back(member.property.name, name(member.property.kind));
  }
  return all;
}

rna::Member member_at(rna::ConstRef root, const std::string &owner, const std::string &property)
{
  for (const rna::Member &member : rna::members(rna::struct_at(root, owner))) {
    if (member.property.name == property) {
      return member;
    }
  }
  throw UsageError("'{}' has no property '{}'", owner, property);
}

/// Of the items of a collection, or the entries of a table.
std::vector<std::string> names_in(rna::ConstRef root, const std::string &owner, const std::string &name)
{
  const auto [property, data] = member_at(root, owner, name);
  switch (property.kind) {
    case Kind::Collection:
      return property.field<rna::Items>(data).names();
    case Kind::Links:
      return {std::from_range, std::views::keys(property.field<rna::Links>(data))};
    case Kind::Overrides:
      return {std::from_range, std::views::keys(property.field<rna::Overrides>(data))};
    default:
      throw UsageError("'{}' holds no named items", name);
  }
}

size_t count_in(rna::ConstRef root, const std::string &owner, const std::string &name)
{
  const auto [property, data] = member_at(root, owner, name);
  return property.kind == Kind::Collection ? property.field<rna::Items>(data).size()
                                           : names_in(root, owner, name).size();
}

bool holds(rna::ConstRef root, const std::string &owner, const std::string &name, const std::string &item)
{
  const auto [property, data] = member_at(root, owner, name);
  return property.kind == Kind::Collection ? property.field<rna::Items>(data).contains(item)
                                           : std::ranges::contains(names_in(root, owner, name), item);
}

std::vector<nb::tuple> keys_of(const rna::Curve *curve)
{
  std::vector<nb::tuple> keys;
  for (size_t i = 0; curve != nullptr && i < curve->size(); i++) {
    const rna::Key &key = (*curve)[i];
    keys.push_back(nb::make_tuple(to_python(key.frame), to_python(key.value), int(key.interpolation)));
  }
  return keys;
}

/// The kernel has the same functions for shots and edits.
template<typename Document> nb::class_<Document> bind_document(nb::module_ &module, const char *name)
{
  using Read = const Document &;
  nb::class_<Document> bound(module, name);
  bound.def_static("schema", [] { return schema(rna::type_of<Document>()).dump(); });
  bound.def("equals", [](Read a, Read b) { return a == b; });
  bound.def("members", [](Read document, Text path) { return members(rna::ref(document), path); });
  bound.def("names_in",
            [](Read document, Text owner, Text of) { return names_in(rna::ref(document), owner, of); });
  bound.def("count_in",
            [](Read document, Text owner, Text of) { return count_in(rna::ref(document), owner, of); });
  bound.def("holds", [](Read document, Text owner, Text of, Text item) {
    return holds(rna::ref(document), owner, of, item);
  });
  bound.def("get", [](Read document, Text path, double frame) {
    return to_python(kernel::get(document, path, frame));
  });
  bound.def("keys", [](Read document, Text path) { return keys_of(kernel::keys(document, path)); });
  bound.def("with_value", [](Document document, Text path, Text value) {
    kernel::assign(document, {.path = path, .value = value});
    return document;
  });
  bound.def("with_key", [](Document document, Text path, float frame, Text value, int interpolation) {
    kernel::set_key(
        document, path,
        {frame, kernel::property(document, path).parse(value), rna::Interpolation(interpolation)});
    return document;
  });
  bound.def("without_key", [](Document document, Text path, float frame) {
    kernel::remove_key(document, path, frame);
    return document;
  });
  return bound;
}

Shot with_item(Shot shot, const std::string &collection, const std::string &name)
{
  if (collection == "objects") {
    shot.objects.put(name, {});
  }
  else if (collection == "materials") {
    shot.materials.put(name, {});
  }
  else if (collection == "rigs") {
    shot.rigs.put(name, {});
  }
  else if (collection == "compositor.nodes") {
    shot.compositor.nodes.put(name, {});
  }
  else {
    throw UsageError("nothing can be added to {}", collection);
  }
  return shot;
}

Shot without_item(Shot shot, const std::string &collection, const std::string &name)
{
  if (collection == "objects") {
    kernel::remove_object(shot, name);
  }
  else if (collection == "compositor.nodes") {
    compositor::remove_nodes(shot, {&name, 1});
  }
  else {
    throw UsageError("nothing can be removed from {}", collection);
  }
  return shot;
}

} // namespace

void bind_documents(nb::module_ &module)
{
  bind_document<Shot>(module, "Shot")
      .def("with_item", with_item)
      .def("without_item", without_item)
      .def("world_matrix", [](const Shot &shot, Text object, double frame) {
        const float4x4 pose = kernel::world_pose(shot, object, frame);
        return std::vector<float>(pose.getValue(), pose.getValue() + 16);
      });
  bind_document<dna::Edit>(module, "Edit")
      .def("with_item",
           [](dna::Edit edit, Text /*collection*/, Text name) {
             kernel::add_strip(edit, name, {.start = kernel::last_frame(edit) + 1});
             return edit;
           })
      .def("without_item",
           [](dna::Edit edit, Text /*collection*/, Text name) {
             kernel::remove_strip(edit, name);
             return edit;
           })
      .def("last_frame", kernel::last_frame);
}

} // namespace horopter::python
