#pragma once

#include "scene/stored_scene.hh"
#include "scene/voxels.hh"

namespace horopter::draw {

/// The volumes of a scene, as volumes.glsl takes them.
class Volumes {
public:
  /// Makes voxels again only for what has changed.
  void update(const StoredScene &scene, const float3 &camera_position, const float3 &sun_direction);

  int count() const { return int(recipes_.size()); }
  void bind(gpu::Pass &pass) const;

private:
  void update_voxels(std::vector<VoxelRecipe> recipes);

  std::vector<VoxelRecipe> recipes_;
  /// The cubes of `recipes_`, one after another.
  std::vector<float3> voxels_;
  gpu::Texture texture_;
  gpu::Buffer block_;
  bool has_warned_ = false;
};

} // namespace horopter::draw
