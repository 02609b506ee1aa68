#include "scene/lamp_grid.hh"

#include "base/parallel.hh"

#include <Imath/ImathBoxAlgo.h>

namespace horopter::draw {

namespace {

/// The scene near the lamps. The rest of a wide ground would only make the cells coarse.
Bounds lit_region(std::span<const Lamp> lamps, const Bounds &scene)
{
  Bounds around;
  for (const Lamp &lamp : lamps) {
    around.extendBy(xyz(lamp.position_radius));
  }
  const float apart = length(Imath::closestPointInBox(around.center(), scene) - around.center());
  const float reach =
      std::max({0.25f * max_component(around.size()), 2.0f * apart, 0.05f * max_component(scene.size())});
  return {Imath::closestPointInBox(around.min - float3(reach), scene),
          Imath::closestPointInBox(around.max + float3(reach), scene)};
}

/// The most corners of about cubic cells that can be afforded. Some are always left for a flat scene's
/// height.
int3 corner_counts(const float3 &size, size_t lamp_count)
{
  const float affordable = std::clamp(3e7f / float(lamp_count), 512.0f, 65536.0f);
  int3 counts(2);
  for (int cells = 128; cells >= 1; cells--) {
    for (int axis = 0; axis < 3; axis++) {
      counts[axis] = 1 + std::max(int(std::ceil(float(cells) * size[axis] / max_component(size))), 1);
    }
    if (float(counts.x * counts.y * counts.z) <= affordable) {
      break;
    }
  }
  return counts;
}

/// As lamp_irradiance() in lights.glsl. `softening` hides what is finer than the grid.
std::array<float3, 6> irradiance_at(const float3 &point, std::span<const Lamp> lamps, float softening)
{
  std::array<float3, 6> sums;
  sums.fill(float3(0.0f));
  for (const Lamp &lamp : lamps) {
    const float3 to_lamp = xyz(lamp.position_radius) - point;
    const float3 towards = normalize(to_lamp);
    const float cone = std::clamp(lamp.cone.y - lamp.cone.x * dot(towards, xyz(lamp.axis_texel)), 0.0f, 1.0f);
    const float3 light =
        xyz(lamp.intensity_layer) * (cone * mix(cone, 1.0f, lamp.cone.z) /
                                     std::max(to_lamp.length2() + lamp.position_radius.w, softening));
    for (int axis = 0; axis < 3; axis++) {
      sums[2 * axis] += light * std::max(towards[axis], 0.0f);
      sums[2 * axis + 1] += light * std::max(-towards[axis], 0.0f);
    }
  }
  return sums;
}

} // namespace

void LampGrid::update(std::span<const Lamp> lamps, const Bounds &scene)
{
  if (std::ranges::equal(lamps, lamps_) && scene == scene_) {
    return;
  }
  lamps_.assign_range(lamps);
  scene_ = scene;
  const Bounds box = lamps.empty() || scene.isEmpty() ? Bounds() : lit_region(lamps, scene);
  if (!box.hasVolume()) {
    texture_ = {};
    return;
  }
  const int3 counts = corner_counts(box.size(), lamps.size());
  const float3 cell = box.size() / float3(counts - int3(1));
  from_world_ = float4x4().setTranslation(-box.min) * float4x4().setScale(float3(1.0f) / cell);

  const int corners = counts.x * counts.y * counts.z;
  std::vector<float3> grids(6 * size_t(corners));
  parallel_for(counts.y * counts.z, [&](int line) {
    for (int x = 0; x < counts.x; x++) {
      const int3 corner(x, line % counts.y, line / counts.y);
      const std::array<float3, 6> sums =
          irradiance_at(box.min + cell * float3(corner), lamps, square(0.5f * max_component(cell)));
      for (int side = 0; side < 6; side++) {
        grids[side * corners + line * counts.x + x] = sums[side];
      }
    }
  });
  texture_.reshape({.format = gpu::Format::Rgba32f,
                    .size = {counts.x, counts.y},
                    .dimensions = gpu::Dimensions::Volume,
                    .depth = 6 * counts.z});
  texture_.upload(grids.data(), 3);
}

} // namespace horopter::draw
