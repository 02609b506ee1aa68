#include "rna/collection.hh"

#include "base/text.hh"

namespace horopter::rna {

namespace {

/// Whether nothing else, on any thread, can still read what it points to.
template<typename T> bool is_sole_owner(const std::shared_ptr<T> &pointer)
{
  if (pointer.use_count() != 1) {
    return false;
  }
  // Dropping a copy synchronises with the threads that dropped theirs.
  std::shared_ptr<T>(pointer).reset();
  return true;
}

template<typename T> T &own(std::shared_ptr<T> &pointer)
{
  if (!is_sole_owner(pointer)) {
    pointer = pointer ? std::make_shared<T>(*pointer) : std::make_shared<T>();
  }
  return *pointer;
}

} // namespace

Ref Box::edit()
{
  if (type_ != nullptr && !is_sole_owner(data_)) {
    data_ = type_->copy(data_.get());
  }
  return {type_, data_.get()};
}

struct Items::Names {
  std::vector<std::string> list;
  std::map<std::string, int, std::less<>> index;
};

const std::vector<std::string> &Items::names() const
{
  static const std::vector<std::string> none;
  return names_ ? names_->list : none;
}

std::optional<int> Items::index_of(std::string_view name) const
{
  if (!names_) {
    return std::nullopt;
  }
  const auto found = names_->index.find(name);
  return found == names_->index.end() ? std::nullopt : std::optional(found->second);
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

Box &Items::edit_box(int index)
{
  return own(boxes_)[index];
}

void Items::put_box(std::string_view name, Box box)
{
  if (const std::optional<int> index = index_of(name)) {
    edit_box(*index) = std::move(box);
    return;
  }
  std::string key(name);
  Names &all = own(names_);
  all.index.emplace(key, size());
  all.list.push_back(std::move(key));
  own(boxes_).push_back(std::move(box));
}

void Items::remove(std::string_view name)
{
  const int removed = require(name);
  Names &all = own(names_);
  all.index.erase(all.list[removed]);
  all.list.erase(all.list.begin() + removed);
  for (auto &[key, index] : all.index) {
    index -= index > removed ? 1 : 0;
  }
  std::vector<Box> &boxes = own(boxes_);
  boxes.erase(boxes.begin() + removed);
}

void Items::rename(std::string_view from, std::string_view to)
{
  const int index = require(from);
  Names &all = own(names_);
  all.index.erase(all.list[index]);
  all.list[index] = to;
  all.index.emplace(to, index);
}

} // namespace horopter::rna
