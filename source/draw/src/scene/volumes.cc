#include "scene/volumes.hh"

#include "base/log.hh"
#include "tracer/density.hh"

namespace horopter::draw {

namespace {

constexpr size_t most_volumes = 8;

/// The members are those of volumes.glsl.
struct Block {
  float4x4 to_box;
  float4 extinction_steps;
  float4 scatter_anisotropy;
  float4 emission_is_sphere;
};

struct Candidate {
  VoxelRecipe recipe;
  const tracer::Volume *volume;
  bool has_surface;
};

tracer::Volume pattern_of(tracer::Volume volume)
{
  volume.absorption = volume.scatter = volume.emission = float3(0.0f);
  volume.density = 1.0f;
  volume.anisotropy = 0.0f;
  return volume;
}

Bounds world_box(const StoredScene &stored, const float3 &camera_position)
{
  Bounds contents = stored.bounds();
  for (const tracer::Light &light : stored.scene().lights) {
    if (light.type != tracer::LightType::Sun) {
      contents.extendBy(row(tracer::middle(light.poses), 3));
    }
  }
  return tracer::world_volume_box(contents, camera_position);
}

std::vector<Candidate> gather(const StoredScene &stored, const float3 &camera_position)
{
  const tracer::Scene &scene = stored.scene();
  std::vector<Candidate> found;
  if (!scene.world.volume.is_empty()) {
    found.push_back({{.box = world_box(stored, camera_position)}, &scene.world.volume, false});
  }
  for (size_t index = 0; index < scene.instances.size(); index++) {
    const tracer::Instance &instance = scene.instances[index];
    const tracer::Material &material = scene.materials[instance.material];
    if (material.volume.is_empty() || opacity_of(material) < Opacity::Blended) {
      continue;
    }
    const VoxelRecipe recipe{instance.mesh, stored.items()[index].mesh->bounds,
                             tracer::middle(instance.poses)};
    if (recipe.box.hasVolume() && std::isnormal(recipe.box_to_world().determinant())) {
      found.push_back({recipe, &material.volume, opacity_of(material) == Opacity::Blended});
    }
  }
  // Smoke and fog matter more than the tint of glass, and the large more than the small.
  std::ranges::stable_sort(found, {}, [](const Candidate &one) {
    return std::pair(one.has_surface, -std::abs(one.recipe.box_to_world().determinant()));
  });
  return found;
}

Block block_of(const Candidate &candidate)
{
  const tracer::Volume &volume = *candidate.volume;
  const auto scaled = [&](const float3 &color, float w) {
    return float4(color.x * volume.density, color.y * volume.density, color.z * volume.density, w);
  };
  const float steps = volume.pattern == tracer::DensityPattern::Constant ? 20.0f : 36.0f;
  return {candidate.recipe.box_to_world().inverse(), scaled(volume.absorption + volume.scatter, steps),
          scaled(volume.scatter, std::clamp(volume.anisotropy, -0.95f, 0.95f)),
          scaled(volume.emission, candidate.recipe.mesh ? 0.0f : 1.0f)};
}

} // namespace

void Volumes::update(const StoredScene &scene, const float3 &camera_position, const float3 &sun_direction)
{
  std::vector<Candidate> found = gather(scene, camera_position);
  const auto clouds = size_t(std::ranges::count(found, false, &Candidate::has_surface));
  if (clouds > most_volumes && !std::exchange(has_warned_, true)) {
    warn("the viewport shows the {} largest of {} volumes; rendered shading and renders show all",
         most_volumes, clouds);
  }
  found.resize(std::min(found.size(), most_volumes));
  const bool has_grid = std::ranges::any_of(
      found, [](const Candidate &one) { return one.volume->pattern == tracer::DensityPattern::Grid; });
  std::vector<VoxelRecipe> recipes;
  std::vector<Block> blocks;
  for (const Candidate &candidate : found) {
    VoxelRecipe &recipe = recipes.emplace_back(candidate.recipe);
    recipe.pattern = pattern_of(*candidate.volume);
    recipe.sun_direction = sun_direction;
    recipe.side = has_grid ? 112 : 64;
    blocks.push_back(block_of(candidate));
  }
  if (recipes != recipes_) {
    update_voxels(std::move(recipes));
  }
  if (!blocks.empty()) {
    block_.assign(blocks);
  }
}

void Volumes::update_voxels(std::vector<VoxelRecipe> recipes)
{
  std::vector<float3> voxels;
  for (const VoxelRecipe &recipe : recipes) {
    if (const auto old = std::ranges::find(recipes_, recipe); old != recipes_.end()) {
      const size_t count = voxels_.size() / recipes_.size();
      voxels.append_range(std::span(voxels_).subspan((old - recipes_.begin()) * count, count));
    }
    else {
      voxels.append_range(make_voxels(recipe));
    }
  }
  recipes_ = std::move(recipes);
  voxels_ = std::move(voxels);
  if (recipes_.empty()) {
    texture_ = {};
    return;
  }
  const int side = recipes_[0].side;
  texture_.reshape({.format = gpu::Format::Rgba16f,
                    .size = int2(side),
                    .dimensions = gpu::Dimensions::Volume,
                    .depth = side * count()});
  texture_.upload(voxels_.data(), 3);
}

void Volumes::bind(gpu::Pass &pass) const
{
  pass.bind("Volumes", block_);
  pass.bind("voxels", texture_);
}

} // namespace horopter::draw
