#include "render/previewer.hh"

#include "draw/offscreen.hh"
#include "gpu/context.hh"
#include "image/resample.hh"

#include <deque>

namespace horopter::render {

struct Previewer::State {
  dna::Shot shot;
  std::vector<int> frames;
  kernel::Evaluator &evaluator;

  gpu::HeadlessContext context;
  draw::Offscreen offscreen{draw::make_resources()};
  size_t submitted = 0;
  /// Of the frames submitted and not yet collected.
  std::deque<tracer::Job> jobs;

  void submit()
  {
    const kernel::Snapshot snapshot =
        evaluator.evaluate(shot, frames.at(submitted++), kernel::Evaluator::Shutter::Instant);
    const tracer::Job &job = jobs.emplace_back(snapshot.job());
    offscreen.submit({snapshot.scene, job.camera, job.raster, job.views, snapshot.shot.preview,
                      job.settings.transparent_background, job.passes});
  }
};

Previewer::Previewer(dna::Shot shot, std::vector<int> frames, kernel::Evaluator &evaluator)
    : state_(new State{std::move(shot), std::move(frames), evaluator})
{
}

Previewer::~Previewer() = default;

image::Image Previewer::next()
{
  while (state_->jobs.size() < 2 && state_->submitted < state_->frames.size()) {
    state_->submit();
  }
  const tracer::Job job = std::move(state_->jobs.at(0));
  state_->jobs.pop_front();

  image::Image picture = state_->offscreen.collect();
  picture.source = "the preview";
  for (size_t index = 0; index < picture.views().size() && picture.eye_of(index); index++) {
    const optics::WindowMask mask =
        optics::window_mask(job.camera.optics, job.raster, *picture.eye_of(index));
    image::Pixels &color = picture.views()[index].color;
    color = mask.is_empty() ? color : image::apply_mask(color, picture.size(), mask);
  }
  return picture;
}

} // namespace horopter::render
