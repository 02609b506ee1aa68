#include "render/previewer.hh"

#include "gpu/context.hh"
#include "image/resample.hh"

#include "scene_view.hh"

#include <deque>

namespace horopter::render {

draw::SceneView scene_view(const kernel::Snapshot &snapshot)
{
  const tracer::Job job = snapshot.job();
  return {snapshot.scene,
          job.camera,
          job.raster,
          job.views,
          snapshot.shot.preview,
          job.settings.transparent_background,
          job.passes};
}

image::Image with_floating_window(image::Image picture, const optics::Camera &camera,
                                  const optics::Raster &raster)
{
  for (size_t index = 0; index < picture.views().size() && picture.eye_of(index); index++) {
    image::Pixels &color = picture.views()[index].color;
    color =
        image::apply_mask(color, picture.size(), optics::window_mask(camera, raster, *picture.eye_of(index)));
  }
  return picture;
}

struct Previewer::State {
  dna::Shot shot;
  std::vector<int> frames;
  kernel::Evaluator &evaluator;

  gpu::HeadlessContext context;
  draw::Offscreen offscreen{draw::make_resources()};
  size_t submitted = 0;
  /// Of the frames submitted and not yet collected.
  std::deque<draw::SceneView> views;

  void submit()
  {
    const kernel::Snapshot snapshot =
        evaluator.evaluate(shot, frames.at(submitted++), kernel::Evaluator::Shutter::Instant);
    offscreen.submit(views.emplace_back(scene_view(snapshot)));
  }
};

Previewer::Previewer(dna::Shot shot, std::vector<int> frames, kernel::Evaluator &evaluator)
    : state_(new State{std::move(shot), std::move(frames), evaluator})
{
}

Previewer::~Previewer() = default;

image::Image Previewer::next()
{
  while (state_->views.size() < 2 && state_->submitted < state_->frames.size()) {
    state_->submit();
  }
  const draw::SceneView view = std::move(state_->views.at(0));
  state_->views.pop_front();
  image::Image picture = with_floating_window(state_->offscreen.collect(), view.camera.optics, view.raster);
  picture.source = "the preview";
  return picture;
}

} // namespace horopter::render
