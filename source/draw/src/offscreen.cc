#include "draw/offscreen.hh"

#include "image/resample.hh"
#include "scene/scene_renderer.hh"

#include <deque>

namespace horopter::draw {

std::shared_ptr<Resources> make_resources()
{
  return std::make_shared<Resources>();
}

struct Offscreen::State {
  struct Pending {
    SceneView view;
    EyePictures pictures;
  };

  std::shared_ptr<Resources> resources;
  SceneRenderer renderer{*resources};
  std::deque<Pending> pending;
  /// The textures of the last frame collected, for the next one.
  EyePictures spare;
};

Offscreen::Offscreen(std::shared_ptr<Resources> resources) : state_(new State{std::move(resources)}) {}

Offscreen::~Offscreen() = default;

void Offscreen::submit(const SceneView &view)
{
  SceneView drawn = view;
  drawn.raster = scaled(view.raster, view.settings.render_scale);
  EyePictures pictures = std::move(state_->spare);
  state_->renderer.render(drawn, pictures);
  state_->pending.push_back({view, std::move(pictures)});
}

image::Image Offscreen::collect()
{
  auto [view, pictures] = std::move(state_->pending.front());
  state_->pending.pop_front();
  const auto read = [&](const EyePicture &picture) {
    image::View pixels{picture.read_color()};
    if (view.depth) {
      pixels.passes[image::pass::depth] = {picture.read_depth()};
    }
    return pixels;
  };
  const image::Format drawn{.size = pictures[0].color.size()};
  image::Image result = view.views == tracer::Views::Both
                            ? image::Image(drawn, {read(pictures[0]), read(pictures[1])})
                            : image::Image(drawn, read(pictures[0]), eyes_of(view.views)[0]);
  state_->spare = std::move(pictures);
  if (result.size() != view.raster.size) {
    result = image::resize(result, view.raster.size);
  }
  result.format.pixel_aspect = view.raster.pixel_aspect.x / view.raster.pixel_aspect.y;
  result.format.lens = image::lens_of(view.camera.optics, view.raster);
  return result;
}

} // namespace horopter::draw
