#include "scene/view_pass.hh"

namespace horopter::draw {

namespace {

constexpr gpu::Sampling unfiltered{gpu::Filter::Nearest};

} // namespace

void ViewPass::rasterize(Resources &resources, const ViewSetup &setup, const DrawList &list,
                         const Viewpoints &viewpoints, int2 size, const Imath::Box2i &pixels)
{
  viewpoint_ = viewpoints[0];
  pixels_ = pixels;
  color_.reshape({.format = gpu::Format::Rgba16f, .size = size, .samples = setup.samples});
  depth_.reshape({.format = gpu::Format::Depth, .size = size, .samples = setup.samples});

  gpu::Pass pass({.color = &color_, .depth = &depth_});
  pass.clear_color(setup.background);
  pass.clear_depth();
  if (pixels.size() != size) {
    pass.set_scissor(pixels.min, pixels.size());
  }
  list.draw(pass, resources.shaders, viewpoints, setup.look, Opacity::Opaque, Opacity::Cutout);
  if (setup.shows_sky) {
    draw_sky(pass, resources);
  }
  list.draw(pass, resources.shaders, viewpoints, setup.look, Opacity::Blended, Opacity::Blended);
}

Defines ViewPass::defines() const
{
  return Defines().number("SAMPLES", color_.shape().samples).flag("RING", viewpoint_.ring.has_value());
}

void ViewPass::draw_sky(gpu::Pass &pass, Resources &resources) const
{
  const tracer::World &world = resources.scene.scene().world;
  const gpu::Program &program = resources.shaders.get("sky.glsl", defines());
  pass.use(program);
  viewpoint_.apply(program);
  program.set("rotation", radians(world.rotation));
  program.set("strength", world.strength);
  pass.bind("map", resources.lighting.sky().picture, {gpu::Filter::Linear, gpu::Wrap::Repeat});
  pass.set_state({.depth = gpu::DepthTest::Read});
  pass.draw_triangles(3);
}

void ViewPass::march_volumes(Resources &resources)
{
  const gpu::TextureShape half{.format = gpu::Format::Rgba16f, .size = (color_.size() + int2(1)) / 2};
  volume_light_.reshape(half);
  volume_transmittance_.reshape(half);
  const gpu::Program &program = resources.shaders.get(
      "volumes.glsl",
      defines().number("VOLUMES", resources.volumes.count()).add(resources.lighting.defines()));

  gpu::Pass pass({.color = &volume_light_, .second_color = &volume_transmittance_});
  pass.set_scissor(pixels_.min / 2 - int2(1), pixels_.size() / 2 + int2(4));
  pass.use(program);
  viewpoint_.apply(program);
  resources.lighting.bind(pass);
  resources.volumes.bind(pass);
  pass.bind("depth_samples", depth_, unfiltered);
  pass.draw_triangles(3);
}

void ViewPass::resolve(Resources &resources, const ViewSetup &setup, const gpu::Target &target)
{
  if (setup.shows_volumes) {
    march_volumes(resources);
  }
  const gpu::Program &program = resources.shaders.get(
      "resolve.glsl",
      defines().flag("VOLUMES", setup.shows_volumes).flag("WITH_DEPTH", target.second_color != nullptr));
  gpu::Pass pass(target);
  pass.set_scissor(pixels_.min, pixels_.size());
  pass.use(program);
  viewpoint_.apply(program);
  pass.bind("color_samples", color_, unfiltered);
  pass.bind("depth_samples", depth_, unfiltered);
  pass.bind("volume_light", volume_light_, unfiltered);
  pass.bind("volume_transmittance", volume_transmittance_, unfiltered);
  pass.draw_triangles(3);
}

} // namespace horopter::draw
