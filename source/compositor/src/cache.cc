#include "cache.hh"

namespace horopter::compositor {

const Results *Cache::find(Key key)
{
  const auto place = places_.find(key);
  if (place == places_.end()) {
    return nullptr;
  }
  entries_.splice(entries_.begin(), entries_, place->second);
  return &place->second->results;
}

void Cache::put(Key key, const Results &results)
{
  if (admitted_ && !admitted_->contains(key)) {
    return;
  }
  entries_.push_front({key, results});
  places_[key] = entries_.begin();
  count(results, 1);
  while (bytes_ > budget_) {
    drop(std::prev(entries_.end()));
  }
}

void Cache::sweep()
{
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto entry = next++;
    if (admitted_ && !admitted_->contains(entry->key)) {
      drop(entry);
    }
  }
}

void Cache::count(const Results &results, int change)
{
  const auto count_pixels = [&](const Pixels &pixels) {
    const float *samples = pixels.samples().data();
    const int holders = holders_[samples] += change;
    if (holders == 0) {
      bytes_ -= pixels.samples().size_bytes();
      holders_.erase(samples);
    }
    else if (holders == change) {
      bytes_ += pixels.samples().size_bytes();
    }
  };
  for (const View &view : results) {
    count_pixels(view.color);
    for (const auto &[name, pass] : view.passes) {
      count_pixels(pass.pixels);
    }
  }
}

void Cache::drop(std::list<Entry>::iterator entry)
{
  count(entry->results, -1);
  places_.erase(entry->key);
  entries_.erase(entry);
}

} // namespace horopter::compositor
