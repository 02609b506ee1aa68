#pragma once

#include "gpu/handle.hh"

#include <cstddef>
#include <span>

namespace horopter::gpu {

/// Vertices, indices or a block of uniforms. Sizes and offsets are in bytes.
class Buffer {
public:
  /// Replaces the contents, without waiting for drawing that reads the old ones.
  template<typename Range> void assign(const Range &items) { assign_bytes(std::as_bytes(std::span(items))); }
  /// Grows to at least `size`, keeping the contents.
  void reserve(size_t size);
  void write(size_t offset, std::span<const std::byte> bytes) const;

private:
  friend class Pass;
  void assign_bytes(std::span<const std::byte> bytes);

  Handle handle_;
  size_t size_ = 0;
};

} // namespace horopter::gpu
