#include "scene/scene_renderer.hh"

#include "gpu/context.hh"

namespace horopter::draw {

namespace {

using optics::Eye;

/// In triangles. Below both, a software renderer is quick enough at shading every sample.
constexpr int64_t heavy_scene = 20'000;
constexpr size_t many_lights = 8;

/// Of solid shading.
const float4 studio_background(0.042f, 0.044f, 0.048f, 1.0f);

void reshape(EyePicture &picture, gpu::TextureShape shape, bool depth)
{
  shape.format = gpu::Format::Rgba16f;
  picture.color.reshape(shape);
  shape.format = gpu::Format::R32f;
  if (depth) {
    picture.depth.reshape(shape);
  }
  else {
    picture.depth = {};
  }
}

gpu::Target target_of(const EyePicture &picture, int layer = 0)
{
  return {.color = &picture.color, .second_color = picture.depth ? &picture.depth : nullptr, .layer = layer};
}

/// The viewpoints that make(camera, eye) gives, for each eye and each rig.
template<typename Make>
std::vector<Viewpoints> for_each_rig(const tracer::PlacedCamera &camera,
                                     std::span<const std::optional<Eye>> eyes, const Make &make)
{
  std::vector<Viewpoints> all;
  for (const std::optional<Eye> eye : eyes) {
    Viewpoints &viewpoints = all.emplace_back();
    for (size_t rig = 0; rig <= camera.rigs.size(); rig++) {
      viewpoints.push_back(make(camera.for_rig(int(rig)), eye));
    }
  }
  return all;
}

/// A point on the axis lies x + y / depth pixels further right for the eye than for the mono camera.
float2 shift_terms(const SceneView &view, Eye eye)
{
  const optics::View from_eye(view.camera.optics, view.raster, float4x4(), eye);
  const float center = optics::Projection(view.camera.optics, view.raster).center().x;
  const float depth = view.camera.optics.stereo.convergence_distance;
  const float3 ahead(0.0f, 0.0f, -1.0f);
  const float distant = from_eye.project_direction(ahead).value_or(float2(center)).x;
  const float close = from_eye.project(ahead * depth).value_or(float2(center)).x;
  return {distant - center, (close - distant) * depth};
}

} // namespace

image::Pixels EyePicture::read_color() const
{
  image::Pixels pixels(color.size(), 4);
  color.download(pixels.samples().data(), 4);
  return pixels;
}

image::Pixels EyePicture::read_depth() const
{
  image::Pixels pixels(depth.size(), 1);
  depth.download(pixels.samples().data(), 1);
  std::ranges::replace_if(pixels.samples(), [](float value) { return value >= sky_depth; }, infinity);
  return pixels;
}

std::vector<std::optional<Eye>> eyes_of(tracer::Views views)
{
  switch (views) {
    case tracer::Views::Both:
      return {Eye::Left, Eye::Right};
    case tracer::Views::Left:
      return {Eye::Left};
    case tracer::Views::Right:
      return {Eye::Right};
    case tracer::Views::Mono:
      break;
  }
  return {std::nullopt};
}

optics::Raster scaled(const optics::Raster &raster, float scale)
{
  const auto side = [&](int pixels) { return std::max(1, int(std::lround(pixels * scale))); };
  const int2 size(side(raster.size.x), side(raster.size.y));
  return {size, raster.pixel_aspect * float2(raster.size) / float2(size)};
}

ViewSetup SceneRenderer::set_up(const SceneView &view, Style style)
{
  resources_.scene.update(view.scene, style);
  return {.look = {.style = style,
                   .lighting = &resources_.lighting,
                   .camera_pose = optics::rigid_pose(tracer::middle(view.camera.poses)),
                   .state = {.depth = gpu::DepthTest::ReadAndWrite}},
          .samples = gpu::available_samples(view.settings.samples)};
}

void SceneRenderer::render(const SceneView &view, EyePictures &pictures)
{
  const bool solid = view.settings.shading == dna::Shading::Solid;
  ViewSetup setup = set_up(view, solid ? Style::Studio : Style::Lit);
  setup.defers_shading = setup.samples == 4 && gpu::is_software() &&
                         (resources_.scene.triangle_count() > heavy_scene ||
                          (!solid && view.scene->lights.size() > many_lights));
  if (solid) {
    setup.background = studio_background;
  }
  else {
    const tracer::World &world = view.scene->world;
    resources_.lighting.update(resources_.scene, resources_.shaders, view.camera, view.settings.shadows);
    resources_.volumes.update(resources_.scene, row(setup.look.camera_pose, 3),
                              resources_.lighting.sun_direction());
    setup.background = float4(world.color * world.strength);
    setup.shows_sky = world.map && !view.transparent_background;
    setup.shows_volumes = resources_.volumes.count() > 0;
  }
  if (view.transparent_background) {
    setup.background = float4(0.0f);
  }
  run({view, setup}, pictures);
}

void SceneRenderer::render_silhouettes(const SceneView &view, const DrawList::Filter &filter,
                                       EyePictures &pictures)
{
  run({view, set_up(view, Style::Silhouette), filter}, pictures);
}

void SceneRenderer::run(Job job, EyePictures &pictures)
{
  statistics_ = {};
  // Textures load while the shadow maps are being drawn.
  gpu::flush();
  resources_.scene.prepare(job.setup.look.style);
  const SceneView &view = job.view;
  job.eyes = eyes_of(view.views);
  // One depth cannot stand for the parallax of several rigs, or of a ring.
  const bool from_depth =
      view.settings.stereo_from_depth && job.eyes.size() == 2 && !job.filter &&
      !view.camera.optics.is_panoramic() &&
      std::ranges::all_of(view.scene->instances, [](const auto &one) { return one.rig == 0; });
  const std::span<EyePicture> used = std::span(pictures).first(job.eyes.size());
  for (EyePicture &picture : used) {
    reshape(picture, {.size = view.raster.size}, view.depth);
  }
  if (view.camera.optics.is_panoramic()) {
    draw_panorama(job, used);
  }
  else if (from_depth) {
    draw_from_depth(job, used);
  }
  else {
    draw_perspective(job, used);
  }
  gpu::flush();
  gpu::check_errors();
}

void SceneRenderer::draw_views(const Job &job, std::span<const Viewpoints> eyes, int2 size,
                               const Imath::Box2i &pixels, std::span<const EyePicture> pictures, int layer)
{
  const float pieces_per_radian = eyes[0][0].ring ? 3.0f * job.view.settings.tessellation : 0.0f;
  std::vector<gpu::Target> targets(eyes.size());
  for (size_t eye = 0; eye < eyes.size(); eye++) {
    targets[eye] = target_of(pictures[eye], layer);
  }
  const ViewPass::Effort effort =
      pass_.draw(job.setup, {eyes, size, pixels, {job.filter, pieces_per_radian}, targets});
  statistics_.views++;
  statistics_.renders += int(eyes.size());
  statistics_.calls += effort.calls * int(eyes.size());
  statistics_.triangles += effort.triangles * int(eyes.size());
}

void SceneRenderer::draw_perspective(const Job &job, std::span<const EyePicture> pictures)
{
  const SceneView &view = job.view;
  const auto eyes =
      for_each_rig(view.camera, job.eyes, [&](const optics::Camera &camera, std::optional<Eye> eye) {
        return Viewpoint::of({camera, view.raster, tracer::middle(view.camera.poses), eye}, camera);
      });
  draw_views(job, eyes, view.raster.size, {int2(0), view.raster.size}, pictures, 0);
}

void SceneRenderer::update_cube(const SceneView &view)
{
  CubeKey key{view.camera.optics, view.raster, view.settings.face_resolution};
  key.camera.stereo = {};
  if (cube_ && key == cube_key_) {
    return;
  }
  cube_places_.reshape({.format = gpu::Format::Rgba32f, .size = view.raster.size});
  cube_.emplace(key.camera, key.raster, key.resolution, std::min(gpu::largest_side(), 8192));
  cube_places_.upload(std::exchange(cube_->places, {}).data(), 4);
  cube_key_ = key;
}

void SceneRenderer::draw_panorama(const Job &job, std::span<const EyePicture> pictures)
{
  const SceneView &view = job.view;
  update_cube(view);
  const int2 size(cube_->side);
  for (size_t eye = 0; eye < pictures.size(); eye++) {
    const int layers = std::max(int(cube_->faces.size()), 1);
    reshape(sources_[eye], {.size = size, .dimensions = gpu::Dimensions::Layers, .depth = layers},
            view.depth);
  }
  for (size_t layer = 0; layer < cube_->faces.size(); layer++) {
    const CubeFaces::Face &face = cube_->faces[layer];
    const auto eyes =
        for_each_rig(view.camera, job.eyes, [&](const optics::Camera &camera, std::optional<Eye> eye) {
          return cube_->viewpoint(face, camera, tracer::middle(view.camera.poses), eye);
        });
    draw_views(job, eyes, size, face.pixels, sources_, int(layer));
  }

  const gpu::Program &program =
      resources_.shaders.get("panorama.glsl", Defines().flag("WITH_DEPTH", view.depth));
  program.set("inside_rim", 1.0f - 2.0f * CubeFaces::rim / cube_->side);
  program.set("outside", float4(0.0f, 0.0f, 0.0f, job.setup.background.w));
  for (size_t eye = 0; eye < pictures.size(); eye++) {
    gpu::Pass pass(target_of(pictures[eye]));
    pass.use(program);
    pass.bind("places", cube_places_, {gpu::Filter::Nearest});
    pass.bind("faces", sources_[eye].color);
    pass.bind("face_depths", sources_[eye].depth, {gpu::Filter::Nearest});
    pass.draw_triangles(3);
  }
}

void SceneRenderer::draw_from_depth(const Job &job, std::span<const EyePicture> pictures)
{
  const SceneView &view = job.view;
  reshape(sources_[0], {.size = view.raster.size}, true);
  draw_perspective({view, job.setup, job.filter, {std::nullopt}}, sources_);

  const optics::PerEye<float2> shifts{shift_terms(view, Eye::Left), shift_terms(view, Eye::Right)};
  // Parallax stops growing at this share of the width in front of the screen, which is far beyond comfort.
  constexpr float most_in_front = 0.04f;
  const float per_diopter = std::max(shifts.left.y - shifts.right.y, 1e-9f);
  const float closest =
      std::min((shifts.right.x - shifts.left.x + most_in_front * view.raster.size.x) / per_diopter,
               1.0f / view.camera.optics.clip_start);
  const gpu::Program &program = resources_.shaders.get("from_depth.glsl");
  program.set("closest", closest);
  for (const Eye eye : optics::both_eyes) {
    program.set("shift", shifts[eye]);
    program.set("steps", std::clamp(int(0.5f * std::abs(shifts[eye].y) * closest) + 1, 1, 64));
    gpu::Pass pass(target_of(pictures[int(eye)]));
    pass.use(program);
    pass.bind("colors", sources_[0].color);
    pass.bind("depths", sources_[0].depth, {gpu::Filter::Nearest});
    pass.draw_triangles(3);
  }
}

} // namespace horopter::draw
