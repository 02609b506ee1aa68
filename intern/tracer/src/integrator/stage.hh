#pragma once

#include "geometry/bvh.hh"
#include "light/lamps.hh"
#include "light/sky.hh"
#include "light/suns.hh"
#include "volume/volumes.hh"

namespace horopter::tracer {

/// A scene made ready to trace. One serves both eyes, and each part keeps what the next frame does not
/// change.
struct Stage {
  std::shared_ptr<const Scene> scene;
  Surfaces surfaces;
  Bvh bvh{surfaces};
  Volumes volumes;
  Sky sky;
  Suns suns;
  Lamps lamps{surfaces};
  /// Whether anything moves while the shutter is open, or stops rays only by chance.
  bool has_blur_or_blend = false;
};

} // namespace horopter::tracer
