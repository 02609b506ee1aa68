#pragma once

#include "rna/value.hh"

#include <deque>
#include <memory>
#include <string_view>

// A struct is described by a function that argument-dependent lookup finds:
//
//   void describe(rna::Builder<Blur> &type)
//   {
//     type.add("radius", &Blur::radius).in(Unit::Pixels).at_least(0).soft(0, 100).explain("How far ...");
//   }
//
// The struct's initialisers are the defaults.

namespace horopter::rna {

class Type;
class Box;
class Items;

enum class Kind {
  // These hold a Value.
  Bool,
  Int,
  Float,
  Int2,
  Float2,
  Float3,
  Float4,
  Points,
  Text,
  File,
  Enum,
  // These hold more properties, and a path goes on through them.
  Struct,
  Collection,
  Links,
  /// A Box of one of several types, whose properties count as the owner's own.
  Variant,
  /// Of the owner's Variant.
  Overrides,
};

enum class Unit { None, Metres, Millimetres, Degrees, Pixels, Percent, Factor, Frames, PerMetre, Color };

/// As in "m", or empty.
std::string_view symbol(Unit unit);

struct EnumItem {
  std::string name;
  /// Made from the name if left out.
  std::string label;
  std::string help;
};

struct Property {
  std::string name;
  std::string label;
  std::string help;
  Kind kind = Kind::Bool;
  Unit unit = Unit::None;
  /// For each number in the value. The soft range, which is for sliders, lies inside the hard one.
  double min = -infinity, max = infinity;
  double soft_min = -infinity, soft_max = infinity;
  /// In the order of the C++ enum, which counts from zero.
  std::vector<EnumItem> items;
  /// Of a Struct, or of a Collection's items.
  const Type *type = nullptr;
  /// What a Variant may hold.
  const std::vector<const Type *> *choices = nullptr;
  /// For a Text that is empty or names an item: the path of that collection, from the root.
  std::string names_item_of;
  /// Saved, but shown in no panel.
  bool is_hidden = false;
  /// Cannot have keyframes.
  bool is_fixed = false;
  /// Changes no picture, and so no hash.
  bool is_cosmetic = false;
  /// Stands for other properties, and has no value of its own: the document's owner reads and writes it.
  bool is_derived = false;
  /// Given the owner after each write, to keep its other fields in step.
  void (*on_write)(void *owner) = nullptr;
  /// Given the struct that owns the property. One that does not exist has no path, panel or place in a file.
  bool (*exists)(const void *owner) = nullptr;
  size_t offset = 0;
  size_t size = 0;

  bool holds_value() const { return kind <= Kind::Enum; }
  bool is_animatable() const { return kind <= Kind::Float4 && !is_fixed; }
  bool exists_in(const void *owner) const { return exists == nullptr || exists(owner); }

  /// For properties that hold a value. Writing checks it first.
  Value read(const void *owner) const;
  void write(void *owner, const Value &value) const;
  /// The value as this property's alternative. Throws a UsageError that says what is allowed.
  Value checked(const Value &value) const;
  /// From the text of `--set`, checked.
  Value parse(std::string_view text) const;
  /// The numbers pulled into range.
  Value clamped(const Value &value) const;
  /// The one of a Variant's choices that has this name. Throws a UsageError.
  const Type &choice(std::string_view type_name) const;
  /// As in "a number from 0 to 1" or "one of left, right".
  std::string allowed() const;

  template<typename Field> const Field &field(const void *owner) const
  {
    return *reinterpret_cast<const Field *>(static_cast<const char *>(owner) + offset);
  }
  template<typename Field> Field &field(void *owner) const
  {
    return *reinterpret_cast<Field *>(static_cast<char *>(owner) + offset);
  }

  Property &labelled(const char *text);
  Property &explain(const char *text);
  Property &in(Unit measure);
  Property &range(double least, double most);
  Property &at_least(double least);
  Property &soft(double least, double most);
  /// A share from 0 to 1.
  Property &factor();
  /// Linear, and not negative.
  Property &color();
  Property &one_of(std::vector<EnumItem> list);
  /// The list must outlive the property, and may grow.
  Property &holding(const std::vector<const Type *> &types);
  Property &naming(const char *collection);
  Property &hidden();
  Property &fixed();
  Property &cosmetic();
  Property &derived();
  Property &then(void (*follow)(void *owner));
  Property &only_if(bool (*test)(const void *owner));
};

class Type {
public:
  using Copier = std::shared_ptr<void> (*)(const void *);

