#include "rna/collection.hh"

#include "base/text.hh"

#include "sharing.hh"

namespace horopter::rna {

namespace {

/// A list in short runs, each of which is shared between copies until it is edited.
template<typename T> class Runs {
public:
  const T &operator[](int index) const
  {
    const Run &run = runs_[run_of(index)];
    return (*run.items)[index - run.start];
  }

  T &edit(int index)
  {
    Run &run = runs_[run_of(index)];
    return own(run.items)[index - run.start];
  }

  void push_back(T value)
  {
    if (runs_.empty() || runs_.back().items->size() == longest) {
      runs_.push_back({runs_.empty() ? 0 : runs_.back().start + longest});
    }
    own(runs_.back().items).push_back(std::move(value));
  }

  void erase(int index)
  {
    const auto run = runs_.begin() + run_of(index);
    std::vector<T> &items = own(run->items);
    items.erase(items.begin() + index - run->start);
    std::for_each(run + 1, runs_.end(), [](Run &later) { later.start--; });
    if (items.empty()) {
      runs_.erase(run);
    }
  }

private:
  struct Run {
    int start;
    std::shared_ptr<std::vector<T>> items;
  };

  ptrdiff_t run_of(int index) const
  {
    // All but the last are full, unless items were removed.
    const auto next = runs_.begin() + index / longest + 1;
    const bool is_next = next == runs_.end() || next->start > index;
    return (is_next ? next : std::ranges::upper_bound(next, runs_.end(), index, {}, &Run::start)) -
           runs_.begin() - 1;
  }

  static constexpr int longest = 128;
  std::vector<Run> runs_;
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
  /// Each has a serial number, which is its index until an item is removed.
  Runs<std::pair<std::string, int>> list;
  int next_serial = 0;
  /// The serial numbers by name. They are split by hash, so that a new name copies only a part of them.
  std::array<std::shared_ptr<Index>, shelf_count> shelves;
};

std::vector<std::string> Items::names() const
{
  return {std::from_range,
          std::views::iota(0, size_) | std::views::transform([&](int index) { return name(index); })};
}

const std::string &Items::name(int index) const
{
  return names_->list[index].first;
}

std::optional<int> Items::index_of(std::string_view name) const
{
  const Names::Index *index = names_ ? names_->shelves[Names::shelf_of(name)].get() : nullptr;
  if (index == nullptr) {
    return std::nullopt;
  }
  const auto found = index->find(name);
  if (found == index->end()) {
    return std::nullopt;
  }
  const int serial = found->second;
  const int removed = names_->next_serial - size_;
  const int least = std::max(serial - removed, 0);
  const auto below_most = std::views::iota(least, std::min(serial, size_ - 1));
  return least +
         int(std::ranges::lower_bound(below_most, serial, {}, [&](int i) { return names_->list[i].second; }) -
             below_most.begin());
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
  all.edit_index(key).emplace(key, all.next_serial);
  all.list.push_back({std::move(key), all.next_serial++});
  size_++;
  own(boxes_).push_back(std::move(box));
}

void Items::remove(std::string_view name)
{
  const int removed = require(name);
  Names &all = own(names_);
  all.edit_index(name).erase(all.list[removed].first);
  all.list.erase(removed);
  own(boxes_).erase(removed);
  size_--;
}

void Items::rename(std::string_view from, std::string_view to)
{
  const int index = require(from);
  Names &all = own(names_);
  auto &[name, serial] = all.list.edit(index);
  all.edit_index(from).erase(name);
  all.edit_index(to).emplace(to, serial);
  name = to;
}

} // namespace horopter::rna
