#include "rna/access.hh"

#include "checks.hh"

namespace horopter::rna {

namespace {

using Visit = std::function<void(const std::string &, const Property &, const Value &)>;

void walk(ConstRef value, const std::string &parent, bool with_cosmetic, const Visit &visit)
{
  for (const auto &[property, owner] : members(value)) {
    if (property.is_derived || (property.is_cosmetic && !with_cosmetic)) {
      continue;
    }
    const std::string path = child_path(parent, property.name);
    switch (property.kind) {
      case Kind::Struct:
        walk({property.type, &property.field<char>(owner)}, path, with_cosmetic, visit);
        break;
      case Kind::Collection: {
        const auto &items = property.field<Items>(owner);
        for (int i = 0; i < items.size(); i++) {
          walk(items.box(i).ref(), child_path(path, items.name(i)), with_cosmetic, visit);
        }
        break;
      }
      case Kind::Links:
        for (const auto &[key, text] : property.field<Links>(owner)) {
          visit(child_path(path, key), property, text);
        }
        break;
      case Kind::Overrides:
        for (const auto &[key, other] : property.field<Overrides>(owner)) {
          const Property *overridden = variant_of(value).type->find(key);
          visit(child_path(path, key), overridden != nullptr ? *overridden : property, other);
        }
        break;
      case Kind::Variant:
        visit(path, property, get(value, property.name));
        break;
      default:
        visit(path, property, property.read(owner));
    }
  }
}

std::map<std::string, Value> all_values(ConstRef root)
{
  std::map<std::string, Value> values;
  for_each_value(root, [&](const std::string &path, const Property &, const Value &value) {
    values.emplace(path, value);
  });
  return values;
}

} // namespace

std::vector<Member> members(ConstRef value)
{
  std::vector<Member> all;
  for (const Property &property : value.type->properties()) {
    if (!property.exists_in(value.data)) {
      continue;
    }
    all.push_back({property, value.data});
    if (property.kind == Kind::Variant && property.field<Box>(value.data).type() != nullptr) {
      for (const Member &inner : members(property.field<Box>(value.data).ref())) {
        all.push_back(inner);
      }
    }
  }
  return all;
}

ConstRef variant_of(ConstRef value)
{
  for (const Property &property : value.type->properties()) {
    if (property.kind == Kind::Variant) {
      return property.field<Box>(value.data).ref();
    }
  }
  return {nullptr, nullptr};
}

void for_each_value(ConstRef root, const Visit &visit)
{
  walk(root, {}, true, visit);
}

bool equal(ConstRef a, ConstRef b)
{
  return a.type == b.type && (a.data == b.data || all_values(a) == all_values(b));
}

uint64_t hash(ConstRef value)
{
  // FNV-1a, with a zero after each text so that two texts cannot run together.
  uint64_t sum = 0xcbf29ce484222325;
  const auto add = [&](const std::string &text) {
    for (const char letter : std::string_view(text.c_str(), text.size() + 1)) {
      sum = (sum ^ uint8_t(letter)) * 0x100000001b3;
    }
  };
  add(value.type->name);
  walk(value, {}, false, [&](const std::string &path, const Property &, const Value &held) {
    add(path);
    add(to_text(held));
  });
  return sum;
}

} // namespace horopter::rna
