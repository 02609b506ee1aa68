#pragma once

#include <memory>

namespace horopter::rna {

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

/// For editing: a copy of its own, if others share it.
template<typename T> T &own(std::shared_ptr<T> &pointer)
{
  if (!is_sole_owner(pointer)) {
    pointer = pointer ? std::make_shared<T>(*pointer) : std::make_shared<T>();
  }
  return *pointer;
}

} // namespace horopter::rna
