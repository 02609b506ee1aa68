#include "base/text.hh"
#include "rna/access.hh"

#include "checks.hh"

namespace horopter::rna {

namespace {

/// From a struct into one that it holds.
struct Step {
  const Property *through;
  int item = 0;
};

/// Where a path ends.
struct Place {
  std::vector<Step> steps;
  ConstRef owner;
  /// Null if the path names `owner` itself.
  const Property *property = nullptr;
  /// For an entry of Links or Overrides, which `property` then describes.
  const Property *table = nullptr;
  std::string key;
};

const Property link_entry{.name = "link", .kind = Kind::Text};

std::pair<std::string_view, std::string_view> split_at(std::string_view path, size_t dot)
{
  return {path.substr(0, dot), dot < path.size() ? path.substr(dot + 1) : std::string_view()};
}

class Resolver {
public:
  /// Without `explains`, no time is spent on a message.
  Resolver(std::string_view path, bool explains) : path_(path), explains_(explains)
  {
    // Each dot may end a name, so the time goes with the square of the length.
    constexpr size_t longest = 4096;
    if (path.size() > longest) {
      throw UsageError("the path '{:.40}...' is longer than {} bytes", path, longest);
    }
  }

  bool in_struct(ConstRef value, std::string_view rest)
  {
    place.owner = value;
    if (rest.empty()) {
      return true;
    }
    const auto [name, after] = split_at(rest, rest.find('.'));
    const Property *found = value.type->find(name);
    if (found != nullptr && found->exists_in(value.data)) {
      return in_property(value, *found, after);
    }
    for (const Property &holder : value.type->properties()) {
      if (holder.kind != Kind::Variant) {
        continue;
      }
      const Box &box = holder.field<Box>(value.data);
      if (box.type() != nullptr && box.type()->find(name) != nullptr) {
        return descend({&holder}, box.ref(), rest);
      }
    }
    return fail([&] { return unknown_member(value, before(rest), name); });
  }

  Place place{};
  std::string error;

private:
  bool in_property(ConstRef owner, const Property &property, std::string_view rest)
  {
    if (property.kind == Kind::Struct) {
      return descend({&property}, {property.type, &property.field<char>(owner.data)}, rest);
    }
    if (rest.empty()) {
      place.property = &property;
      return true;
    }
    if (property.kind == Kind::Collection) {
      return in_collection(property, property.field<Items>(owner.data), rest);
    }
    if (property.kind != Kind::Links && property.kind != Kind::Overrides) {
      return fail([&] {
        return fmt::format("{} has no part '{}': it takes {}", before(rest), rest, property.allowed());
      });
    }
    const ConstRef variant = variant_of(owner);
    place.table = &property;
    place.key = rest;
    place.property = property.kind == Kind::Links ? &link_entry
                     : variant.type != nullptr    ? variant.type->find(rest)
                                                  : nullptr;
    return (place.property != nullptr && place.property->holds_value()) || fail([&] {
             return unknown_member(variant.type != nullptr ? variant : owner, before(rest), rest);
           });
  }

  /// Names may hold dots, so the longest that leads anywhere wins.
  bool in_collection(const Property &property, const Items &items, std::string_view rest)
  {
    for (size_t end = rest.size(); end != std::string_view::npos && end > 0; end = rest.rfind('.', end - 1)) {
      const auto [name, after] = split_at(rest, end);
      const std::optional<int> index = items.index_of(name);
      if (index && descend({&property, *index}, items.box(*index).ref(), after)) {
        return true;
      }
    }
    return fail([&] {
      const std::string_view name = rest.substr(0, rest.find('.'));
      return fmt::format(
          "{} holds nothing called '{}'{}", before(rest), name,
          items.empty() ? "" : fmt::format(". Did you mean '{}'?", nearest_name(name, items.names())));
    });
  }

  bool descend(Step step, ConstRef into, std::string_view rest)
  {
    place.steps.push_back(step);
    if (in_struct(into, rest)) {
      return true;
    }
    place.steps.pop_back();
    place.property = place.table = nullptr;
    return false;
  }

  std::string_view before(std::string_view rest) const
  {
    return path_.substr(0, std::max<ptrdiff_t>(rest.data() - path_.data() - 1, 0));
  }

