#pragma once

#include "layer.hh"

#include <list>
#include <set>
#include <unordered_map>

namespace horopter::compositor {

/// Results by key. Beyond the budget, what has gone longest unused is dropped.
class Cache {
public:
  explicit Cache(size_t budget) : budget_(budget) {}

  const Results *find(Key key);
  void put(Key key, const Results &results);
  /// From now on, put() ignores all other keys.
  void admit_only(std::set<Key> keys) { admitted_ = std::move(keys); }
  /// Drops what is no longer admitted.
  void sweep();
  /// Pixels that several results share count once.
  size_t bytes() const { return bytes_; }

private:
  struct Entry {
    Key key;
    Results results;
  };

  void count(const Results &results, int change);
  void drop(std::list<Entry>::iterator entry);

  size_t budget_;
  size_t bytes_ = 0;
  std::optional<std::set<Key>> admitted_;
  /// The most recently used first.
  std::list<Entry> entries_;
  std::unordered_map<Key, std::list<Entry>::iterator> places_;
  std::unordered_map<const float *, int> holders_;
};

} // namespace horopter::compositor
