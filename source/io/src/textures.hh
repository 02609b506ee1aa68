#pragma once

#include "dna/object.hh"

#include <optional>

namespace horopter::io {

/// The file that `reference` means in a scene file that lies in `folder`. Takes Windows paths, the wrong
/// letter case, and paths of another machine whose files have been gathered near the scene.
std::optional<Path> find_file(const Path &folder, std::string reference);

/// What find_file() gives, or else where the file would be looked for first.
Path expected_file(const Path &folder, std::string reference);

/// Null, after a warning that names `scene`, if it cannot be found or read. Damage past its header is
/// warned of when it is decoded.
std::shared_ptr<const tracer::Texture> load_texture(const Path &scene, const std::string &reference);
std::shared_ptr<const tracer::Texture> embedded_texture(const Path &scene, const std::string &name,
                                                        std::string_view bytes);

/// Decodes it now, and gives null if it is damaged. For where a lost texture must not count as white.
std::shared_ptr<const tracer::Texture> if_sound(std::shared_ptr<const tracer::Texture> texture);

} // namespace horopter::io
