#include "stage.hh"

#include "kernel/objects.hh"

namespace horopter::draw {

std::shared_ptr<const tracer::Mesh> square_mesh()
{
  return std::make_shared<const tracer::Mesh>(tracer::Mesh{
      .positions = {{-0.5f, -0.5f, 0.0f}, {0.5f, -0.5f, 0.0f}, {0.5f, 0.5f, 0.0f}, {-0.5f, 0.5f, 0.0f}},
      .uvs = {{{{0.0f, 1.0f}, {1.0f, 1.0f}, {1.0f, 0.0f}, {0.0f, 0.0f}}, {}}},
      .triangles = {{0, 1, 2}, {0, 2, 3}}});
}

std::shared_ptr<const tracer::Mesh> cube_mesh()
{
  tracer::Mesh mesh;
  for (int cell = 0; cell < 6; cell++) {
    const auto &[forward, right, up] = optics::cube_face(cell);
    const auto first = uint32_t(mesh.positions.size());
    for (const float3 &corner : {-right - up, -right + up, right + up, right - up}) {
      mesh.positions.push_back((forward + corner) * 0.5f);
    }
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first, first + 2, first + 3});
  }
  return std::make_shared<const tracer::Mesh>(std::move(mesh));
}

tracer::Material unlit(const float3 &color)
{
  return {.surface = tracer::SurfaceType::Unlit, .base_color = color};
}

tracer::Material matte(const float3 &color)
{
  return {.base_color = color, .roughness = 1.0f, .specular = 0.0f};
}

void add(tracer::Scene &scene, std::shared_ptr<const tracer::Mesh> mesh, const tracer::Material &material,
         const float3 &location, const float3 &scale, const float3 &rotation)
{
  scene.instances.push_back({std::move(mesh),
                             int(scene.materials.size()),
                             {kernel::to_matrix({location, rotation, scale})},
                             int(scene.instances.size())});
  scene.materials.push_back(material);
}

float2 centroid(std::span<const float> rgba, int2 size)
{
  Imath::V3d sum(0.0);
  for (int y = 0; y < size.y; y++) {
    for (int x = 0; x < size.x; x++) {
      sum += Imath::V3d(x + 0.5, y + 0.5, 1.0) * double(rgba[4 * (y * size.x + x) + 1]);
    }
  }
  EXPECT_GT(sum.z, 2.0) << "there is no marker in the picture";
  return {float(sum.x / sum.z), float(sum.y / sum.z)};
}

float3 color_at(const image::Pixels &pixels, int2 pixel)
{
  const float *color = pixels.at(pixel.x, pixel.y);
  return {color[0], color[1], color[2]};
}

int3 color_at(const image::Bytes &bytes, int2 pixel)
{
  const uint8_t *color = bytes.at(pixel.x, pixel.y);
  return {color[0], color[1], color[2]};
}

testing::AssertionResult is_near(const float3 &actual, const float3 &expected, float tolerance)
{
  if ((actual - expected).length() <= tolerance) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << actual << " is not within " << tolerance << " of " << expected;
}

dna::Shot empty_shot(int2 size)
{
  dna::Shot shot;
  shot.scene.camera = shot.objects.add("Camera", {.type = dna::ObjectType::Camera});
  shot.render.raster.size = size;
  shot.world.color = float3(0.0f);
  return shot;
}

int add_unlit_shape(dna::Shot &shot, dna::Shape shape, const float3 &color, const float3 &location,
                    float size)
{
  shot.objects.add("Shape", {.type = dna::ObjectType::Shape,
                             .location = location,
                             .scale = float3(size),
                             .material = shot.materials.add("Paint", {unlit(color)}),
                             .shape = shape});
  return shot.objects.size() - 1;
}

kernel::Snapshot snapshot_of(const dna::Shot &shot, double frame)
{
  return kernel::Evaluator().evaluate(shot, frame);
}

Screen screen_of(int2 size, image::DisplayMode mode)
{
  return {.size = size, .stereo = {.display = {.mode = mode}}};
}

image::Image Drawing::draw(const SceneView &view)
{
  offscreen_.submit(view);
  return offscreen_.collect();
}

image::Bytes Drawing::show(const ViewportContent &content, const Screen &screen)
{
  viewport_.draw(content, screen, canvases_);
  return presenter_.capture(canvases_, screen);
}

SceneView view_of(tracer::Scene scene, int2 size, tracer::Views views)
{
  return {.scene = std::make_shared<const tracer::Scene>(std::move(scene)), .raster = {size}, .views = views};
}

tracer::Pictures trace(const SceneView &view, int samples, int bounces)
{
  tracer::Tracer tracer;
  tracer.set_scene(view.scene);
  return tracer.render(
      {view.camera,
       view.raster,
       view.views,
       {.samples = samples, .max_bounces = bounces, .adaptive_threshold = 0.0f, .denoise = false}});
}

} // namespace horopter::draw
