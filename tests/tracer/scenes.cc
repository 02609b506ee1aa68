#include "scenes.hh"

namespace horopter::tracer::test {

std::shared_ptr<const Mesh> square_mesh()
{
  static const auto mesh =
      std::make_shared<const Mesh>(Mesh{.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                                        .uvs = {{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}}},
                                        .triangles = {{0, 1, 2}, {0, 2, 3}}});
  return mesh;
}

std::shared_ptr<const Mesh> cube_mesh()
{
  static const auto mesh = [] {
    Mesh cube;
    for (int corner = 0; corner < 8; corner++) {
      cube.positions.emplace_back(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
    }
    cube.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
    return std::make_shared<const Mesh>(cube);
  }();
  return mesh;
}

std::shared_ptr<const Mesh> sphere_mesh()
{
  static const auto mesh = [] {
    constexpr uint32_t rings = 48;
    constexpr uint32_t segments = 96;
    Mesh sphere;
    for (uint32_t ring = 0; ring <= rings; ring++) {
      for (uint32_t segment = 0; segment < segments; segment++) {
        // The poles lie on X, away from the tests' lines of sight.
        const float down = pi * ring / rings;
        const float around = 2.0f * pi * segment / segments;
        sphere.positions.emplace_back(std::cos(down), std::sin(down) * std::cos(around),
                                      std::sin(down) * std::sin(around));
        const uint32_t here = ring * segments + segment;
        const uint32_t next = ring * segments + (segment + 1) % segments;
        if (ring < rings) {
          sphere.triangles.push_back({here, here + segments, next + segments});
          sphere.triangles.push_back({here, next + segments, next});
        }
      }
    }
    sphere.normals = sphere.positions;
    return std::make_shared<const Mesh>(sphere);
  }();
  return mesh;
}

float4x4 pose(const float3 &location, const float3 &scale, const float3 &euler_degrees)
{
  float4x4 matrix;
  matrix.translate(location);
  matrix.rotate(euler_degrees * radians(1.0f));
  return matrix.scale(scale);
}

Instance &add(Scene &scene, std::shared_ptr<const Mesh> mesh, const Material &material, const float4x4 &pose)
{
  scene.materials.push_back(material);
  return scene.instances.emplace_back(std::move(mesh), int(scene.materials.size()) - 1, Poses{pose});
}

Material matte(const float3 &color)
{
  return {.base_color = color, .specular = 0.0f};
}

Material glowing(const float3 &radiance)
{
  return {.base_color = float3(0.0f), .emission = radiance, .specular = 0.0f};
}

Material fog(const Volume &volume)
{
  return {.surface = SurfaceType::None, .volume = volume};
}

Job plain_job(int2 size, int samples, float height, float lens)
{
  return {.camera = {{.lens = lens, .stereo = {0.3f, height}}, {pose({0, 0, height})}},
          .raster = {size},
          .settings = {.samples = samples,
                       .max_bounces = 64,
                       .clamp_indirect = 0.0f,
                       .adaptive_threshold = 0.0f,
                       .denoise = false}};
}

Job axis_job(int samples, float height)
{
  Job job = plain_job({8, 8}, samples, height, 1e6f);
  job.camera.optics.stereo = {1e-5f, 5.0f};
  return job;
}

Pictures render(const Scene &scene, const Job &job)
{
  Tracer tracer;
  tracer.set_scene(std::make_shared<Scene>(scene));
  return tracer.render(job);
}

float3 mean(const Picture &picture, int2 corner, int2 size)
{
  Imath::V3d sum(0.0);
  for (int y = corner.y; y < corner.y + size.y; y++) {
    for (int x = corner.x; x < corner.x + size.x; x++) {
      sum += Imath::V3d(xyz(picture.color[y * picture.size.x + x]));
    }
  }
  return float3(sum / double(size.x * size.y));
}

float3 mean(const Picture &picture)
{
  return mean(picture, int2(0), picture.size);
}

float2 centroid(const Picture &picture)
{
  float3 sum(0.0f);
  for (int y = 0; y < picture.size.y; y++) {
    for (int x = 0; x < picture.size.x; x++) {
      sum += float3(x + 0.5f, y + 0.5f, 1.0f) * picture.color[y * picture.size.x + x].x;
    }
  }
  return float2(sum.x, sum.y) / sum.z;
}

testing::AssertionResult is_near(const float3 &value, const float3 &expected, float tolerance)
{
  const bool holds = value.equalWithAbsError(expected, tolerance);
  return testing::AssertionResult(holds) << value << " against " << expected;
}

testing::AssertionResult is_close(const float3 &value, const float3 &expected, float share)
{
  return testing::AssertionResult(expected.equalWithRelError(value, share))
         << value << " against " << expected;
}

void expect_sharing_changes_nothing(const Scene &scene, Job job, float share)
{
  const Pictures shared = render(scene, job);
  job.settings.share_eyes = false;
  job.settings.seed = 1;
  const Pictures independent = render(scene, job);
  const int2 block(4);
  for (int eye = 0; eye < 2; eye++) {
    const float3 floor = mean(independent[eye]);
    EXPECT_TRUE(is_close(mean(shared[eye]), floor, 0.2f * share));
    for (int y = 0; y < job.raster.size.y; y += block.y) {
      for (int x = 0; x < job.raster.size.x; x += block.x) {
        EXPECT_TRUE(is_close(mean(shared[eye], {x, y}, block) + floor,
                             mean(independent[eye], {x, y}, block) + floor, share))
            << "eye " << eye << " at " << x << ", " << y;
      }
    }
  }
  // Otherwise one eye's picture could pass for the other's.
  float difference = 0.0f;
  for (int y = 0; y < job.raster.size.y; y += block.y) {
    for (int x = 0; x < job.raster.size.x; x += block.x) {
      const float3 left = mean(shared[0], {x, y}, block);
      difference = std::max(difference,
                            length(left - mean(shared[1], {x, y}, block)) / length(left + mean(shared[0])));
    }
  }
  EXPECT_GT(difference, 3.0f * share);
}

} // namespace horopter::tracer::test
