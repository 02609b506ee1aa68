#include "operators/preview.hh"

#include "render/previewer.hh"

namespace horopter::operators {

std::vector<Path> preview_shot(const dna::Shot &shot, const render::Request &request,
                               render::Renderer &renderer, const Progress &progress,
                               const render::ShowPartial &show)
{
  render::require_preview_output(request);
  const image::Clip clip = render::clip_of(shot, request);
  std::optional<render::Previewer> previewer;
  const auto draw = [&](int frame, const Progress &step) {
    if (shot.preview.shading == dna::Shading::Rendered) {
      return renderer.trace(renderer.evaluator.evaluate(shot, frame), false, step);
    }
    if (!previewer) {
      previewer.emplace(shot, clip.frames, renderer.evaluator);
    }
    return previewer->next();
  };
  const auto make = [&](int frame, const Progress &step) -> image::Frame {
    image::Image picture = draw(frame, step);
    if (show) {
      show(picture);
    }
    return picture;
  };
  return render::write_frames({render::destination_of(shot, request), shot.output, clip}, make, progress);
}

} // namespace horopter::operators
