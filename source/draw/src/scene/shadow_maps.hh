#pragma once

#include "scene/draw_list.hh"

namespace horopter::draw {

/// Layers of depth as lights see them. They serve both eyes, and the next frame wherever nothing has moved.
class ShadowMaps {
public:
  explicit ShadowMaps(int side) : side_(side) {}

  /// One layer for each of `views`; one with none is not drawn. Returns the texels drawn.
  int64_t update(const StoredScene &scene, Shaders &shaders,
                 const std::vector<std::optional<Viewpoint>> &views, std::span<const Bounds> changes);

  int side() const { return side_; }
  const gpu::Texture &texture() const { return texture_; }

private:
  Imath::Box2i texels_under(const Viewpoint &view, std::span<const Bounds> boxes) const;
  void draw(const StoredScene &scene, Shaders &shaders, int layer, const Imath::Box2i &texels) const;

  int side_;
  gpu::Texture texture_;
  std::vector<std::optional<Viewpoint>> views_;
};

} // namespace horopter::draw
