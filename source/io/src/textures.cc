#include "textures.hh"

#include "base/log.hh"
#include "base/text.hh"
#include "image/load.hh"

namespace horopter::io {

namespace {

std::optional<Path> find_ignoring_case(Path found, std::span<const Path> names)
{
  std::error_code unreadable;
  for (const Path &name : names) {
    if (std::filesystem::exists(found / name, unreadable)) {
      found /= name;
      continue;
    }
    const std::filesystem::directory_iterator entries(found, unreadable);
    const auto match = std::ranges::find_if(entries, [&](const std::filesystem::directory_entry &entry) {
      return lowercase(entry.path().filename().native()) == lowercase(name.native());
    });
    if (match == end(entries)) {
      return std::nullopt;
    }
    found = match->path();
  }
  return std::filesystem::is_regular_file(found, unreadable) ? std::optional(found) : std::nullopt;
}

template<typename Read> auto or_warning(const Path &scene, const Read &read) -> decltype(read())
{
  try {
    return read();
  }
  catch (const Error &error) {
    warn("{}: a texture is left out: {}", scene.filename(), error.what());
    return {};
  }
}

std::shared_ptr<const tracer::Texture> texture_of(const Path &scene, image::TextureDecoder decode)
{
  return std::make_shared<const tracer::Texture>([scene, decode = std::move(decode)] {
    image::TexturePicture picture = or_warning(scene, decode);
    return tracer::Bitmap{picture.size, std::move(picture.pixels)};
  });
}

} // namespace

std::optional<Path> find_file(const Path &folder, std::string reference)
{
  std::ranges::replace(reference, '\\', '/');
  const Path path(trim(reference));
  const std::vector<Path> names(path.begin(), path.end());
  for (size_t skipped = 0; skipped < names.size(); skipped++) {
    if (std::optional<Path> found = find_ignoring_case(folder, std::span(names).subspan(skipped))) {
      return found;
    }
  }
  return find_ignoring_case(folder, std::array{Path("textures"), path.filename()});
}

Path expected_file(const Path &folder, std::string reference)
{
  std::ranges::replace(reference, '\\', '/');
  return find_file(folder, reference).value_or(folder / reference);
}

std::shared_ptr<const tracer::Texture> load_texture(const Path &scene, const std::string &reference)
{
  return or_warning(scene, [&] {
    const std::optional<Path> path = find_file(scene.parent_path(), reference);
    if (!path) {
      throw Error("{} is missing", reference);
    }
    return texture_of(scene, image::open_texture(*path));
  });
}

std::shared_ptr<const tracer::Texture> embedded_texture(const Path &scene, const std::string &name,
                                                        std::string_view bytes)
{
  return or_warning(scene, [&] { return texture_of(scene, image::open_texture(std::string(bytes), name)); });
}

std::shared_ptr<const tracer::Texture> if_sound(std::shared_ptr<const tracer::Texture> texture)
{
  return texture && !texture->bitmap().pixels.empty() ? std::move(texture) : nullptr;
}

} // namespace horopter::io