  Type(std::shared_ptr<const void> defaults, Copier copier) : defaults_(std::move(defaults)), copier_(copier)
  {
  }

  /// What a Variant calls it in files.
  std::string name;
  std::string label;
  std::string help;

  const std::deque<Property> &properties() const { return properties_; }
  const Property *find(std::string_view property) const;
  const void *defaults() const { return defaults_.get(); }
  std::shared_ptr<void> copy(const void *data) const { return copier_(data); }

  /// The label is made from the name if left out.
  void named(const char *type_name, const char *type_help = "", const char *type_label = "");
  Property &add(const char *property, Kind kind, const void *default_field, size_t size, const Type *type);

private:
  std::deque<Property> properties_;
  std::shared_ptr<const void> defaults_;
  Copier copier_;
};

template<typename T> const Type &type_of();

template<typename Field> constexpr Kind kind_of = std::is_enum_v<Field> ? Kind::Enum : Kind::Struct;
template<> inline constexpr Kind kind_of<bool> = Kind::Bool;
template<> inline constexpr Kind kind_of<int> = Kind::Int;
template<> inline constexpr Kind kind_of<float> = Kind::Float;
template<> inline constexpr Kind kind_of<int2> = Kind::Int2;
template<> inline constexpr Kind kind_of<float2> = Kind::Float2;
template<> inline constexpr Kind kind_of<float3> = Kind::Float3;
template<> inline constexpr Kind kind_of<float4> = Kind::Float4;
template<> inline constexpr Kind kind_of<Points> = Kind::Points;
template<> inline constexpr Kind kind_of<std::string> = Kind::Text;
template<> inline constexpr Kind kind_of<Path> = Kind::File;
template<> inline constexpr Kind kind_of<Links> = Kind::Links;
template<> inline constexpr Kind kind_of<Box> = Kind::Variant;
template<> inline constexpr Kind kind_of<Overrides> = Kind::Overrides;

template<typename T> class Builder {
public:
  explicit Builder(Type &type) : type_(type) {}

  void named(const char *name, const char *help = "", const char *label = "")
  {
    type_.named(name, help, label);
  }

  template<typename Field, typename Base> Property &add(const char *name, Field Base::*member)
  {
    return add(name, defaults().*member);
  }

  /// For a field at any depth of defaults(), as in `type.add("size", type.defaults().raster.size)`.
  template<typename Field> Property &add(const char *name, const Field &field)
  {
    const Type *inner = nullptr;
    if constexpr (kind_of<Field> == Kind::Struct) {
      inner = &type_of<Field>();
    }
    else if constexpr (kind_of<Field> == Kind::Collection) {
      inner = &type_of<typename Field::Element>();
    }
    return type_.add(name, kind_of<Field>, &field, sizeof(Field), inner);
  }

  /// Shows some of this struct's fields under one name. `View` derives from T, adds nothing, and describes
  /// them.
  template<typename View> Property &group(const char *name)
  {
    static_assert(std::is_base_of_v<T, View> && sizeof(View) == sizeof(T));
    return type_.add(name, Kind::Struct, type_.defaults(), sizeof(T), &type_of<View>());
  }

  const T &defaults() const { return *static_cast<const T *>(type_.defaults()); }

private:
  Type &type_;
};

template<typename T> const Type &type_of()
{
  static const Type type = [] {
    Type made(std::make_shared<const T>(), [](const void *data) -> std::shared_ptr<void> {
      return std::make_shared<T>(*static_cast<const T *>(data));
    });
    Builder<T> builder(made);
    describe(builder);
    return made;
  }();
  return type;
}

/// A struct with its type.
struct ConstRef {
  const Type *type;
  const void *data;
};

struct Ref {
  const Type *type;
  void *data;

  operator ConstRef() const { return {type, data}; }
};

template<typename T> Ref ref(T &value)
{
  return {&type_of<T>(), &value};
}

template<typename T> ConstRef ref(const T &value)
{
  return {&type_of<T>(), &value};
}

} // namespace horopter::rna
