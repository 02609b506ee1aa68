#include "darkness.hh"

#include "render/depth_survey.hh"

namespace horopter::render {

namespace {

bool has_sky(const tracer::World &world)
{
  return world.strength > 0.0f && (world.map || max_component(world.color) > 0.0f);
}

bool has_light(const tracer::Scene &scene)
{
  const auto shines = [](const tracer::Light &light) {
    return light.strength * max_component(light.color) > 0.0f;
  };
  const auto glows = [&](const tracer::Instance &instance) {
    const tracer::Material &material = scene.materials[instance.material];
    return max_component(material.emission * material.emission_strength + material.volume.emission) > 0.0f;
  };
  return has_sky(scene.world) || std::ranges::any_of(scene.lights, shines) ||
         std::ranges::any_of(scene.instances, glows);
}

} // namespace

bool looks_black(const image::Image &picture, float exposure)
{
  // About 6 of 255 in sRGB.
  const float darkest_seen = 0.002f * std::exp2(-exposure);
  return std::ranges::all_of(picture.views(), [&](const image::View &view) {
    const std::span<const float> samples = view.color.samples();
    for (size_t red = 0; red < samples.size(); red += 4) {
      if (std::max({samples[red], samples[red + 1], samples[red + 2]}) >= darkest_seen) {
        return false;
      }
    }
    return true;
  });
}

std::string cause_of_black(const kernel::Snapshot &snapshot, const image::Image &picture,
                           tracer::Tracer &tracer)
{
  const dna::Shot &shot = snapshot.shot;
  const tracer::Scene &scene = *snapshot.scene;
  if (!looks_black(picture, 0.0f)) {
    return fmt::format("its exposure is {:g} stops. Raise output.color.exposure", shot.output.color.exposure);
  }
  if (scene.instances.empty()) {
    return "the scene has no object to show. Import or add one, or show those that are hidden";
  }
  constexpr const char *daylight = "switch on Daylight in the World properties (world.daylight.enabled)";
  if (!has_light(scene)) {
    return fmt::format("the scene has no lamp and no sky. Add a lamp, or {}", daylight);
  }
  const tracer::PlacedCamera camera = snapshot.job().camera;
  std::set<int> seen;
  for (const tracer::Sighting &sighting : tracer.survey(camera, survey_raster(shot.render.raster))) {
    if (sighting.instance >= 0) {
      seen.insert(scene.instances[sighting.instance].object);
    }
  }
  if (seen.empty()) {
    return "the camera sees no surface. Check where it points, and its Clip Start and Clip End";
  }
  const int object = *seen.begin();
  if (seen.size() == 1 &&
      (*snapshot.placements)[object].bounds.intersects(row(tracer::middle(camera.poses), 3))) {
    return fmt::format("the camera seems to be inside '{}'. Move it out, or put a lamp in there",
                       shot.objects.name(object));
  }
  return fmt::format("too little light reaches what the camera sees. Turn up or move the lamps, or {}",
                     has_sky(scene.world) ? "raise world.strength" : daylight);
}

} // namespace horopter::render
