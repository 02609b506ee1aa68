#include "tracer/tracer.hh"

#include "base/error.hh"
#include "integrator/frame.hh"
#include "integrator/survey.hh"

namespace horopter::tracer {

namespace {

/// With no textures but those that cut holes.
std::shared_ptr<const Scene> for_surveys(Scene scene)
{
  for (Material &material : scene.materials) {
    for (const auto slot : texture_slots) {
      if (slot != &Material::base_color_texture || material.alpha_mode == AlphaMode::Opaque) {
        material.*slot = {};
      }
    }
  }
  return std::make_shared<const Scene>(std::move(scene));
}

/// By then the rays have lost about as much time to the quickest BVH as a better one takes to build.
bool repays_better_bvh(const Scene &scene, int64_t rays)
{
  constexpr int rays_per_triangle = 8;
  for (const Instance &instance : scene.instances) {
    rays -= rays_per_triangle * int64_t(instance.mesh->triangles.size());
  }
  return rays > 0;
}

} // namespace

struct Tracer::State {
  std::shared_ptr<const Scene> scene;
  Stage stage;
  /// Until the first render, the stage holds only what a survey needs, which is several times quicker to
  /// make.
  Bvh::Use use = Bvh::Use::Glances;
  int64_t rays_surveyed = 0;
  bool is_prepared = false;
  bool has_lights = false;

  void prepare(const Progress &progress)
  {
    if (!scene) {
      throw Error("the tracer has no scene");
    }
    if (is_prepared) {
      return;
    }
    // The parts point into the stage's scene, so the last one must outlive their update.
    const std::shared_ptr<const Scene> previous =
        std::exchange(stage.scene, use == Bvh::Use::Renders ? scene : for_surveys(*scene));
    has_lights = false;
    stage.surfaces.update(*stage.scene, use != Bvh::Use::Renders);
    progress.check();
    stage.bvh.update(*stage.scene, use);
    const auto moves = [](const auto &thing) { return thing.poses.size() > 1; };
    stage.has_blur_or_blend =
        std::ranges::any_of(scene->instances, moves) || std::ranges::any_of(scene->lights, moves) ||
        std::ranges::contains(scene->materials, AlphaMode::Blend, &Material::alpha_mode);
    is_prepared = true;
  }
};

Tracer::Tracer() : state_(std::make_unique<State>()) {}

Tracer::~Tracer() = default;

void Tracer::set_scene(std::shared_ptr<const Scene> scene, const Progress &progress)
{
  if (!state_->scene || (state_->scene != scene && *state_->scene != *scene)) {
    state_->scene = std::move(scene);
    state_->is_prepared = false;
  }
  progress.set(1.0);
}

Pictures Tracer::render(const Job &job, const Progress &progress, const ShowPartial &show)
{
  if (job.settings.samples < 1 || job.raster.size.x < 1 || job.raster.size.y < 1) {
    throw Error("a render needs at least one pixel and one sample");
  }
  if (std::exchange(state_->use, Bvh::Use::Renders) != Bvh::Use::Renders) {
    state_->is_prepared = false;
  }
  state_->prepare(progress);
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
  state_->rays_surveyed += int64_t(raster.size.x) * raster.size.y;
  if (state_->use == Bvh::Use::Glances && state_->scene &&
      repays_better_bvh(*state_->scene, state_->rays_surveyed)) {
    state_->use = Bvh::Use::Surveys;
    state_->is_prepared = false;
  }
  state_->prepare({});
  return tracer::survey(state_->stage.bvh, EyeRays(camera, raster, eye));
}

} // namespace horopter::tracer
