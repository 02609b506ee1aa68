#include "defaults.hh"

#include "base/log.hh"
#include "io/default_rig.hh"
#include "kernel/objects.hh"
#include "kernel/properties.hh"
#include "render/depth_survey.hh"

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

/// The depths that a camera sees over some frames.
struct Seen {
  std::optional<optics::DepthBracket> bracket;
  int nearest_frame = 1;

  void add(const std::optional<optics::DepthBracket> &more, int frame)
  {
    if (!more) {
      return;
    }
    const optics::DepthBracket known = bracket.value_or(*more);
    nearest_frame = more->nearest <= known.nearest ? frame : nearest_frame;
    bracket = {std::min(known.nearest, more->nearest), std::max(known.farthest, more->farthest)};
  }
};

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

void fit_rig(dna::Shot &shot, const std::string &name, optics::DepthBracket bracket)
{
  const optics::Camera camera = longest_lens(shot, name);
  const optics::Screen &screen = shot.scene.screen;
  const optics::StereoSettings stereo = optics::fit_to_budget(
      camera, shot.render.raster, {bracket.nearest, screen.covers_infinity ? infinity : bracket.farthest},
      screen.budget(camera.is_panoramic()));
  for (const auto &[property, distance] :
       {std::pair("stereo.interocular_distance", stereo.interocular_distance),
        std::pair("stereo.convergence_distance", stereo.convergence_distance),
        std::pair("parallax.near_distance", bracket.nearest),
        std::pair("parallax.far_distance", std::min(bracket.farthest, dna::infinite_distance))}) {
    const std::string path = fmt::format("objects.{}.camera.{}", name, property);
    kernel::set(shot, path, kernel::property(shot, path).clamped(distance));
  }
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
  float strongest = 0.0f;
  for (const auto &[name, object] : shot.objects) {
    strongest = std::max(strongest, object.type == dna::ObjectType::Light ? object.light.strength : 0.0f);
    types.insert(object.type);
  }
  if (!types.contains(dna::ObjectType::Light)) {
    shot.world.color = float3(1.0f);
    shot.world.gradient = given.contains("world.gradient") ? shot.world.gradient : 0.9f;
    // Without a sun a white cloud is about as bright as the sky behind it.
    shot.world.daylight.enabled = types.contains(dna::ObjectType::Volume);
  }
  else if (strongest < 0.05f) {
    warn("the scene has no sky and its lamps are very dim, so it may look black: switch on Daylight in the "
         "World properties, or set world.daylight.enabled, world.color or world.image");
  }
}

void give_default_rigs(dna::Shot &shot, const io::Given &given, render::Renderer &renderer,
                       const Progress &progress)
{
  std::map<int, Seen> brackets;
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
    for (auto &[object, seen] : brackets) {
      progress.check();
      seen.add(render::measure_bracket(snapshot, object, renderer.tracer), frame);
    }
  }
  for (auto &[object, seen] : brackets) {
    if (!seen.bracket) {
      continue;
    }
    const std::string name = shot.objects.name(object);
    fit_rig(shot, name, *seen.bracket);
    // The eyes are nearer than the camera to what is beside it.
    const int frame = seen.nearest_frame;
    const kernel::Snapshot snapshot = renderer.evaluator.evaluate(shot, frame, instant);
    for (const optics::Eye eye : optics::both_eyes) {
      seen.add(render::measure_bracket(snapshot, object, renderer.tracer, eye), frame);
    }
    fit_rig(shot, name, *seen.bracket);
    io::note_default_rig(shot, name);
  }
}

} // namespace horopter::operators
