#include "operators/render.hh"

namespace horopter::operators {

std::vector<Path> render_shot(const dna::Shot &shot, const render::Request &request,
                              render::Renderer &renderer, const Progress &progress,
                              const render::ShowPartial &show)
{
  const auto make = [&](int frame, const Progress &step) -> image::Frame {
    image::Image picture = renderer.render(shot, frame, step, show);
    if (show) {
      show(picture);
    }
    return picture;
  };
  return render::write_frames(shot, render::destination_of(shot, request), render::clip_of(shot, request),
                              make, progress);
}

} // namespace horopter::operators
