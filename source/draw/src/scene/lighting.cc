#include "scene/lighting.hh"

#include <Imath/ImathBoxAlgo.h>

namespace horopter::draw {

namespace {

constexpr size_t most_suns = 4;
constexpr size_t most_lamps = 32;
constexpr size_t most_shadowed_suns = 2;
constexpr size_t most_shadowed_lamps = 4;
/// How far a point is lifted off its surface before its shadow is looked up, in texels.
constexpr float lift = 1.5f;

// The members are those of lights.glsl.

struct Sun {
  float4 direction;
  float4 irradiance;
  std::array<float4x4, 2> to_map;
  float4 texel;
};

struct Lamp {
  float4 position_radius;
  float4 intensity_layer;
  float4 axis_texel;
  float4 cone;
  float4 depth_terms;
};

struct Block {
  std::array<float4, 9> sky_harmonics;
  float4 sky;
  std::array<int, 4> counts;
  std::array<Sun, most_suns> suns;
  std::array<Lamp, most_lamps> lamps;
};

using MapViews = std::vector<std::optional<Viewpoint>>;

float4 with(const float3 &v, float w)
{
  return {v.x, v.y, v.z, w};
}

float power_of_two_above(float value)
{
  return std::exp2(std::ceil(std::log2(std::max(value, 1e-9f))));
}

/// Grown to a coarse grid, so that small movements leave the shadow maps' views as they are.
Bounds steadied(const Bounds &bounds)
{
  const float step = power_of_two_above(max_component(bounds.size()) / 64.0f);
  Bounds grown;
  for (int axis = 0; axis < 3; axis++) {
    grown.min[axis] = step * std::floor(bounds.min[axis] / step - 0.25f);
    grown.max[axis] = step * std::ceil(bounds.max[axis] / step + 0.25f);
  }
  return grown;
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
  const float4x4 turn = float4x4().setAxisAngle(float3(0.0f, 0.0f, 1.0f), radians(scene.world.rotation));
  add(transform_direction(turn, sky.light.sun_direction), sky.light.sun_irradiance * scene.world.strength);
  for (const tracer::Light &light : scene.lights) {
    if (light.type == tracer::LightType::Sun) {
      add(row(tracer::middle(light.poses), 2), light.color * light.strength);
    }
  }
  std::ranges::stable_sort(suns, std::greater(), [](const Sun &sun) { return average(xyz(sun.irradiance)); });
  suns.resize(std::min(suns.size(), most_suns));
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
    cone = {1.0f, 0.0f, 1.0f, 0.0f};
    softening = light.size.x * light.size.y * length(cross(row(pose, 0), row(pose, 1))) / pi;
  }
  return {with(row(pose, 3), softening), with(light.color * light.strength, -1.0f),
          with(-normalize(row(pose, 2)), 0.0f), cone, float4(0.0f)};
}

/// The strongest first. The order does not depend on the view, so shadows do not come and go as it moves.
std::vector<Lamp> gather_lamps(const tracer::Scene &scene)
{
  std::vector<Lamp> lamps;
  for (const tracer::Light &light : scene.lights) {
    if (light.type != tracer::LightType::Sun && max_component(light.color) * light.strength > 0.0f) {
      lamps.push_back(lamp_of(light));
    }
  }
  std::ranges::stable_sort(lamps, std::greater(),
                           [](const Lamp &lamp) { return average(xyz(lamp.intensity_layer)); });
  lamps.resize(std::min(lamps.size(), most_lamps));
  return lamps;
}

/// The colour of the floor, if the scene stands on one: a wide, flat, low and opaque mesh.
std::optional<float3> floor_color(const StoredScene &scene)
{
  const Bounds &all = scene.bounds();
  std::optional<float3> color;
  float widest = 0.4f * all.size().x * all.size().y;
  for (size_t index = 0; index < scene.items().size(); index++) {
    const Bounds &box = scene.items()[index].bounds;
    const float3 size = box.size();
    const tracer::Material &material = scene.scene().materials[scene.scene().instances[index].material];
    if (size.x * size.y > widest && size.z < 0.25f * std::min(size.x, size.y) &&
        box.min.z <= mix(all.min.z, all.max.z, 0.25f) && opacity_of(material) == Opacity::Opaque) {
      widest = size.x * size.y;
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

/// Adds the view of the whole scene and, if it would be much finer, one of the sphere about `subject`.
void aim_sun_maps(Sun &sun, const Bounds &scene, const float3 &subject, float radius, int side,
                  MapViews &views)
{
  const float3 z = -xyz(sun.direction);
  const float3 x = normalize(cross(z, std::abs(z.y) < 0.9f ? float3(0, 1, 0) : float3(1, 0, 0)));
  const float3 y = cross(z, x);
  const float4x4 turn(x.x, y.x, z.x, 0, x.y, y.y, z.y, 0, x.z, y.z, z.z, 0, 0, 0, 0, 1);
  const Bounds whole = Imath::transform(scene, turn);
  const auto add = [&](int cascade, const Bounds &box) {
    sun.to_map[cascade] =
        turn * float4x4().setTranslation(-box.center()) * float4x4().setScale(float3(2.0f) / box.size());
    sun.texel[cascade] = lift * std::max(box.size().x, box.size().y) / side;
    // The eye only sorts what is drawn, nearest to the sun first.
    const float3 eye = scene.center() - z * box.size().z;
    views.emplace_back(
        Viewpoint{.eye = eye, .to_clip = float4x4().setTranslation(eye) * sun.to_map[cascade]});
  };
  add(0, whole);
  if (4.0f * radius > std::max(whole.size().x, whole.size().y)) {
    sun.to_map[1].setTranslation(float3(2.0f));
    sun.to_map[1][0][0] = sun.to_map[1][1][1] = 0.0f;
    views.emplace_back();
    return;
  }
  Bounds fine = whole;
  const float3 middle = transform_direction(turn, subject);
  for (int axis = 0; axis < 2; axis++) {
    const float step = 0.25f * radius;
    fine.min[axis] = step * std::round(middle[axis] / step) - radius;
    fine.max[axis] = fine.min[axis] + 2.0f * radius;
  }
  add(1, fine);
}

/// Adds the six faces of a cube: along +X, -X, +Y and so on, each with the next two axes across and down.
void aim_lamp_maps(Lamp &lamp, const Bounds &scene, int side, MapViews &views)
{
  const float3 position = xyz(lamp.position_radius);
  const float far = power_of_two_above(length(position - scene.center()) + 0.5f * length(scene.size()));
  const float near = far / 4096.0f;
  lamp.intensity_layer.w = float(views.size());
  lamp.axis_texel.w = lift * 2.0f / side;
  lamp.depth_terms = {(far + near) / (far - near), -2.0f * far * near / (far - near), 0.0f, 0.0f};
  for (int face = 0; face < 6; face++) {
    const int axis = face / 2;
    const float sign = face % 2 == 0 ? 1.0f : -1.0f;
    Viewpoint view{.eye = position, .to_clip = float4x4(0.0f)};
    view.to_clip[(axis + 1) % 3][0] = view.to_clip[(axis + 2) % 3][1] = 1.0f;
    view.to_clip[axis][2] = sign * lamp.depth_terms.x;
    view.to_clip[3][2] = lamp.depth_terms.y;
    view.to_clip[axis][3] = sign;
    // A face's corners are 55 degrees from its middle.
    const float nearest_angle = std::max(std::acos(sign * lamp.axis_texel[axis]) - radians(55.0f), 0.0f);
    const bool shines = lamp.cone.x * std::cos(nearest_angle) + lamp.cone.y > 0.0f;
    views.push_back(shines ? std::optional(view) : std::nullopt);
  }
}

} // namespace

void Lighting::update(StoredScene &scene, Shaders &shaders, const tracer::PlacedCamera &camera, bool shadows)
{
  const tracer::World &world = scene.scene().world;
  sky_.update(world.map);
  std::vector<Sun> suns = gather_suns(scene.scene(), sky_);
  std::vector<Lamp> lamps = gather_lamps(scene.scene());
  sun_direction_ = suns.empty() ? float3(0.0f, 0.0f, 1.0f) : xyz(suns[0].direction);

  std::array<Block, 1> blocks{};
  Block &block = blocks[0];
  for (int term = 0; term < 9; term++) {
    const float3 plain = term == 0 ? world.color : float3(0.0f);
    block.sky_harmonics[term] = with(world.map ? sky_.light.harmonics[term] : plain, 0.0f) * world.strength;
  }
  block.sky = {std::cos(radians(world.rotation)), std::sin(radians(world.rotation)), world.strength,
               float(sky_.light.reflections.size())};

  // Far weaker than the rest of the light, a sun would not be seen, let alone its shadow.
  const float daylight =
      pi * average(xyz(block.sky_harmonics[0])) + (suns.empty() ? 0.0f : average(xyz(suns[0].irradiance)));
  std::erase_if(suns, [&](const Sun &sun) { return average(xyz(sun.irradiance)) < 0.002f * daylight; });

  if (const std::optional<float3> floor = floor_color(scene)) {
    add_floor_light(block.sky_harmonics, *floor, suns);
  }

  MapViews sun_views;
  MapViews lamp_views;
  if (shadows && !scene.bounds().isEmpty()) {
    scene.prepare(Style::Depth);
    const Bounds bounds = steadied(scene.bounds());
    const float4x4 pose = optics::rigid_pose(tracer::middle(camera.poses));
    const float reach = camera.optics.stereo.convergence_distance;
    const float3 subject = row(pose, 3) - row(pose, 2) * (camera.optics.is_panoramic() ? 0.0f : reach);
    for (size_t index = 0; index < std::min(suns.size(), most_shadowed_suns); index++) {
      if (average(xyz(suns[index].irradiance)) > 0.02f * daylight) {
        aim_sun_maps(suns[index], bounds, subject, power_of_two_above(2.0f * reach), sun_maps_.side(),
                     sun_views);
      }
    }
    for (size_t index = 0; index < std::min(lamps.size(), most_shadowed_lamps); index++) {
      aim_lamp_maps(lamps[index], bounds, lamp_maps_.side(), lamp_views);
    }
  }
  const std::vector<Bounds> changes = scene.take_changes();
  shadow_texels_drawn_ += sun_maps_.update(scene, shaders, sun_views, changes);
  shadow_texels_drawn_ += lamp_maps_.update(scene, shaders, lamp_views, changes);

  block.counts[0] = int(lamps.size());
  std::ranges::copy(suns, block.suns.begin());
  std::ranges::copy(lamps, block.lamps.begin());
  block_.assign(blocks);
  defines_ = Defines()
                 .number("SUNS", int(suns.size()))
                 .number("SHADOWED_SUNS", int(sun_views.size() / 2))
                 .flag("LAMPS", !lamps.empty())
                 .flag("SHADOWED_LAMPS", !lamp_views.empty())
                 .flag("SKY_MAP", world.map != nullptr);
}

void Lighting::bind(gpu::Pass &pass) const
{
  pass.bind("Lights", block_);
  pass.bind("sun_maps", sun_maps_.texture(), {gpu::Filter::Shadow});
  pass.bind("lamp_maps", lamp_maps_.texture(), {gpu::Filter::Shadow});
  pass.bind("reflections", sky_.reflections, {gpu::Filter::BetweenLevels});
}

} // namespace horopter::draw
