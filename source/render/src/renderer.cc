#include "render/renderer.hh"

#include "base/log.hh"
#include "render/compositing.hh"

#include "darkness.hh"
#include "floating_window.hh"

namespace horopter::render {

namespace {

image::View view_of(tracer::Picture picture)
{
  image::View view{image::Pixels::adopt(picture.size, std::move(picture.color))};
  const auto add = [&](const char *name, auto &pixels) {
    if (!pixels.empty()) {
      view.passes[name] = {image::Pixels::adopt(picture.size, std::move(pixels))};
    }
  };
  add(image::pass::depth, picture.depth);
  add(image::pass::normal, picture.normal);
  add(image::pass::albedo, picture.albedo);
  add(image::pass::disparity, picture.disparity);
  return view;
}

image::Image image_of(tracer::Pictures pictures, const tracer::Job &job, image::Format format)
{
  format.size = pictures.front().size;
  const std::optional<optics::Eye> eye = pictures.front().eye;
  image::View first = view_of(std::move(pictures.front()));
  image::Image image =
      pictures.size() == 1
          ? image::Image(format, std::move(first), eye)
          : image::Image(format, optics::PerEye{std::move(first), view_of(std::move(pictures.back()))});
  image.source = "the render";
  return with_floating_window(std::move(image), job.camera.optics, job.raster);
}

} // namespace

image::Image Renderer::trace(const kernel::Snapshot &snapshot, bool passes, const Progress &progress,
                             const ShowPartial &show)
{
  tracer::Job job = snapshot.job();
  job.passes = job.passes || passes;
  const image::Format format = format_of(snapshot.shot);
  tracer::ShowPartial show_pictures;
  if (show) {
    show_pictures = [&](tracer::Pictures pictures) { show(image_of(std::move(pictures), job, format)); };
  }
  tracer.set_scene(snapshot.scene, progress.part(0.0, 0.0));
  image::Image picture = image_of(tracer.render(job, progress, show_pictures), job, format);
  if (traced) {
    traced(picture);
  }
  return picture;
}

image::Image Renderer::trace_frame(const dna::Shot &shot, int frame, bool passes, const Progress &progress,
                                   const ShowPartial &show)
{
  const kernel::Snapshot snapshot = evaluator.evaluate(shot, frame);
  image::Image picture = trace(snapshot, passes, progress, show);
  if (warns_of_black && looks_black(picture, snapshot.shot.output.color.exposure)) {
    warns_of_black = false;
    warn("frame {} renders black: {}", frame, cause_of_black(snapshot, picture, tracer));
  }
  return picture;
}

image::Image Renderer::render(const dna::Shot &shot, int frame, const Progress &progress,
                              const ShowPartial &show)
{
  return has_graph(shot) ? composite_frame(shot, frame, *this, progress, show)
                         : trace_frame(shot, frame, false, progress, show);
}

dna::Shot as_draft(dna::Shot shot)
{
  shot.render.samples = 4;
  shot.render.max_bounces = std::min(shot.render.max_bounces, 3);
  shot.render.denoise = false;
  shot.render.motion_blur = false;
  return shot;
}

image::Format format_of(const dna::Shot &shot)
{
  const optics::Raster &raster = shot.render.raster;
  return {.size = raster.size,
          .pixel_aspect = raster.pixel_aspect.x / raster.pixel_aspect.y,
          .lens = shot.camera() != nullptr ? image::lens_of(shot.camera()->camera, raster) : image::Lens()};
}

image::Eyes eyes_of(const dna::Shot &shot)
{
  constexpr std::array by_views{image::Eyes::Mono, image::Eyes::Left, image::Eyes::Right, image::Eyes::Both};
  return by_views[size_t(shot.views())];
}

} // namespace horopter::render
