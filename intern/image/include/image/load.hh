#pragma once

#include "base/error.hh"
#include "image/buffer.hh"

#include <array>
#include <functional>
#include <span>
#include <vector>

// Pictures for scenes: rows from the top, as stored, whatever EXIF says. Safe on any thread.

namespace horopter::image {

struct TexturePicture {
  int2 size{0};
  /// RGBA as the file encodes it, with straight alpha.
  std::vector<std::array<uint8_t, 4>> pixels;
};

/// Holds a file's bytes, and throws if its pixels prove damaged.
using TextureDecoder = std::function<TexturePicture()>;

/// These throw if the header is bad.
TextureDecoder open_texture(const Path &path);
/// From a file's bytes, whose type is found from them. Errors call it `name`.
TextureDecoder open_texture(std::string bytes, const std::string &name);

struct LightPicture {
  int2 size{0};
  /// Linear, finite and not negative.
  std::vector<float3> pixels;
};

LightPicture load_light(const Path &path);

/// The bytes of a JPEG file, for a picture inside a document.
std::string encode_jpeg(const Bytes &pixels);

} // namespace horopter::image
