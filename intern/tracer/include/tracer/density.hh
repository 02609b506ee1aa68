#pragma once

#include "tracer/scene.hh"

namespace horopter::tracer {

/// A sparse box of voxels, held in bricks of 8x8x8.
class DensityGrid {
public:
  static constexpr int brick_side = 8;
  /// Of the box, counting empty ones.
  static constexpr int64_t most_bricks = int64_t(1) << 27;

  /// Holds the voxels from `first` to `last`, both included, all zero. A voxel's centre is at its index.
  /// Throws if the box is too large.
  DensityGrid(int3 first, int3 last, const float4x4 &index_to_object);

  /// Negative values and NaN count as zero.
  void set(int3 voxel, float value);
  float voxel(int3 voxel) const;
  /// Trilinear, at a position in object space.
  float at(const float3 &position) const;
  /// The least and the most that at() gives in a box of object space.
  float2 range(const Bounds &box) const;
  /// In object space: at() is zero outside.
  Bounds bounds() const;

private:
  int brick_at(int3 local) const;

  int3 first_;
  int3 size_;
  int3 bricks_;
  float4x4 index_to_object_;
  float4x4 object_to_index_;
  /// Into `values_`, in bricks. Brick 0 is all zero, and shared.
  std::vector<int32_t> brick_of_cell_;
  std::vector<float> values_;
};

/// The value of a volume's pattern at a position in its own space, object or world.
float pattern_at(const Volume &volume, const float3 &position);

/// Bounds on that value, (least, most), in a box of the same space.
float2 pattern_range(const Volume &volume, const Bounds &box);

/// The box around the sphere that the world's volume fills. `contents` bounds the meshes and the lamps.
Bounds world_volume_box(const Bounds &contents, const float3 &camera);

} // namespace horopter::tracer
