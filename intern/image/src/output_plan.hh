#pragma once

#include "file_type.hh"
#include "image/delivery.hh"
#include "image/pattern.hh"

namespace horopter::image {

/// Which files a clip becomes, and what goes into each.
struct OutputPlan {
  struct Target {
    Pattern pattern;
    /// The one eye that it takes; otherwise it takes all that there is.
    std::optional<Eye> eye = {};
    bool has_suffix = false;

    Path path(int frame) const;
  };

  /// Throws if the output cannot hold the clip, whose eyes are of the format `eye` when they are written.
  OutputPlan(const Destination &destination, const OutputSettings &settings, const Clip &clip,
             const Format &eye);

  bool is_movie() const { return type->kind == FileType::Kind::Movie; }
  /// Whether the files hold light, not colours for a display.
  bool is_linear() const { return type->kind == FileType::Kind::Exr || bit_depth == 32; }

  const FileType *type = nullptr;
  /// Auto where the eyes are not packed into one picture.
  DisplayMode layout = DisplayMode::Auto;
  int bit_depth = 8;
  std::vector<Target> targets;
};

} // namespace horopter::image
