#pragma once

#include "rna/type.hh"

#include <optional>

// These are values, but copies share their memory until one is edited. That makes a whole document cheap to
// copy, to keep for undo and to hand to another thread. A reference from edit() lasts until the next copy.

namespace horopter::rna {

/// A struct of any described type, or nothing.
class Box {
public:
  Box() = default;
  /// With the type's defaults.
  explicit Box(const Type &type) : Box(ConstRef{&type, type.defaults()}) {}
  explicit Box(ConstRef value) : type_(value.type), data_(value.type->copy(value.data)) {}

  const Type *type() const { return type_; }
  ConstRef ref() const { return {type_, data_.get()}; }
  Ref edit();

  /// `T` must be the type held.
  template<typename T> const T &as() const { return *static_cast<const T *>(data_.get()); }
  template<typename T> T &edit_as() { return *static_cast<T *>(edit().data); }

private:
  const Type *type_ = nullptr;
  std::shared_ptr<void> data_;
};

/// Structs with unique names, in the order of their adding. Changing or adding one leaves nearly all memory
/// shared with the copies.
class Items {
public:
  int size() const { return size_; }
  bool empty() const { return size() == 0; }
  std::vector<std::string> names() const;
  const std::string &name(int index) const;
  std::optional<int> index_of(std::string_view name) const;
  bool contains(std::string_view name) const { return index_of(name).has_value(); }
  /// Throws a UsageError with the nearest name.
  int require(std::string_view name) const;
  /// `wanted`, or that with a free ending such as .001.
  std::string free_name(std::string_view wanted) const;

  const Box &box(int index) const;
  Box &edit_box(int index);
  /// Replaces an item of that name, or adds one.
  void put_box(std::string_view name, Box box);
  void remove(std::string_view name);
  /// `to` must be free.
  void rename(std::string_view from, std::string_view to);

  /// True for copies that have not been edited since.
  bool shares_all_with(const Items &other) const { return boxes_ == other.boxes_ && names_ == other.names_; }

private:
  struct Names;
  struct Boxes;
  std::shared_ptr<Names> names_;
  std::shared_ptr<Boxes> boxes_;
  int size_ = 0;
};

template<typename T> class Collection : public Items {
public:
  using Element = T;

  struct Entry {
    const std::string &name;
    const T &item;
  };
  struct Iterator {
    const Collection *collection;
    int index;

    Entry operator*() const { return {collection->name(index), (*collection)[index]}; }
    void operator++() { index++; }
    bool operator==(const Iterator &) const = default;
  };

  /// `for (const auto &[name, item] : collection)`
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

  const T &operator[](int index) const { return box(index).template as<T>(); }
  const T &at(std::string_view name) const { return (*this)[require(name)]; }
  const T *find(std::string_view name) const
  {
    const std::optional<int> index = index_of(name);
    return index ? &(*this)[*index] : nullptr;
  }
  T &edit(std::string_view name) { return edit_box(require(name)).template edit_as<T>(); }
  void put(std::string_view name, const T &item) { put_box(name, Box(rna::ref(item))); }
  /// Under a free name, which it returns.
  std::string add(std::string_view wanted, const T &item)
  {
    std::string name = free_name(wanted);
    put(name, item);
    return name;
  }
};

template<typename T> inline constexpr Kind kind_of<Collection<T>> = Kind::Collection;

} // namespace horopter::rna
