#include "image/buffer.hh"

#include <cstring>
#include <deque>
#include <mutex>
#include <sys/mman.h>

namespace horopter::image {
namespace {

constexpr size_t cache_line = 64;
constexpr size_t huge_page = size_t(2) << 20;

/// Keeps the large blocks that were freed last, for the next frame.
class BlockPool {
public:
  void *take(size_t bytes)
  {
    {
      const std::scoped_lock lock(mutex_);
      const auto found = std::ranges::find(spare_, bytes, &Block::bytes);
      if (found != spare_.end()) {
        void *memory = found->memory;
        spare_bytes_ -= bytes;
        spare_.erase(found);
        return memory;
      }
    }
    void *memory = operator new(bytes, std::align_val_t(huge_page));
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }

  void give(void *memory, size_t bytes)
  {
    const std::scoped_lock lock(mutex_);
    spare_.push_front({memory, bytes});
    spare_bytes_ += bytes;
    while (spare_bytes_ > most_spare_bytes) {
      spare_bytes_ -= spare_.back().bytes;
      operator delete(spare_.back().memory, std::align_val_t(huge_page));
      spare_.pop_back();
    }
  }

private:
  struct Block {
    void *memory;
    size_t bytes;
  };
  static constexpr size_t most_spare_bytes = size_t(384) << 20;

  std::mutex mutex_;
  std::deque<Block> spare_;
  size_t spare_bytes_ = 0;
};

} // namespace

std::shared_ptr<void> allocate(size_t bytes)
{
  bytes += cache_line;
  if (bytes < huge_page / 2) {
    return {operator new(bytes, std::align_val_t(cache_line)),
            [](void *memory) { operator delete(memory, std::align_val_t(cache_line)); }};
  }
  // Never destroyed, because static buffers may outlive any other static.
  static BlockPool &pool = *new BlockPool;
  bytes = (bytes + huge_page - 1) / huge_page * huge_page;
  return {pool.take(bytes), [bytes](void *memory) { pool.give(memory, bytes); }};
}

Rect intersection(const Rect &a, const Rect &b)
{
  const int2 origin(std::max(a.origin.x, b.origin.x), std::max(a.origin.y, b.origin.y));
  const int2 end(std::min(a.end().x, b.end().x), std::min(a.end().y, b.end().y));
  const Rect common{origin, end - origin};
  return common.is_empty() ? Rect() : common;
}

Rect bounding(const Rect &a, const Rect &b)
{
  if (a.is_empty() || b.is_empty()) {
    return a.is_empty() ? b : a;
  }
  const int2 origin(std::min(a.origin.x, b.origin.x), std::min(a.origin.y, b.origin.y));
  const int2 end(std::max(a.end().x, b.end().x), std::max(a.end().y, b.end().y));
  return {origin, end - origin};
}

template<typename T> Buffer<T> Buffer<T>::zeros(Rect window, int channels)
{
  Buffer buffer(window, channels);
  std::ranges::fill(buffer.samples(), T(0));
  return buffer;
}

template<typename T> Buffer<T> Buffer<T>::over(const Rect &window) const
{
  if (window == window_) {
    return *this;
  }
  Buffer result =
      intersection(window, window_) == window ? Buffer(window, channels_) : zeros(window, channels_);
  result.paste(*this);
  return result;
}

template<typename T> Buffer<T> Buffer<T>::clone() const
{
  Buffer result(window_, channels_);
  result.paste(*this);
  return result;
}

template<typename T> void Buffer<T>::paste(const Buffer &source)
{
  const Rect common = intersection(window_, source.window_);
  for (int y = common.origin.y; y < common.end().y; y++) {
    std::memcpy(at(common.origin.x, y), source.at(common.origin.x, y), sizeof(T) * channels_ * common.size.x);
  }
}

template class Buffer<float>;
template class Buffer<uint8_t>;
template class Buffer<uint16_t>;

} // namespace horopter::image
