#pragma once

#include "render/frames.hh"

#include "image/source.hh"

namespace horopter::render {

/// The frames on disk that were rendered of a shot exactly as it now is, going by the stamps in them.
class FinishedRender {
public:
  /// An empty `pattern` is the shot's own output.
  FinishedRender(dna::Shot shot, const Path &pattern);

  /// With the shot's colour view applied. Nothing if the frame is missing, stale or unreadable.
  std::optional<image::Image> picture(int frame);

private:
  dna::Shot shot_;
  Path pattern_;
  std::optional<image::Source> files_;
  std::string stamp_;
};

/// The light that a display gives for a shot's linear picture.
image::Image as_displayed(const image::Image &picture, const image::ColorSettings &color);

} // namespace horopter::render
