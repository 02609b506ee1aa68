#include "tracer/tracer.hh"

#include "base/error.hh"
#include "integrator/frame.hh"
#include "integrator/survey.hh"

namespace horopter::tracer {

struct Tracer::State {
  Stage stage;
  /// A survey needs no lights, so they wait for the first render.
  bool has_lights = false;

  void require_scene() const
  {
    if (!stage.scene) {
      throw Error("the tracer has no scene");
    }
  }
};

Tracer::Tracer() : state_(std::make_unique<State>()) {}

Tracer::~Tracer() = default;

void Tracer::set_scene(std::shared_ptr<const Scene> scene, const Progress &progress)
{
  Stage &stage = state_->stage;
  if (stage.scene && (stage.scene == scene || *stage.scene == *scene)) {
    return;
  }
  // The parts point into the scene, so a failure must leave them with none.
  const std::shared_ptr<const Scene> previous = std::move(stage.scene);
  state_->has_lights = false;
  stage.surfaces.update(*scene);
  progress.check();
  stage.bvh.update(*scene);
  const auto moves = [](const auto &thing) { return thing.poses.size() > 1; };
  stage.has_blur_or_blend = std::ranges::any_of(scene->instances, moves) ||
                            std::ranges::any_of(scene->lights, moves) ||
                            std::ranges::contains(scene->materials, AlphaMode::Blend, &Material::alpha_mode);
  progress.set(1.0);
  stage.scene = std::move(scene);
}

Pictures Tracer::render(const Job &job, const Progress &progress, const ShowPartial &show)
{
  state_->require_scene();
  if (job.settings.samples < 1 || job.raster.size.x < 1 || job.raster.size.y < 1) {
    throw Error("a render needs at least one pixel and one sample");
  }
  Stage &stage = state_->stage;
  if (!state_->has_lights) {
    stage.volumes.update(*stage.scene, stage.surfaces);
    stage.sky.update(stage.scene->world);
    stage.suns.update(stage.scene->lights);
    stage.lamps.update(*stage.scene);
    state_->has_lights = true;
  }
  stage.volumes.enclose(row(middle(job.camera.poses), 3));
  return render_frame(stage, job, progress, show);
}

std::vector<Sighting> Tracer::survey(const PlacedCamera &camera, const optics::Raster &raster,
                                     std::optional<optics::Eye> eye)
{
  state_->require_scene();
  return tracer::survey(state_->stage.bvh, EyeRays(camera, raster, eye));
}

} // namespace horopter::tracer
