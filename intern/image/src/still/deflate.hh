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
/// Noise is stored as it is, because some readers of TIFF have room for no more than zlib would make.
Compressed compress_residuals(std::span<const uint8_t> bytes);

} // namespace horopter::image
