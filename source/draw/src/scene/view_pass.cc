#include "scene/view_pass.hh"

namespace horopter::draw {

namespace {

constexpr gpu::Sampling unfiltered{gpu::Filter::Nearest};

/// After clearing, which is quickest for a whole target.
void confine(const gpu::Pass &pass, const ViewPass::Request &request)
{
  if (request.pixels.size() != request.size) {
    pass.set_scissor(request.pixels.min, request.pixels.size());
  }
}

} // namespace

ViewPass::Effort ViewPass::draw(const ViewSetup &setup, const Request &request)
{
  const size_t eye_count = request.eyes.size();
  const int shaded_samples = setup.defers_shading ? 1 : setup.samples;
  for (Buffers &buffers : std::span(buffers_).first(eye_count)) {
    buffers.color.reshape({.format = gpu::Format::Rgba16f, .size = request.size, .samples = shaded_samples});
    buffers.depth.reshape({.format = gpu::Format::Depth, .size = request.size, .samples = shaded_samples});
    if (setup.defers_shading) {
      buffers.coverage.reshape(
          {.format = gpu::Format::Depth, .size = request.size, .samples = setup.samples});
      buffers.planes.reshape({.format = gpu::Format::Rgba32f, .size = request.size});
    }
  }
  const DrawList list = setup.defers_shading ? find_coverage(request)
                                             : DrawList(resources_.scene, request.eyes, request.culling);
  for (size_t eye = 0; eye < eye_count; eye++) {
    shade(setup, request, list, eye);
  }
  for (size_t eye = 0; eye < eye_count; eye++) {
    resolve(setup, request, eye);
  }
  return {list.call_count(), list.triangle_count()};
}

/// Fills the depths, and returns what is left to shade.
DrawList ViewPass::find_coverage(const Request &request)
{
  const StoredScene &scene = resources_.scene;
  // The faces of a cube come in turn, so the last is no guide to the next.
  const bool whole_view = request.targets[0].color->shape().dimensions == gpu::Dimensions::Plane;
  DrawList::Options options = request.culling;
  if (whole_view && last_seen_.size() == scene.cluster_count()) {
    options.among = &last_seen_;
  }
  DrawList likely(scene, request.eyes, options);
  draw_depths(likely, request, true);
  if (!whole_view) {
    return likely;
  }

  // The guess only saves time: all that it fails to hide is still drawn.
  std::vector<DepthPyramid> occluders;
  for (const Buffers &buffers : std::span(buffers_).first(request.eyes.size())) {
    occluders.emplace_back(buffers.depth);
  }
  options = request.culling;
  options.occluders = occluders;
  DrawList visible(scene, request.eyes, options);
  last_seen_ = visible.clusters();
  ClusterSet surprises(last_seen_.size());
  std::ranges::transform(last_seen_, likely.clusters(), surprises.begin(), std::greater());
  options = request.culling;
  options.among = &surprises;
  if (const DrawList rest(scene, request.eyes, options); rest.triangle_count() > 0) {
    draw_depths(rest, request, false);
  }
  return visible;
}

void ViewPass::draw_depths(const DrawList &list, const Request &request, bool clears)
{
  for (size_t eye = 0; eye < request.eyes.size(); eye++) {
    gpu::Pass pass(gpu::Target{.depth = &buffers_[eye].coverage});
    for (int sample = 0; sample < 4; sample++) {
      const float2 offset = pass.sample_offset(sample);
      sample_offsets_[sample][0] = offset.x;
      sample_offsets_[sample][1] = offset.y;
    }
    if (clears) {
      pass.clear_depth();
    }
    confine(pass, request);
    list.draw(pass, resources_.shaders, request.eyes[eye],
              {.style = Style::Depth, .state = {.depth = gpu::DepthTest::ReadAndWrite}}, Opacity::Opaque,
              Opacity::Opaque);
  }
  for (const Buffers &buffers : std::span(buffers_).first(request.eyes.size())) {
    keep_farthest(buffers);
  }
}

void ViewPass::keep_farthest(const Buffers &buffers)
{
  gpu::Pass pass(gpu::Target{.depth = &buffers.depth});
  pass.clear_depth();
  pass.use(resources_.shaders.get("farthest.glsl"));
  pass.bind("coverage", buffers.coverage, unfiltered);
  pass.set_state({.depth = gpu::DepthTest::ReadAndWrite});
  pass.draw_triangles(3);
}

void ViewPass::shade(const ViewSetup &setup, const Request &request, const DrawList &list, size_t eye)
{
  const Buffers &buffers = buffers_[eye];
  const Viewpoints &viewpoints = request.eyes[eye];
  {
    Look look = setup.look;
    look.writes_planes = setup.defers_shading;
    gpu::Pass pass({&buffers.color, &buffers.depth, setup.defers_shading ? &buffers.planes : nullptr});
    pass.clear_color(setup.background);
    if (setup.defers_shading) {
      pass.clear_color({1.0f, 0.0f, 0.0f, 0.0f}, 1);
    }
    else {
      pass.clear_depth();
    }
    confine(pass, request);
    list.draw(pass, resources_.shaders, viewpoints, look, Opacity::Opaque, Opacity::Cutout);
  }
  gpu::Pass pass({&buffers.color, &buffers.depth});
  confine(pass, request);
  if (setup.shows_sky) {
    draw_sky(pass, viewpoints[0]);
  }
  list.draw(pass, resources_.shaders, viewpoints, setup.look, Opacity::Blended, Opacity::Blended);
}

Defines ViewPass::defines(const Viewpoint &viewpoint) const
{
  return Defines()
      .number("SAMPLES", buffers_[0].color.shape().samples)
      .flag("RING", viewpoint.ring.has_value());
}

void ViewPass::draw_sky(gpu::Pass &pass, const Viewpoint &viewpoint)
{
  const tracer::World &world = resources_.scene.scene().world;
  const gpu::Program &program = resources_.shaders.get("sky.glsl", defines(viewpoint));
  pass.use(program);
  viewpoint.apply(program);
  program.set("rotation", radians(world.rotation));
  program.set("strength", world.strength);
  pass.bind("map", resources_.lighting.sky().picture, {gpu::Filter::Linear, gpu::Wrap::Repeat});
  pass.set_state({.depth = gpu::DepthTest::Read});
  pass.draw_triangles(3);
}

void ViewPass::march_volumes(const Request &request, size_t eye)
{
  Buffers &buffers = buffers_[eye];
  const Viewpoint &viewpoint = request.eyes[eye][0];
  const gpu::TextureShape half{.format = gpu::Format::Rgba16f, .size = (request.size + int2(1)) / 2};
  buffers.volume_light.reshape(half);
  buffers.volume_transmittance.reshape(half);
  const gpu::Program &program = resources_.shaders.get(
      "volumes.glsl",
      defines(viewpoint).number("VOLUMES", resources_.volumes.count()).add(resources_.lighting.defines()));

  gpu::Pass pass({.color = &buffers.volume_light, .second_color = &buffers.volume_transmittance});
  pass.set_scissor(request.pixels.min / 2 - int2(1), request.pixels.size() / 2 + int2(4));
  pass.use(program);
  viewpoint.apply(program);
  resources_.lighting.bind(pass);
  resources_.volumes.bind(pass);
  pass.bind("depth_samples", buffers.depth, unfiltered);
  pass.draw_triangles(3);
}

void ViewPass::resolve(const ViewSetup &setup, const Request &request, size_t eye)
{
  if (setup.shows_volumes) {
    march_volumes(request, eye);
  }
  const Buffers &buffers = buffers_[eye];
  const Viewpoint &viewpoint = request.eyes[eye][0];
  const gpu::Program &program = resources_.shaders.get(
      "resolve.glsl", defines(viewpoint)
                          .number("COLOR_SAMPLES", setup.samples)
                          .flag("COVERAGE", setup.defers_shading)
                          .flag("VOLUMES", setup.shows_volumes)
                          .flag("WITH_DEPTH", request.targets[eye].second_color != nullptr));
  gpu::Pass pass(request.targets[eye]);
  confine(pass, request);
  pass.use(program);
  viewpoint.apply(program);
  program.set("sample_offsets", sample_offsets_);
  pass.bind("color_samples", buffers.color, unfiltered);
  pass.bind("depth_samples", buffers.depth, unfiltered);
  pass.bind("coverage", buffers.coverage, unfiltered);
  pass.bind("planes", buffers.planes, unfiltered);
  pass.bind("volume_light", buffers.volume_light, unfiltered);
  pass.bind("volume_transmittance", buffers.volume_transmittance, unfiltered);
  pass.draw_triangles(3);
}

} // namespace horopter::draw
