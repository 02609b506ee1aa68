#include "operators/render.hh"

#include "compositor/graph.hh"
#include "kernel/properties.hh"
#include "render/compositing.hh"

namespace horopter::operators {

image::Image render_frame(const dna::Shot &shot, int frame, render::Renderer &renderer,
                          const Progress &progress, const render::ShowPartial &show)
{
  renderer.warns_of_black = true;
  return renderer.render(shot, frame, progress, show);
}

std::vector<Path> render_shot(const dna::Shot &shot, const render::Request &request,
                              render::Renderer &renderer, const Progress &progress,
                              const render::ShowPartial &show)
{
  renderer.warns_of_black = true;
  if (render::has_graph(shot)) {
    return render::composite_frames(shot, request, &renderer, progress, show);
  }
  const auto make = [&](int frame, const Progress &step) -> image::Frame {
    image::Image picture = renderer.render(shot, frame, step, show);
    if (show) {
      show(picture);
    }
    return picture;
  };
  return render::write_frames(render::targets_of(shot, request).front(), make, progress);
}

std::vector<Path> composite_shot(dna::Shot shot, const render::Request &request, bool resize,
                                 const Progress &progress)
{
  for (const std::string &node :
       resize ? compositor::active_nodes(shot.compositor, "composite") : std::vector<std::string>()) {
    const std::string scale = compositor::add_node(shot, "scale");
    kernel::set(shot, fmt::format("compositor.nodes.{}.mode", scale), std::string("stretch"));
    kernel::set(shot, fmt::format("compositor.nodes.{}.size", scale), shot.render.raster.size);
    shot.compositor.nodes.edit(scale).inputs = shot.compositor.nodes.at(node).inputs;
    compositor::link(shot, {scale, "image"}, {node, "image"});
  }
  return render::composite_frames(shot, request, nullptr, progress);
}

} // namespace horopter::operators