  bool fail(const std::function<std::string()> &message)
  {
    if (explains_ && error.empty()) {
      error = message();
    }
    return false;
  }

  std::string_view path_;
  bool explains_;
};

Place find_place(ConstRef root, std::string_view path)
{
  Resolver resolver(path, true);
  if (!resolver.in_struct(root, path)) {
    throw UsageError("{}", resolver.error);
  }
  return std::move(resolver.place);
}

bool is_value(const Place &place)
{
  return place.property != nullptr &&
         (place.property->holds_value() || place.property->kind == Kind::Variant);
}

Place find_value(ConstRef root, std::string_view path)
{
  Place place = find_place(root, path);
  if (!is_value(place)) {
    const std::string part = place.property != nullptr ? "NAME" : members(place.owner).front().property.name;
    throw UsageError("'{}' is a group of properties: name one, as in {}", path, child_path(path, part));
  }
  return place;
}

/// Makes the way to the place the root's own, so that no copy sees the edit.
void *edit_owner(Ref root, const Place &place)
{
  void *owner = root.data;
  for (const auto &[through, item] : place.steps) {
    owner = through->kind == Kind::Struct       ? &through->field<char>(owner)
            : through->kind == Kind::Collection ? through->field<Items>(owner).edit_box(item).edit().data
                                                : through->field<Box>(owner).edit().data;
  }
  return owner;
}

void set_variant(Ref owner, const Property &variant, const Type &type)
{
  if (variant.field<Box>(owner.data).type() == &type) {
    return;
  }
  variant.field<Box>(owner.data) = Box(type);
  for (const Property &other : owner.type->properties()) {
    if (other.kind == Kind::Overrides) {
      other.field<Overrides>(owner.data).clear();
    }
  }
}

} // namespace

std::string child_path(std::string_view parent, std::string_view name)
{
  return fmt::format("{}{}{}", parent, parent.empty() ? "" : ".", name);
}

std::string unknown_member(ConstRef value, std::string_view parent, std::string_view name)
{
  std::vector<std::string> names;
  for (const Member &member : members(value)) {
    names.push_back(member.property.name);
  }
  return fmt::format("there is no property '{}'. Did you mean '{}'?", child_path(parent, name),
                     child_path(parent, nearest_name(name, names)));
}

const Property &property(ConstRef root, std::string_view path)
{
  return *find_value(root, path).property;
}

bool has_path(ConstRef root, std::string_view path)
{
  return Resolver(path, false).in_struct(root, path);
}

Value get(ConstRef root, std::string_view path)
{
  const Place place = find_value(root, path);
  if (place.property->kind == Kind::Variant) {
    const Type *held = place.property->field<Box>(place.owner.data).type();
    return held != nullptr ? held->name : std::string();
  }
  if (place.table == nullptr) {
    return place.property->read(place.owner.data);
  }
  if (place.table->kind == Kind::Links) {
    const auto &links = place.table->field<Links>(place.owner.data);
    return links.contains(place.key) ? links.at(place.key) : std::string();
  }
  const auto &overrides = place.table->field<Overrides>(place.owner.data);
  return overrides.contains(place.key) ? overrides.at(place.key)
                                       : place.property->read(variant_of(place.owner).data);
}

void set(Ref root, std::string_view path, const Value &value)
{
  const Place place = find_value(root, path);
  const Value good = place.property->checked(value);
  void *owner = edit_owner(root, place);
  if (place.property->kind == Kind::Variant) {
    set_variant({place.owner.type, owner}, *place.property, place.property->choice(to_text(good)));
  }
  else if (place.table == nullptr) {
    place.property->write(owner, good);
  }
  else if (place.table->kind == Kind::Overrides) {
    place.table->field<Overrides>(owner)[place.key] = good;
  }
  else if (to_text(good).empty()) {
    place.table->field<Links>(owner).erase(place.key);
  }
  else {
    place.table->field<Links>(owner)[place.key] = to_text(good);
  }
}

ConstRef struct_at(ConstRef root, std::string_view path)
{
  const Place place = find_place(root, path);
  if (place.property != nullptr) {
    throw UsageError("'{}' is not a struct", path);
  }
  return place.owner;
}

} // namespace horopter::rna
