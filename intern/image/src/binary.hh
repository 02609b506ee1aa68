#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace horopter::image {

/// The number in `length` bytes, most significant first. Bytes past the end count as zero.
inline uint64_t big_endian(std::string_view bytes, size_t offset, size_t length)
{
  uint64_t value = 0;
  for (size_t at = offset; at < offset + length; at++) {
    value = value << 8 | (at < bytes.size() ? uint8_t(bytes[at]) : 0);
  }
  return value;
}

inline std::string to_big_endian(uint64_t value, size_t length)
{
  std::string bytes(length, '\0');
  for (; length > 0; length--, value >>= 8) {
    bytes[length - 1] = char(value);
  }
  return bytes;
}

} // namespace horopter::image
