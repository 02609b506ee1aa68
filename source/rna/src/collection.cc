#include "rna/collection.hh"

#include "base/text.hh"

#include "sharing.hh"

namespace horopter::rna {

namespace {

/// A list in runs of equal length, each of which is shared between copies until it is edited.
template<typename T> class Runs {
public:
  const T &operator[](int index) const { return (*runs_[index / length])[index % length]; }
  T &edit(int index) { return own(runs_[index / length])[index % length]; }

  void push_back(T value)
  {
    if (runs_.empty() || runs_.back()->size() == length) {
      runs_.emplace_back();
    }
    own(runs_.back()).push_back(std::move(value));
  }

  void erase(int index)
  {
    auto run = runs_.begin() + index / length;
    std::vector<T> *shortened = &own(*run);
    shortened->erase(shortened->begin() + index % length);
    while (++run != runs_.end()) {
      std::vector<T> &next = own(*run);
      shortened->push_back(std::move(next.front()));
      next.erase(next.begin());
      shortened = &next;
    }
    if (shortened->empty()) {
      runs_.pop_back();
    }
  }

private:
  static constexpr int length = 128;
  std::vector<std::shared_ptr<std::vector<T>>> runs_;
};

} // namespace

Ref Box::edit()
{
  if (type_ != nullptr && !is_sole_owner(data_)) {
    data_ = type_->copy(data_.get());
  }
  return {type_, data_.get()};
}

struct Items::Boxes : Runs<Box> {};

struct Items::Names {
  using Index = std::map<std::string, int, std::less<>>;

  static size_t shelf_of(std::string_view name) { return std::hash<std::string_view>()(name) % shelf_count; }
  Index &edit_index(std::string_view name) { return own(shelves[shelf_of(name)]); }

  static constexpr size_t shelf_count = 256;
  Runs<std::string> list;
  /// The index is split by hash, so that a new name copies only a part of it.
  std::array<std::shared_ptr<Index>, shelf_count> shelves;
};

std::vector<std::string> Items::names() const
{
  return {std::from_range,
          std::views::iota(0, size_) | std::views::transform([&](int index) { return name(index); })};
}

const std::string &Items::name(int index) const
{
  return names_->list[index];
}

std::optional<int> Items::index_of(std::string_view name) const
{
  const Names::Index *index = names_ ? names_->shelves[Names::shelf_of(name)].get() : nullptr;
  if (index == nullptr) {
    return std::nullopt;
  }
  const auto found = index->find(name);
  return found == index->end() ? std::nullopt : std::optional(found->second);
}

int Items::require(std::string_view name) const
{
  if (const std::optional<int> index = index_of(name)) {
    return *index;
  }
  throw UsageError("nothing is called '{}'{}", name,
                   empty() ? "" : fmt::format(". Did you mean '{}'?", nearest_name(name, names())));
}

std::string Items::free_name(std::string_view wanted) const
{
  if (!contains(wanted)) {
    return std::string(wanted);
  }
  const size_t dot = wanted.find_last_not_of("0123456789");
  if (dot != std::string_view::npos && wanted[dot] == '.' && wanted.size() - dot > 3) {
    wanted = wanted.substr(0, dot);
  }
  const auto numbered = [&](int number) { return fmt::format("{}.{:03}", wanted, number); };
  // Bisection keeps an import of many namesakes quick. It ends on a free number that follows a taken one.
  int taken = 0;
  int free = 1;
  for (; contains(numbered(free)); free *= 2) {
    taken = free;
  }
  while (free - taken > 1) {
    const int middle = (taken + free) / 2;
    (contains(numbered(middle)) ? taken : free) = middle;
  }
  return numbered(free);
}

const Box &Items::box(int index) const
{
  return (*boxes_)[index];
}

Box &Items::edit_box(int index)
{
  return own(boxes_).edit(index);
}

void Items::put_box(std::string_view name, Box box)
{
  if (const std::optional<int> index = index_of(name)) {
    edit_box(*index) = std::move(box);
    return;
  }
  std::string key(name);
  Names &all = own(names_);
  all.edit_index(key).emplace(key, size_++);
  all.list.push_back(std::move(key));
  own(boxes_).push_back(std::move(box));
}

void Items::remove(std::string_view name)
{
  const int removed = require(name);
  Names &all = own(names_);
  all.edit_index(name).erase(all.list[removed]);
  all.list.erase(removed);
  own(boxes_).erase(removed);
  size_--;
  for (std::shared_ptr<Names::Index> &shelf : all.shelves) {
    if (shelf && removed < size_) {
      for (int &index : std::views::values(own(shelf))) {
        index -= index > removed ? 1 : 0;
      }
    }
  }
}

void Items::rename(std::string_view from, std::string_view to)
{
  const int index = require(from);
  Names &all = own(names_);
  all.edit_index(from).erase(all.list[index]);
  all.edit_index(to).emplace(to, index);
  all.list.edit(index) = to;
}

} // namespace horopter::rna
