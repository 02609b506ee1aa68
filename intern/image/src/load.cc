#include "image/load.hh"

#include "image/color.hh"
#include "still/still.hh"

#include <bit>

namespace horopter::image {
namespace {

TexturePicture to_texture(const Bytes &bytes)
{
  TexturePicture texture{bytes.size()};
  texture.pixels.resize(size_t(bytes.size().x) * bytes.size().y);
  const uint8_t *in = bytes.row(0);
  const int channels = bytes.channels();
  const uint32_t opaque = channels == 3 ? 0xff000000 : 0;
  for (auto &pixel : texture.pixels) {
    uint32_t word = 0;
    std::memcpy(&word, in, sizeof(word));
    pixel = std::bit_cast<std::array<uint8_t, 4>>(word | opaque);
    in += channels;
  }
  return texture;
}

Bytes narrowed(const Samples &samples)
{
  if (const auto *words = std::get_if<Words>(&samples)) {
    Bytes bytes(words->size(), words->channels());
    std::ranges::transform(words->samples(), bytes.row(0),
                           [](uint16_t word) { return uint8_t((word + 128) / 257); });
    return bytes;
  }
  const auto *pixels = std::get_if<Pixels>(&samples);
  return pixels ? to_bytes(*pixels, pixels->size()) : std::get<Bytes>(samples);
}

Stored decode_still(std::string_view bytes, const std::string &name, Reading reading)
{
  if (bytes.empty()) {
    fail_as_damaged(name, "it is empty");
  }
  if (bytes.starts_with("\x89PNG")) {
    return decode_png(bytes, name, reading);
  }
  if (bytes.starts_with("\xff\xd8")) {
    return decode_jpeg(bytes, name, reading);
  }
  const bool is_webp = bytes.starts_with("RIFF") && bytes.substr(4, 8).ends_with("WEBP");
  return decode_other(bytes, is_webp ? ".webp" : lowercase_extension(name), name, reading);
}

/// The first view's display window.
Pixels load_color(const Path &path)
{
  const Image image =
      is_exr(path) ? read_exr(path, false) : to_image(to_frame(read_still(path, Reading::Pixels), "", path));
  return image.views().front().color.over(image.format.window());
}

} // namespace

Stored read_still(const Path &path, Reading reading)
{
  // Recycled memory: a string's fresh pages would cost more than decoding an uncompressed picture.
  std::shared_ptr<void> memory;
  const auto room_for = [&](size_t size) { return static_cast<char *>((memory = allocate(size)).get()); };
  return decode_still(read_file(path, room_for), path, reading);
}

Header read_still_header(const Path &path)
{
  return is_exr(path) ? read_exr_header(path) : read_still(path, Reading::Header).header;
}

bool have_stamp(const std::vector<Path> &files, const std::string &stamp, int frame)
{
  try {
    return std::ranges::all_of(std::views::enumerate(files), [&](const auto &entry) {
      const auto &[place, file] = entry;
      return !is_movie(file) && read_still_header(file).origin.stamp == file_stamp(stamp, frame, int(place));
    });
  }
  catch (const Error &) {
    return false;
  }
}

TextureDecoder open_texture(const Path &path)
{
  if (is_exr(path)) {
    return [pixels = narrowed(load_color(path))] { return to_texture(pixels); };
  }
  return open_texture(read_file(path), path);
}

TextureDecoder open_texture(std::string bytes, const std::string &name)
{
  decode_still(bytes, name, Reading::Header);
  return [name, bytes = std::move(bytes)] {
    return to_texture(narrowed(decode_still(bytes, name, Reading::Pixels).views.front()));
  };
}

LightPicture load_light(const Path &path)
{
  const Pixels color = load_color(path);
  LightPicture light{color.size()};
  light.pixels.resize(size_t(color.size().x) * color.size().y);
  const float *in = color.row(0);
  for (float3 &pixel : light.pixels) {
    pixel = float3(std::max(in[0], 0.0f), std::max(in[1], 0.0f), std::max(in[2], 0.0f));
    in += 4;
  }
  return light;
}

} // namespace horopter::image
