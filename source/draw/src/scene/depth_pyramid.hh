#pragma once

#include "gpu/texture.hh"
#include "scene/viewpoint.hh"

namespace horopter::draw {

/// The farthest depth in blocks of a view, at several sizes of block.
class DepthPyramid {
public:
  /// Reads a depth texture, and waits for it.
  explicit DepthPyramid(const gpu::Texture &depth);

  /// True only if every point of the box is behind what has been drawn. For viewpoints with no ring.
  bool hides(const Bounds &box, const Viewpoint &viewpoint) const;

private:
  struct Level {
    int2 size;
    std::vector<float> depths;
  };

  int2 size_;
  /// From blocks of 2x2 pixels up.
  std::vector<Level> levels_;
};

} // namespace horopter::draw
