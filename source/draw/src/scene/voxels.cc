#include "scene/voxels.hh"

#include "base/parallel.hh"
#include "tracer/density.hh"

namespace horopter::draw {

namespace {

struct Cube {
  int side;
  std::vector<float3> voxels;

  float3 &at(int3 voxel) { return voxels[(size_t(voxel.z) * side + voxel.y) * side + voxel.x]; }
  /// Calls body(voxel) for each, on all threads.
  template<typename Body> void for_each(const Body &body)
  {
    parallel_for(side, [&](int z) {
      for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
          body(int3(x, y, z));
        }
      }
    });
  }
};

/// Sets each density to the share of the voxel's height that is inside the mesh. Every triangle adds or takes
/// away one in the columns that it crosses, and sums along the columns then count how often each point is
/// enclosed.
void fill_mesh(Cube &cube, const tracer::Mesh &mesh, const Bounds &box)
{
  // The odd fractions keep the columns off the edges of regular meshes.
  const float2 through(0.50137f, 0.49713f);
  const float3 scale = float3(float(cube.side)) / box.size();
  for (const auto &triangle : mesh.triangles) {
    const auto corner = [&](int index) { return (mesh.positions[triangle[index]] - box.min) * scale; };
    const float3 a = corner(0);
    const float3 ab = corner(1) - a;
    const float3 ac = corner(2) - a;
    const float area = ab.x * ac.y - ab.y * ac.x;
    const auto span = [&](int axis) {
      const auto [least, most] = std::minmax({0.0f, ab[axis], ac[axis]});
      const auto column = [&](float offset) {
        return int(std::clamp(a[axis] + offset, 0.0f, cube.side - 1.0f));
      };
      return int2(column(least), column(most));
    };
    if (!std::isnormal(area)) {
      continue;
    }
    const int2 columns = span(0);
    const int2 rows = span(1);
    for (int y = rows.x; y <= rows.y; y++) {
      for (int x = columns.x; x <= columns.y; x++) {
        const float2 p = float2(x, y) + through - float2(a.x, a.y);
        const float u = (p.x * ac.y - p.y * ac.x) / area;
        const float v = (ab.x * p.y - ab.y * p.x) / area;
        const float height = std::max(a.z + ab.z * u + ac.z * v, 0.0f);
        if (u < 0.0f || v < 0.0f || u + v > 1.0f || height >= cube.side) {
          continue;
        }
        const int z = int(height);
        cube.at({x, y, z}).x += std::copysign(z + 1.0f - height, area);
        if (z + 1 < cube.side) {
          cube.at({x, y, z + 1}).x += std::copysign(height - z, area);
        }
      }
    }
  }
  const size_t layer = square(cube.side);
  for (size_t index = layer; index < cube.voxels.size(); index++) {
    cube.voxels[index].x += cube.voxels[index - layer].x;
  }
  for (float3 &voxel : cube.voxels) {
    voxel.x = std::min(std::abs(voxel.x), 1.0f);
  }
}

void apply_pattern(Cube &cube, const VoxelRecipe &recipe)
{
  const bool in_world = recipe.pattern.space == tracer::TextureSpace::World;
  cube.for_each([&](int3 voxel) {
    float &density = cube.at(voxel).x;
    if (!recipe.mesh || density > 0.0f) {
      const float3 local =
          recipe.box.min + recipe.box.size() * (float3(voxel) + float3(0.5f)) / float(cube.side);
      const float3 position = in_world ? transform_point(recipe.pose, local) : local;
      density = (recipe.mesh ? density : 1.0f) * tracer::pattern_at(recipe.pattern, position);
    }
  });
}

/// Sums the density from each voxel along `direction`, slice by slice from the far side. Gives metres.
std::vector<float> columns_along(Cube &cube, const float3 &direction, const float4x4 &box_to_world)
{
  const float3 size(std::abs(direction.x), std::abs(direction.y), std::abs(direction.z));
  const int axis = size.x == max_component(size) ? 0 : size.y == max_component(size) ? 1 : 2;
  const int across = (axis + 1) % 3;
  const int down = (axis + 2) % 3;
  const float3 step = direction / size[axis];
  const float metres = length(transform_direction(box_to_world, step)) / cube.side;
  const int2 whole(step[across] < 0.0f ? -1 : 0, step[down] < 0.0f ? -1 : 0);
  const float2 part = float2(step[across], step[down]) - float2(whole);

  std::vector<float> columns(cube.voxels.size());
  // What has been summed up to the last slice's near side, with a rim of zeros.
  const int stride = cube.side + 2;
  std::vector<float> beyond(square(stride));
  std::vector<float> next = beyond;
  for (int count = 0; count < cube.side; count++) {
    int3 voxel(0);
    voxel[axis] = step[axis] > 0.0f ? cube.side - 1 - count : count;
    for (voxel[down] = 0; voxel[down] < cube.side; voxel[down]++) {
      for (voxel[across] = 0; voxel[across] < cube.side; voxel[across]++) {
        const int here = (voxel[down] + 1) * stride + voxel[across] + 1;
        const float *from = &beyond[here + whole.y * stride + whole.x];
        const float sum =
            mix(mix(from[0], from[1], part.x), mix(from[stride], from[stride + 1], part.x), part.y);
        const float own = cube.at(voxel).x * metres;
        columns[&cube.at(voxel) - cube.voxels.data()] = sum + 0.5f * own;
        next[here] = sum + own;
      }
    }
    std::swap(beyond, next);
  }
  return columns;
}

} // namespace

float4x4 VoxelRecipe::box_to_world() const
{
  return float4x4().setScale(box.size()) * float4x4().setTranslation(box.min) * pose;
}

std::vector<float3> make_voxels(const VoxelRecipe &recipe)
{
  Cube cube{recipe.side, std::vector<float3>(size_t(recipe.side) * square(recipe.side), float3(0.0f))};
  if (recipe.mesh) {
    fill_mesh(cube, *recipe.mesh, recipe.box);
  }
  apply_pattern(cube, recipe);

  const float4x4 to_world = recipe.box_to_world();
  const std::array<float3, 7> directions{transform_direction(to_world.inverse(), recipe.sun_direction),
                                         float3(1, 0, 0),
                                         float3(-1, 0, 0),
                                         float3(0, 1, 0),
                                         float3(0, -1, 0),
                                         float3(0, 0, 1),
                                         float3(0, 0, -1)};
  std::array<std::vector<float>, 7> columns;
  parallel_for(7, [&](int index) { columns[index] = columns_along(cube, directions[index], to_world); });
  for (size_t index = 0; index < cube.voxels.size(); index++) {
    // The harmonic mean, since most light comes by the clearest way.
    float clearness = 0.0f;
    for (int way = 1; way < 7; way++) {
      clearness += 1.0f / (columns[way][index] + 1e-12f);
    }
    cube.voxels[index].y = std::min(columns[0][index], 6e4f);
    cube.voxels[index].z = std::min(6.0f / clearness, 6e4f);
  }
  return std::move(cube.voxels);
}

} // namespace horopter::draw
