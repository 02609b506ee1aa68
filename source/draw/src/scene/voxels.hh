#pragma once

#include "tracer/scene.hh"

namespace horopter::draw {

/// All that decides a volume's voxels. Its coefficients do not.
struct VoxelRecipe {
  /// With no mesh, the volume fills the sphere inside the box.
  std::shared_ptr<const tracer::Mesh> mesh;
  /// In the mesh's space.
  Bounds box;
  float4x4 pose;
  tracer::Volume pattern;
  /// In world space.
  float3 sun_direction{0.0f, 0.0f, 1.0f};
  int side = 64;

  /// From the unit cube to world space.
  float4x4 box_to_world() const;
  bool operator==(const VoxelRecipe &) const = default;
};

/// A cube of voxels, x fastest. Each holds the density, the density times metres from there towards the sun,
/// and an average of the same along the six axes.
std::vector<float3> make_voxels(const VoxelRecipe &recipe);

} // namespace horopter::draw
