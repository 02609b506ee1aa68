#include "render/previewer.hh"

#include "gpu/context.hh"

#include "drawing.hh"
#include "floating_window.hh"

namespace horopter::render {

void Drawing::submit(kernel::Evaluator &evaluator, const dna::Shot &shot, int frame)
{
  const kernel::Snapshot snapshot = evaluator.evaluate(shot, frame, kernel::Evaluator::Shutter::Instant);
  const tracer::Job job = snapshot.job();
  draw::SceneView view{snapshot.scene,
                       job.camera,
                       job.raster,
                       job.views,
                       snapshot.shot.preview,
                       job.settings.transparent_background,
                       job.passes};
  offscreen_.submit(view);
  views_.push_back(std::move(view));
}

image::Image Drawing::collect()
{
  const draw::SceneView view = std::move(views_.at(0));
  views_.pop_front();
  return with_floating_window(offscreen_.collect(), view.camera.optics, view.raster);
}

struct Previewer::State {
  dna::Shot shot;
  std::vector<int> frames;
  kernel::Evaluator &evaluator;

  gpu::HeadlessContext context;
  Drawing drawing;
  size_t submitted = 0;
};

Previewer::Previewer(dna::Shot shot, std::vector<int> frames, kernel::Evaluator &evaluator)
    : state_(new State{std::move(shot), std::move(frames), evaluator})
{
}

Previewer::~Previewer() = default;

image::Image Previewer::next()
{
  State &state = *state_;
  while (state.drawing.pending() < 2 && state.submitted < state.frames.size()) {
    state.drawing.submit(state.evaluator, state.shot, state.frames[state.submitted++]);
  }
  image::Image picture = state.drawing.collect();
  picture.source = "the preview";
  return picture;
}

} // namespace horopter::render
