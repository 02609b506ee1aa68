#include "base/error.hh"
#include "tracer/density.hh"

#include <Imath/ImathBoxAlgo.h>

namespace horopter::tracer {

namespace {

constexpr int side = DensityGrid::brick_side;
constexpr int brick_voxels = side * side * side;

int place_in_brick(int3 local)
{
  return ((local.z & (side - 1)) * side + (local.y & (side - 1))) * side + (local.x & (side - 1));
}

int3 floor_of(const float3 &p)
{
  const auto whole = [](float value) { return int(std::floor(std::clamp(value, -1e9f, 1e9f))); };
  return {whole(p.x), whole(p.y), whole(p.z)};
}

bool is_inside(int3 local, int3 size)
{
  return unsigned(local.x) < unsigned(size.x) && unsigned(local.y) < unsigned(size.y) &&
         unsigned(local.z) < unsigned(size.z);
}

} // namespace

DensityGrid::DensityGrid(int3 first, int3 last, const float4x4 &index_to_object)
    : first_(first), index_to_object_(index_to_object), object_to_index_(index_to_object.inverse())
{
  const Imath::V3d size = Imath::V3d(last) - Imath::V3d(first) + Imath::V3d(1.0);
  const auto bricks = [](double voxels) { return std::ceil(std::max(voxels, 1.0) / side); };
  if (bricks(size.x) * bricks(size.y) * bricks(size.z) > double(most_bricks)) {
    throw Error("a grid of {}x{}x{} voxels is larger than the limit of 4096 cubed", size.x, size.y, size.z);
  }
  bricks_ = int3(bricks(size.x), bricks(size.y), bricks(size.z));
  size_ = int3(std::max(size.x, 1.0), std::max(size.y, 1.0), std::max(size.z, 1.0));
  brick_of_cell_.resize(size_t(bricks_.x) * bricks_.y * bricks_.z);
  values_.resize(brick_voxels);
}

int DensityGrid::brick_at(int3 local) const
{
  return (int(unsigned(local.z) / side) * bricks_.y + int(unsigned(local.y) / side)) * bricks_.x +
         int(unsigned(local.x) / side);
}

void DensityGrid::set(int3 voxel, float value)
{
  const int3 local = voxel - first_;
  if (!is_inside(local, size_)) {
    return;
  }
  value = value > 0.0f && value < infinity ? value : 0.0f;
  int32_t &brick = brick_of_cell_[brick_at(local)];
  if (brick == 0) {
    if (value == 0.0f) {
      return;
    }
    brick = int32_t(values_.size() / brick_voxels);
    values_.resize(values_.size() + brick_voxels);
  }
  values_[size_t(brick) * brick_voxels + place_in_brick(local)] = value;
}

float DensityGrid::voxel(int3 voxel) const
{
  const int3 local = voxel - first_;
  if (!is_inside(local, size_)) {
    return 0.0f;
  }
  return values_[size_t(brick_of_cell_[brick_at(local)]) * brick_voxels + place_in_brick(local)];
}

[[gnu::flatten]] float DensityGrid::at(const float3 &position) const
{
  const float3 index = transform_point(object_to_index_, position);
  const int3 low = floor_of(index);
  const float3 past = index - float3(low);
  const auto blend = [&](const auto &corner) {
    const auto line = [&](int y, int z) { return mix(corner(0, y, z), corner(1, y, z), past.x); };
    return mix(mix(line(0, 0), line(1, 0), past.y), mix(line(0, 1), line(1, 1), past.y), past.z);
  };
  const int3 local = low - first_;
  if (is_inside(local, size_ - int3(1))) {
    // The eight corners may lie in as many bricks. Each axis adds its own part to a corner's brick and place.
    const std::array<int3, 2> ends{local, local + int3(1)};
    std::array<int3, 2> bricks, places;
    for (int end = 0; end < 2; end++) {
      bricks[end] = {brick_at({ends[end].x, 0, 0}), brick_at({0, ends[end].y, 0}),
                     brick_at({0, 0, ends[end].z})};
      places[end] = {place_in_brick({ends[end].x, 0, 0}), place_in_brick({0, ends[end].y, 0}),
                     place_in_brick({0, 0, ends[end].z})};
    }
    return blend([&](int x, int y, int z) {
      const size_t brick = brick_of_cell_[bricks[x].x + bricks[y].y + bricks[z].z];
      return values_[brick * brick_voxels + places[x].x + places[y].y + places[z].z];
    });
  }
  return blend([&](int x, int y, int z) { return voxel(low + int3(x, y, z)); });
}

float2 DensityGrid::range(const Bounds &box) const
{
  const Bounds indices = Imath::transform(box, object_to_index_);
  int3 low = floor_of(indices.min);
  int3 high = floor_of(indices.max) + int3(1);
  for (int axis = 0; axis < 3; axis++) {
    low[axis] = std::clamp(low[axis], first_[axis] - 1, first_[axis] + size_[axis]);
    high[axis] = std::clamp(high[axis], first_[axis] - 1, first_[axis] + size_[axis]);
  }
  float2 range(infinity, 0.0f);
  for (int z = low.z; z <= high.z; z++) {
    for (int y = low.y; y <= high.y; y++) {
      for (int x = low.x; x <= high.x; x++) {
        const float value = voxel({x, y, z});
        range = {std::min(range.x, value), std::max(range.y, value)};
      }
    }
  }
  return range;
}

Bounds DensityGrid::bounds() const
{
  return Imath::transform(Bounds(float3(first_ - int3(1)), float3(first_ + size_)), index_to_object_);
}

} // namespace horopter::tracer
