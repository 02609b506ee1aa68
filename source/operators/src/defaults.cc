#include "defaults.hh"

#include "kernel/objects.hh"
#include "kernel/properties.hh"
#include "optics/depth_solver.hh"
#include "optics/view.hh"

namespace horopter::operators {

namespace {

constexpr auto instant = kernel::Evaluator::Shutter::Instant;

/// Spread over the shot, whichever frames a job makes, so that every job gets the same defaults.
std::set<int> sample_frames(const dna::Scene &scene)
{
  constexpr int steps = 8;
  std::set<int> frames;
  for (int step = 0; step <= steps; step++) {
    frames.insert(scene.frame_start + std::max(scene.frame_end - scene.frame_start, 0) * step / steps);
  }
  return frames;
}

std::array<float3, 8> corners_of(const Bounds &box)
{
  std::array<float3, 8> corners;
  for (int i = 0; i < 8; i++) {
    corners[i] = {(i & 1 ? box.max : box.min).x, (i & 2 ? box.max : box.min).y,
                  (i & 4 ? box.max : box.min).z};
  }
  return corners;
}

/// How far from the box's centre a camera with this rotation sees all of it.
float framing_distance(const Bounds &box, const optics::Camera &camera, const optics::Raster &raster,
                       const float4x4 &rotation)
{
  constexpr float margin = 1.05f;
  const float2 reach = camera.is_panoramic()
                           ? float2(1.5f)
                           : 0.5f * float2(raster.size) / optics::focal_pixels(camera, raster) / margin;
  float distance = 0.0f;
  for (const float3 &corner : corners_of(box)) {
    const float3 seen = transform_direction(rotation.transposed(), corner - box.center());
    distance = std::max(distance, seen.z + std::max({std::abs(seen.x) / reach.x, std::abs(seen.y) / reach.y,
                                                     0.1f * length(seen)}));
  }
  return distance;
}

optics::Raster survey_raster(optics::Raster raster)
{
  constexpr float longest_side = 480.0f;
  const float shrink = std::min(longest_side / float(std::max(raster.size.x, raster.size.y)), 1.0f);
  raster.size = {std::max(int(std::lround(raster.size.x * shrink)), 1),
                 std::max(int(std::lround(raster.size.y * shrink)), 1)};
  return raster;
}

/// The near and far side of what has no surface for a survey to find: volume objects or, failing all else,
/// meshes.
std::vector<float> volume_depths(const kernel::Snapshot &snapshot, const tracer::PlacedCamera &camera,
                                 bool meshes_too)
{
  const optics::View view(camera.optics, snapshot.shot.render.raster, camera.poses.front(), std::nullopt);
  std::vector<float> depths;
  for (const tracer::Instance &instance : snapshot.scene->instances) {
    const tracer::Material &material = snapshot.scene->materials[instance.material];
    const Bounds &box = (*snapshot.placements)[instance.object].bounds;
    const float middle = view.depth(box.center());
    if (material.surface == tracer::SurfaceType::None && (meshes_too || material.volume.grid) &&
        middle > 0.0f) {
      const float radius = 0.5f * max_component(box.size());
      depths.insert(depths.end(), {std::max(middle - radius, 0.25f * radius), middle + radius});
    }
  }
  return depths;
}

void widen(std::optional<optics::DepthBracket> &bracket, float depth)
{
  bracket = {std::min(bracket ? bracket->nearest : depth, depth),
             std::max(bracket ? bracket->farthest : depth, depth)};
}

/// `renderer` holds the snapshot's scene.
void measure(const kernel::Snapshot &snapshot, int object, render::Renderer &renderer,
             std::optional<optics::DepthBracket> &bracket)
{
  const tracer::PlacedCamera camera{snapshot.shot.objects[object].camera,
                                    {(*snapshot.placements)[object].pose}};
  std::vector<float> depths;
  for (const tracer::Sighting &sighting :
       renderer.tracer.survey(camera, survey_raster(snapshot.shot.render.raster))) {
    depths.push_back(sighting.depth);
  }
  const bool sees_sky = std::ranges::contains(depths, infinity);
  const std::optional<optics::DepthBracket> surfaces = optics::depth_bracket(std::move(depths));
  std::vector<float> limits = volume_depths(snapshot, camera, !surfaces);
  if (surfaces) {
    limits.insert(limits.end(), {surfaces->nearest, surfaces->farthest});
  }
  else if (sees_sky && !limits.empty()) {
    limits.push_back(infinity);
  }
  for (const float depth : limits) {
    widen(bracket, depth);
  }
}

/// Of those that the camera has over the frames, the longest lens gives the most parallax.
optics::Camera longest_lens(const dna::Shot &shot, const std::string &name)
{
  optics::Camera camera = shot.objects.at(name).camera;
  if (const rna::Curve *curve = kernel::keys(shot, fmt::format("objects.{}.camera.lens", name))) {
    camera.lens = 0.0f;
    for (const rna::Key &key : *curve) {
      camera.lens = std::max(camera.lens, std::get<float>(key.value));
    }
  }
  return camera;
}

} // namespace

void frame_scene(dna::Shot &shot, const io::Given &given, kernel::Evaluator &evaluator)
{
  Bounds box;
  for (const int frame : sample_frames(shot.scene)) {
    box.extendBy(evaluator.evaluate(shot, frame, instant).bounds);
  }
  if (box.isEmpty() || !std::isnormal(length(box.size()))) {
    box = {float3(-1.0f), float3(1.0f)};
  }
  const auto is_given = [&](const char *path) { return given.contains(kernel::full_path(shot, path)); };
  const auto give = [&](const char *path, const rna::Value &value) {
    if (!is_given(path)) {
      kernel::set(shot, path, kernel::property(shot, path).clamped(value));
    }
  };
  const auto vector = [&](const char *path) {
    return std::get<float3>(kernel::get(shot, path, shot.scene.frame_start));
  };
  const optics::Camera camera = shot.camera()->camera;

  const float3 to_scene = box.center() - vector("camera.location");
  give("camera.rotation", camera.is_panoramic() ? float3(90.0f, 0.0f, 0.0f)
                          : is_given("camera.location") && to_scene != float3(0.0f)
                              ? kernel::rotation_towards(to_scene)
                              : float3(78.0f, 0.0f, 18.0f));
  const float4x4 rotation = kernel::to_matrix({.rotation = vector("camera.rotation")});
  give("camera.location",
       box.center() + row(rotation, 2) * framing_distance(box, camera, shot.render.raster, rotation));

  const float size = length(box.size());
  const auto power_of_ten = [](float value) { return std::pow(10.0f, std::ceil(std::log10(value))); };
  give("camera.clip_start", std::min(power_of_ten(size / 1000.0f), camera.clip_start));
  give("camera.clip_end", power_of_ten(10.0f * (size + length(box.center() - vector("camera.location")))));
}

void give_default_light(dna::Shot &shot, const io::Given &given)
{
  if (given.contains("world.color") || given.contains("world.image") ||
      given.contains("world.daylight.enabled")) {
    return;
  }
  std::set<dna::ObjectType> types;
  for (const auto &[name, object] : shot.objects) {
    types.insert(object.type);
  }
  if (!types.contains(dna::ObjectType::Light)) {
    shot.world.color = float3(0.8f);
    // Under an even sky a white cloud is as bright as the sky, and cannot be seen.
    shot.world.daylight.enabled = types.contains(dna::ObjectType::Volume);
  }
}

void give_default_rigs(dna::Shot &shot, const io::Given &given, render::Renderer &renderer,
                       const Progress &progress)
{
  std::map<int, std::optional<optics::DepthBracket>> brackets;
  for (int i = 0; i < shot.objects.size(); i++) {
    const auto is_given = [&](const char *name) {
      return given.contains(fmt::format("objects.{}.camera.stereo.{}", shot.objects.name(i), name));
    };
    if (shot.objects[i].type == dna::ObjectType::Camera && !is_given("interocular_distance") &&
        !is_given("convergence_distance")) {
      brackets[i];
    }
  }
  if (brackets.empty()) {
    return;
  }
  for (const int frame : sample_frames(shot.scene) | std::views::reverse) {
    const kernel::Snapshot snapshot = renderer.evaluator.evaluate(shot, frame, instant);
    renderer.tracer.set_scene(snapshot.scene, progress);
    for (auto &[object, bracket] : brackets) {
      progress.check();
      measure(snapshot, object, renderer, bracket);
    }
  }
  for (const auto &[object, bracket] : brackets) {
    if (!bracket) {
      continue;
    }
    const std::string name = shot.objects.name(object);
    const optics::Camera camera = longest_lens(shot, name);
    optics::StereoSettings stereo = optics::fit_to_budget(camera, shot.render.raster, *bracket);
    if (camera.is_panoramic()) {
      // A panorama has no width to take a share of: the nearest thing gets about two degrees.
      stereo.interocular_distance = bracket->nearest / 30.0f;
    }
    for (const auto &[property, distance] :
         {std::pair("interocular_distance", stereo.interocular_distance),
          std::pair("convergence_distance", stereo.convergence_distance)}) {
      const std::string path = fmt::format("objects.{}.camera.stereo.{}", name, property);
      kernel::set(shot, path, kernel::property(shot, path).clamped(distance));
    }
  }
}

} // namespace horopter::operators
