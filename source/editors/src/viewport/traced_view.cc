#include "viewport/traced_view.hh"

namespace horopter::editors {

namespace {

/// The snapshot as if the view were its camera. The viewport adds the floating window itself.
kernel::Snapshot seen_through(kernel::Snapshot snapshot, const draw::Framing &framing)
{
  snapshot.camera = framing.camera;
  snapshot.camera->optics.stereo.floating_window_mode = optics::FloatingWindowMode::None;
  snapshot.camera->optics.stereo.window = {};
  snapshot.shot.render.raster = framing.raster;
  snapshot.shot.render.passes = false;
  snapshot.shot.scene.stereo = {.enabled = framing.views != tracer::Views::Mono,
                                .eye = framing.views == tracer::Views::Left    ? dna::EyeChoice::Left
                                       : framing.views == tracer::Views::Right ? dna::EyeChoice::Right
                                                                               : dna::EyeChoice::Both};
  return snapshot;
}

} // namespace

std::optional<image::Image> TracedView::picture_of(const kernel::Snapshot &snapshot,
                                                   const draw::Framing &framing)
{
  const kernel::Snapshot seen = seen_through(snapshot, framing);
  const tracer::Job job = seen.job();
  if (scene_ != seen.scene || job_.camera != job.camera || job_.raster != job.raster ||
      job_.views != job.views || job_.settings != job.settings) {
    scene_ = seen.scene;
    job_ = job;
    start(seen);
  }
  return picture_;
}

void TracedView::start(kernel::Snapshot snapshot)
{
  std::exchange(progress_, Progress()).cancel();
  picture_.reset();
  const auto trace = [this, snapshot = std::move(snapshot)](const Progress &progress) {
    const auto show = [&](const image::Image &picture) {
      run_on_ui_thread(this, [this, progress, picture] {
        if (!progress.is_cancelled()) {
          picture_ = picture;
          improved_();
        }
      });
    };
    // Building is never cancelled, or a stream of edits would keep it from ever finishing.
    renderer_.tracer.set_scene(snapshot.scene);
    kernel::Snapshot sketch = snapshot;
    sketch.shot.render.raster.size = snapshot.shot.render.raster.size / 4 + int2(1);
    sketch.shot.render.samples = 2;
    sketch.shot.render.denoise = false;
    show(renderer_.trace(sketch, false, progress.part(0.0, 0.0)));
    const image::Image finished = renderer_.trace(snapshot, false, progress, show);
    progress.set(1.0);
    show(finished);
    return Worker::Finish();
  };
  worker_.post(this, trace, progress_);
}

} // namespace horopter::editors
