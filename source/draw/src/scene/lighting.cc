#include "scene/lighting.hh"

#include "scene/lights.hh"

#include <Imath/ImathBoxAlgo.h>
#include <Imath/ImathLineAlgo.h>

#include <ranges>

namespace horopter::draw {

namespace {

constexpr size_t most_shadowed_suns = 2;
constexpr size_t most_shadowed_lamps = 4;
/// How far a point is lifted off its surface before its shadow is looked up, in texels.
constexpr float lift = 1.5f;

/// The members are those of lights.glsl.
struct Block {
  std::array<float4, 9> sky_harmonics;
  float4 sky;
  std::array<int, 4> counts;
  float4x4 to_lamp_grid;
  std::array<Sun, Lights::most_suns> suns;
  std::array<Lamp, Lights::most_lamps> lamps;
};

using MapViews = std::vector<std::optional<Viewpoint>>;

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

bool meets(const StoredMesh &mesh, const Imath::Line3f &ray)
{
  const std::vector<float3> &positions = mesh.source->positions;
  const auto meets_triangle = [&](const std::array<uint32_t, 3> &corners) {
    float3 point(0.0f);
    float3 weights(0.0f);
    bool front = false;
    return Imath::intersect(ray, positions[corners[0]], positions[corners[1]], positions[corners[2]], point,
                            weights, front) &&
           dot(point - ray.pos, ray.dir) > 0.0f;
  };
  for (size_t index = 0; index < mesh.clusters.size(); index++) {
    const auto rest = std::span(mesh.source->triangles).subspan(index * mesh.cluster_size);
    if (Imath::intersects(mesh.clusters[index], ray) &&
        std::ranges::any_of(rest | std::views::take(mesh.cluster_size), meets_triangle)) {
      return true;
    }
  }
  return false;
}

bool is_blocked(const StoredScene &scene, const Imath::Line3f &ray)
{
  for (size_t index = 0; index < scene.items().size(); index++) {
    const tracer::Instance &instance = scene.scene().instances[index];
    if (!Imath::intersects(scene.items()[index].bounds, ray) ||
        opacity_of(scene.scene().materials[instance.material]) != Opacity::Opaque) {
      continue;
    }
    const float4x4 to_object = tracer::middle(instance.poses).inverse();
    Imath::Line3f local;
    local.pos = transform_point(to_object, ray.pos);
    local.dir = normalize(transform_direction(to_object, ray.dir));
    if (meets(*scene.items()[index].mesh, local)) {
      return true;
    }
  }
  return false;
}

/// Indoors the sky gives little light. This is 1 wherever a fair part of it shows above the camera.
float openness(const StoredScene &scene, const float3 &camera)
{
  constexpr int rays = 256;
  constexpr float darkest = 0.04f;
  constexpr float per_open_ray = 10.0f / rays;
  float open = darkest;
  for (int index = 0; index < rays && open < 1.0f; index++) {
    const float aside = std::sqrt((index + 0.5f) / rays);
    const float turn = 2.39996f * index;
    Imath::Line3f ray;
    ray.pos = camera;
    ray.dir = {aside * std::cos(turn), aside * std::sin(turn), std::sqrt(1.0f - square(aside))};
    open += is_blocked(scene, ray) ? 0.0f : per_open_ray;
  }
  return std::min(open, 1.0f);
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
  auto [sky_harmonics, suns, lamps, daylight] = Lights(scene, sky_);
  sun_direction_ = suns.empty() ? float3(0.0f, 0.0f, 1.0f) : xyz(suns[0].direction);

  const size_t single = std::min(lamps.size(), Lights::most_lamps);
  lamp_grid_.update(std::span(lamps).subspan(single),
                    scene.bounds().isEmpty() ? Bounds() : steadied(scene.bounds()));
  lamps.resize(single);

  std::array<Block, 1> blocks{};
  Block &block = blocks[0];
  block.to_lamp_grid = lamp_grid_.from_world();
  block.sky_harmonics = sky_harmonics;
  block.sky = {std::cos(radians(world.rotation)), std::sin(radians(world.rotation)), world.strength,
               float(sky_.light.reflections.size())};

  const float open = openness(scene, row(tracer::middle(camera.poses), 3));
  block.sky.z *= open;
  for (float4 &harmonic : block.sky_harmonics) {
    harmonic *= open;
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
    // A lamp with no axis is inside the mesh that it stands for.
    const auto is_in_the_open = [](const Lamp &lamp) { return xyz(lamp.axis_texel) != float3(0.0f); };
    for (Lamp &lamp : lamps | std::views::filter(is_in_the_open) | std::views::take(most_shadowed_lamps)) {
      aim_lamp_maps(lamp, bounds, lamp_maps_.side(), lamp_views);
    }
  }
  const std::vector<Bounds> changes = scene.take_changes();
  shadow_texels_drawn_ += sun_maps_.update(scene, shaders, sun_views, changes);
  shadow_texels_drawn_ += lamp_maps_.update(scene, shaders, lamp_views, changes);

  const auto plain =
      std::ranges::stable_partition(lamps, [](const Lamp &lamp) { return lamp.intensity_layer.w >= 0.0f; });
  block.counts = {int(lamps.size()), int(lamps.size() - plain.size()), 4};
  std::ranges::copy(suns, block.suns.begin());
  std::ranges::copy(lamps, block.lamps.begin());
  block_.assign(blocks);
  defines_ = Defines()
                 .number("SUNS", int(suns.size()))
                 .number("SHADOWED_SUNS", int(sun_views.size() / 2))
                 .flag("PLAIN_LAMPS", !plain.empty())
                 .flag("LAMP_GRID", bool(lamp_grid_.texture()))
                 .flag("SHADOWED_LAMPS", !lamp_views.empty())
                 .flag("SKY_MAP", world.map != nullptr);
}

void Lighting::bind(gpu::Pass &pass) const
{
  pass.bind("Lights", block_);
  pass.bind("sun_maps", sun_maps_.texture(), {gpu::Filter::Shadow});
  pass.bind("lamp_maps", lamp_maps_.texture(), {gpu::Filter::Shadow});
  pass.bind("lamp_grid", lamp_grid_.texture());
  pass.bind("reflections", sky_.reflections, {gpu::Filter::BetweenLevels});
}

} // namespace horopter::draw
