#pragma once

#include "base/error.hh"
#include "optics/eye.hh"

#include <optional>

// Eyes that are told apart by their names: shot_L.png and shot_R.png, or left/shot.png and right/shot.png.

namespace horopter::image {

/// Blender's way: `_L` or `_R` before the extension.
Path with_eye_suffix(const Path &path, optics::Eye eye);

struct NamedEye {
  optics::Eye eye;
  /// What the other eye's file would be called.
  Path partner;
};

std::optional<NamedEye> eye_in_name(const Path &path);

} // namespace horopter::image
