#include "scene/lights.hh"

#include <ranges>

namespace horopter::draw {

namespace {

constexpr size_t most_glowing_meshes = 4;
constexpr float4 cosine_cone{1.0f, 0.0f, 1.0f, 0.0f};

/// In a render, shapes show under an even sky because they shade each other. Here it is dimmer from the sides
/// and from below instead.
constexpr std::array<float, 9> plain_sky{0.76f, 0.05f, -0.12f, 0.24f};

float4 with(const float3 &v, float w)
{
  return {v.x, v.y, v.z, w};
}

float4x4 turn_of(const tracer::World &world)
{
  return float4x4().setAxisAngle(float3(0.0f, 0.0f, 1.0f), radians(world.rotation));
}

/// The strongest first.
std::vector<Sun> gather_suns(const tracer::Scene &scene, const Sky &sky)
{
  std::vector<Sun> suns;
  const auto add = [&](const float3 &towards, const float3 &irradiance) {
    if (max_component(irradiance) > 0.0f) {
      suns.push_back({with(normalize(towards), 0.0f), with(irradiance, 0.0f), {}, float4(0.0f)});
    }
  };
  add(transform_direction(turn_of(scene.world), sky.light.sun_direction),
      sky.light.sun_irradiance * scene.world.strength);
  for (const tracer::Light &light : scene.lights) {
    if (light.type == tracer::LightType::Sun) {
      add(row(tracer::middle(light.poses), 2), light.color * light.strength);
    }
  }
  std::ranges::stable_sort(suns, std::greater(), [](const Sun &sun) { return average(xyz(sun.irradiance)); });
  return suns;
}

Lamp lamp_of(const tracer::Light &light)
{
  const float4x4 &pose = tracer::middle(light.poses);
  float4 cone(0.0f, 1.0f, 0.0f, 0.0f);
  // Added to the squared distance, it stands for the light's size close by.
  float softening = 0.0f;
  if (light.type == tracer::LightType::Spot) {
    const float outer = std::cos(radians(light.outer_angle));
    const float slope = 1.0f / std::max(std::cos(radians(light.inner_angle)) - outer, 1e-3f);
    cone = {slope, -outer * slope, 0.0f, 0.0f};
  }
  else if (light.type == tracer::LightType::Area) {
    cone = cosine_cone;
    softening = light.size.x * light.size.y * length(cross(row(pose, 0), row(pose, 1))) / pi;
  }
  return {with(row(pose, 3), softening), with(light.color * light.strength, -1.0f),
          with(-normalize(row(pose, 2)), 0.0f), cone, float4(0.0f)};
}

float intensity_of(const Lamp &lamp)
{
  return average(xyz(lamp.intensity_layer));
}

/// A flat mesh shines like an area light on each side, and any other like a point.
std::vector<Lamp> lamps_of_mesh(const tracer::Mesh &mesh, const float4x4 &pose, const float3 &radiance)
{
  float area = 0.0f;
  float3 middle(0.0f);
  float3 facing(0.0f);
  for (const auto &triangle : mesh.triangles) {
    const auto corner = [&](int index) { return transform_point(pose, mesh.positions[triangle[index]]); };
    const float3 face = cross(corner(1) - corner(0), corner(2) - corner(0)) * 0.5f;
    area += length(face);
    middle += (corner(0) + corner(1) + corner(2)) * (length(face) / 3.0f);
    facing += face;
  }
  if (!(area > 0.0f)) {
    return {};
  }
  const auto lamp = [&](const float3 &intensity, const float3 &axis, const float4 &cone) {
    return Lamp{with(middle / area, area / pi), with(intensity, -1.0f), with(axis, 0.0f), cone, float4(0.0f)};
  };
  if (length(facing) < 0.9f * area) {
    return {lamp(radiance * (0.25f * area), float3(0.0f), {0.0f, 1.0f, 0.0f, 0.0f})};
  }
  return {lamp(radiance * area, normalize(facing), cosine_cone),
          lamp(radiance * area, -normalize(facing), cosine_cone)};
}

/// Of the meshes that give the most light. Small ones, which would not be noticed across a room, are left
/// out.
std::vector<Lamp> glowing_meshes(const StoredScene &stored, float daylight)
{
  const tracer::Scene &scene = stored.scene();
  std::vector<std::pair<float, size_t>> ranked;
  for (size_t index = 0; index < scene.instances.size(); index++) {
    const float3 size = stored.items()[index].bounds.size();
    const float strength =
        average(stored.materials().mean_emission(scene.materials[scene.instances[index].material])) *
        dot(size, {size.y, size.z, size.x});
    if (strength > 0.001f * daylight * stored.bounds().size().length2()) {
      ranked.emplace_back(-strength, index);
    }
  }
  std::ranges::sort(ranked);
  std::vector<Lamp> lamps;
  for (const auto &[strength, index] : ranked | std::views::take(most_glowing_meshes)) {
    const tracer::Instance &instance = scene.instances[index];
    lamps.append_range(lamps_of_mesh(*instance.mesh, tracer::middle(instance.poses),
                                     stored.materials().mean_emission(scene.materials[instance.material])));
  }
  return lamps;
}

/// The strongest first. The order does not depend on the view, so shadows do not come and go as it moves.
std::vector<Lamp> gather_lamps(const StoredScene &scene, float daylight)
{
  std::vector<Lamp> lamps = glowing_meshes(scene, daylight);
  for (const tracer::Light &light : scene.scene().lights) {
    if (light.type != tracer::LightType::Sun && max_component(light.color) * light.strength > 0.0f) {
      lamps.push_back(lamp_of(light));
    }
  }
  std::ranges::stable_sort(lamps, std::greater(), intensity_of);
  return lamps;
}

/// The colour of the floor, if the scene stands on one: the lowest mesh that is wide, flat and opaque.
std::optional<float3> floor_color(const StoredScene &scene)
{
  const Bounds &all = scene.bounds();
  std::optional<float3> color;
  float lowest = mix(all.min.z, all.max.z, 0.25f);
  for (size_t index = 0; index < scene.items().size(); index++) {
    const Bounds &box = scene.items()[index].bounds;
    const float3 size = box.size();
    const tracer::Material &material = scene.scene().materials[scene.scene().instances[index].material];
    if (size.x * size.y > 0.25f * all.size().x * all.size().y && size.z < 0.25f * std::min(size.x, size.y) &&
        box.center().z <= lowest && opacity_of(material) == Opacity::Opaque) {
      lowest = box.center().z;
      color = scene.materials().mean_color(material);
    }
  }
  return color;
}

/// What faces down sees the lit floor, and not the lower half of the world. Half the floor is taken to be in
/// the sun.
void add_floor_light(std::array<float4, 9> &harmonics, const float3 &color, std::span<const Sun> suns)
{
  const float3 level = xyz(harmonics[0] + harmonics[8] * 2.0f);
  float3 from_above = level + xyz(harmonics[3]);
  for (const Sun &sun : suns) {
    from_above += xyz(sun.irradiance) * (0.5f * std::max(sun.direction.z, 0.0f) / pi);
  }
  const float4 change = with(color * from_above - (level - xyz(harmonics[3])), 0.0f);
  harmonics[0] += change * 0.5f;
  harmonics[3] -= change * 0.5f;
}

} // namespace

Lights::Lights(const StoredScene &scene, const Sky &sky) : suns(gather_suns(scene.scene(), sky))
{
  const tracer::World &world = scene.scene().world;
  std::array<float3, 9> harmonics;
  for (int term = 0; term < 9; term++) {
    harmonics[term] =
        (world.map ? sky.light.harmonics[term] : world.color * plain_sky[term]) * world.strength;
  }
  for (; suns.size() > most_suns; suns.pop_back()) {
    add_distant_light(harmonics, transform_direction(turn_of(world).transposed(), xyz(suns.back().direction)),
                      xyz(suns.back().irradiance));
  }
  std::ranges::transform(harmonics, sky_harmonics.begin(),
                         [](const float3 &term) { return with(term, 0.0f); });
  // Far weaker than the rest of the light, a sun would not be seen, let alone its shadow.
  daylight = pi * average(xyz(sky_harmonics[0])) + (suns.empty() ? 0.0f : average(xyz(suns[0].irradiance)));
  std::erase_if(suns, [&](const Sun &sun) { return average(xyz(sun.irradiance)) < 0.002f * daylight; });

  if (const std::optional<float3> floor = floor_color(scene)) {
    add_floor_light(sky_harmonics, *floor, suns);
  }

  lamps = gather_lamps(scene, daylight);
}

} // namespace horopter::draw
