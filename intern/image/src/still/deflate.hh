#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace horopter::image {

struct Compressed {
  std::shared_ptr<void> memory;
  std::string_view bytes;
};

/// A zlib stream for predicted pixels, made on all threads. It codes runs and single bytes only: grain
/// defeats a search for longer matches, so this is about as small as zlib's and many times quicker.
Compressed compress_residuals(std::span<const uint8_t> bytes);

} // namespace horopter::image
