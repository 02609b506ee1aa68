#include "rna/type.hh"

namespace horopter::rna {

namespace {

/// "sensor_width" becomes "Sensor Width".
std::string label_for(std::string name)
{
  bool starts_word = true;
  for (char &letter : name) {
    if (letter == '_' || letter == '-') {
      letter = ' ';
    }
    else if (starts_word && letter >= 'a' && letter <= 'z') {
      letter -= 'a' - 'A';
    }
    starts_word = letter == ' ';
  }
  return name;
}

} // namespace

std::string_view symbol(Unit unit)
{
  constexpr std::array symbols{"", "m", "mm", "°", "px", "%", "", "frames", "/m", ""};
  return symbols[size_t(unit)];
}

Property &Property::labelled(const char *text)
{
  label = text;
  return *this;
}

Property &Property::explain(const char *text)
{
  help = text;
  return *this;
}

Property &Property::in(Unit measure)
{
  unit = measure;
  return *this;
}

Property &Property::range(double least, double most)
{
  min = least;
  max = most;
  return soft(std::max(soft_min, least), std::min(soft_max, most));
}

Property &Property::at_least(double least)
{
  return range(least, max);
}

Property &Property::soft(double least, double most)
{
  soft_min = least;
  soft_max = most;
  return *this;
}

Property &Property::factor()
{
  return in(Unit::Factor).range(0.0, 1.0);
}

Property &Property::color()
{
  return in(Unit::Color).at_least(0.0).soft(0.0, 1.0);
}

Property &Property::one_of(std::vector<EnumItem> list)
{
  items = std::move(list);
  for (EnumItem &item : items) {
    if (item.label.empty()) {
      item.label = label_for(item.name);
    }
  }
  return *this;
}

Property &Property::holding(const std::vector<const Type *> &types)
{
  choices = &types;
  return *this;
}

Property &Property::naming(const char *collection)
{
  names_item_of = collection;
  return *this;
}

Property &Property::hidden()
{
  is_hidden = true;
  return fixed();
}

Property &Property::fixed()
{
  is_fixed = true;
  return *this;
}

Property &Property::derived()
{
  is_derived = true;
  return fixed();
}

Property &Property::then(void (*follow)(void *owner))
{
  on_write = follow;
  return *this;
}

Property &Property::cosmetic()
{
  is_cosmetic = true;
  return fixed();
}

Property &Property::only_if(bool (*test)(const void *))
{
  exists = test;
  return *this;
}

const Property *Type::find(std::string_view property) const
{
  const auto found = std::ranges::find(properties_, property, &Property::name);
  return found == properties_.end() ? nullptr : &*found;
}

void Type::named(const char *type_name, const char *type_help, const char *type_label)
{
  name = type_name;
  help = type_help;
  label = *type_label != '\0' ? type_label : label_for(name);
}

Property &Type::add(const char *property, Kind kind, const void *default_field, size_t size, const Type *type)
{
  const size_t offset = static_cast<const char *>(default_field) - static_cast<const char *>(defaults());
  return properties_.emplace_back(Property{.name = property,
                                           .label = label_for(property),
                                           .kind = kind,
                                           .type = type,
                                           .offset = offset,
                                           .size = size});
}

} // namespace horopter::rna
