// Volumes against closed forms and values measured in Cycles.

#include "scenes.hh"
#include "tracer/density.hh"
#include "volume/phase.hh"

#include <rapidcheck.h>

namespace horopter::tracer::test {
namespace {

const float3 white(1.0f);
const Volume a{.absorption = {0.2f, 0.5f, 0.8f}, .density = 2.0f};
const Volume b{.absorption = {0.9f, 0.4f, 0.1f}};
const Volume e{.emission = {1.0f, 0.5f, 0.25f}, .density = 3.0f};
const Volume a_and_e{.absorption = {0.4f, 1.0f, 1.6f}, .emission = {3.0f, 1.5f, 0.75f}};

struct Slab {
  Volume volume;
  /// Down from z = 0.
  float from, to;
};

/// The same cube with a spare triangle, so that it goes through the BVH.
std::shared_ptr<const Mesh> general_cube()
{
  auto mesh = std::make_shared<Mesh>(*cube_mesh());
  mesh->triangles.push_back({0, 0, 0});
  return mesh;
}

Scene slabs(const std::vector<Slab> &list, float background,
            const std::shared_ptr<const Mesh> &mesh = cube_mesh())
{
  Scene scene{.world = {.color = float3(background)}};
  for (const auto &[volume, from, to] : list) {
    add(scene, mesh, fog(volume), pose({0, 0, -0.5f * (from + to)}, {20, 20, 0.5f * (to - from)}));
  }
  return scene;
}

/// The same density by a pattern, so that it is tracked. The pattern is 0.5 all through the slabs.
Volume tracked(Volume volume)
{
  volume.pattern = DensityPattern::Gradient;
  volume.space = TextureSpace::World;
  volume.size = 1e5f;
  volume.offset.x = -0.5e5f;
  volume.density *= 2.0f;
  return volume;
}

float3 both_eyes(const Scene &scene, const Job &job)
{
  const Pictures pair = render(scene, job);
  return (mean(pair[0]) + mean(pair[1])) * 0.5f;
}

struct SlabCase {
  std::vector<Slab> slabs;
  float background;
  float3 expected;
  float camera_height = 5.0f;
};

const std::vector<SlabCase> slab_cases{
    {{{a, 0, 1}}, 1, {0.670320f, 0.367879f, 0.201897f}},
    {{{a, 0, 2.5f}}, 1, {0.367879f, 0.082085f, 0.018316f}},
    {{{a, 0, 1}}, 1, {0.771052f, 0.522046f, 0.353455f}, -0.35f},
    {{{e, 0, 2}}, 0, {6, 3, 1.5f}},
    {{{a_and_e, 0, 1}}, 0, {2.472600f, 0.948181f, 0.374111f}},
    {{{a_and_e, 0, 1}}, 1, {3.142920f, 1.316060f, 0.576008f}},
    {{{a, 0, 1}, {e, 0, 1}}, 1, {3.142920f, 1.316060f, 0.576008f}},
    {{{{.absorption = {1.3f, 1.4f, 1.7f}}, 0, 1}}, 1, {0.272532f, 0.246597f, 0.182684f}},
    {{{a, 0, 1}, {b, 0.5f, 1.5f}}, 1, {0.272532f, 0.246597f, 0.182684f}},
    {{{a, 0, 1}, {e, 0.5f, 1.5f}}, 0, {2.118560f, 0.633886f, 0.191695f}},
    {{{{.absorption = a.absorption * 1.5f + b.absorption * 0.25f}, 0, 1}},
     1,
     {0.591555f, 0.427415f, 0.293758f}},
};

TEST(Slabs, AreExactAtOneSample)
{
  for (const SlabCase &slab : slab_cases) {
    for (const auto &mesh : {cube_mesh(), general_cube()}) {
      for (const Picture &eye :
           render(slabs(slab.slabs, slab.background, mesh), axis_job(1, slab.camera_height))) {
        for (const float4 &pixel : eye.color) {
          ASSERT_TRUE(is_near(xyz(pixel), slab.expected, 1e-4f));
        }
      }
    }
  }
}

TEST(Slabs, TrackingGivesTheSame)
{
  for (SlabCase slab : slab_cases) {
    slab.slabs[0].volume = tracked(slab.slabs[0].volume);
    EXPECT_TRUE(is_near(both_eyes(slabs(slab.slabs, slab.background), axis_job(2048, slab.camera_height)),
                        slab.expected, 0.015f));
  }
}

TEST(Slabs, ScatteringDimsWhatLiesBehind)
{
  Scene scene = slabs({{{.scatter = {0.8f, 0.5f, 0.2f}, .density = 2.0f}, 0, 1}}, 0);
  add(scene, square_mesh(), glowing(white), pose({0, 0, -50}, float3(0.01f)));
  EXPECT_TRUE(is_near(both_eyes(scene, axis_job(16)), {0.201897f, 0.367879f, 0.670320f}, 1e-4f));
}

TEST(Furnace, ScatteringLosesNothing)
{
  const Volume noise{
      .scatter = {6.0f, 3.0f, 1.0f}, .anisotropy = 0.4f, .pattern = DensityPattern::Noise, .coverage = 0.7f};
  for (const Volume &volume :
       {Volume{.scatter = float3(2.0f), .anisotropy = -0.7f}, Volume{.scatter = float3(2.0f)},
        Volume{.scatter = float3(2.0f), .anisotropy = 0.7f},
        Volume{.scatter = {1.6f, 1.0f, 0.4f}, .anisotropy = 0.3f}, noise}) {
    Scene scene{.world = {.color = white}};
    add(scene, cube_mesh(), fog(volume), pose(float3(0), float3(0.5f)));
    Job job = axis_job(512);
    job.settings.max_bounces = 1024;
    EXPECT_TRUE(is_near(both_eyes(scene, job), white, 0.012f));
    if (volume.anisotropy == 0.0f) {
      job.settings.max_bounces = 0;
      EXPECT_TRUE(is_near(both_eyes(scene, job), float3(0.464f), 0.004f));
    }
  }
}

TEST(HenyeyGreenstein, MatchesTheTable)
{
  const std::array<float, 5> rows[] = {{-0.6f, 0.012434f, 0.032112f, 0.795775f, 0.123996f},
                                       {0.0f, 0.079577f, 0.079577f, 0.079577f, 0.5f},
                                       {0.3f, 0.211124f, 0.063634f, 0.032961f, 0.713963f},
                                       {0.6f, 0.795775f, 0.032112f, 0.012434f, 0.876004f},
                                       {0.9f, 15.119720f, 0.006209f, 0.002204f, 0.977097f}};
  for (const auto &[g, forward, sideways, backward, forward_share] : rows) {
    Phase phase({0, 0, 1});
    phase.add(white, g);
    EXPECT_TRUE(is_close(
        {phase.evaluate({0, 0, 1}).pdf, phase.evaluate({1, 0, 0}).pdf, phase.evaluate({0, 0, -1}).pdf},
        {forward, sideways, backward}, 3e-4f));
    int forward_draws = 0;
    for (int i = 0; i < 10000; i++) {
      forward_draws +=
          phase.sample({0.5f + 0.5f * std::sqrt((i + 0.5f) / 10000), 0.5f}, 0.0f).direction.z > 0.0f;
    }
    EXPECT_NEAR(forward_draws / 10000.0f, forward_share, 2e-4f);
  }
}

TEST(SingleScattering, FromAPointLight)
{
  const std::array<float, 5> rows[] = {
      {-0.5f, 0.01f, 0, 0, 0.0024736f},     {-0.5f, 0.5f, 0.25f, 0, 0.0574993f},
      {-2, 0.5f, 0.25f, 0, 0.0080935f},     {-2, 0.5f, 0.25f, 0.6f, 0.0459528f},
      {-2, 0.5f, 0.25f, -0.6f, 0.0013241f}, {1, 0.5f, 0.25f, 0.6f, 0.0016874f},
      {1, 0.5f, 0.25f, -0.6f, 0.0545587f}};
  Job job = axis_job(256);
  job.settings.max_bounces = 0;
  for (const auto &[height, scatter, absorption, g, expected] : rows) {
    const Volume volume{.absorption = float3(absorption), .scatter = float3(scatter), .anisotropy = g};
    Scene scene = slabs({{volume, 0, 1}}, 0);
    scene.lights = {{.poses = {pose({0.5f, 0, height})}}};
    EXPECT_TRUE(is_close(both_eyes(scene, job), float3(expected), 0.002f));
    scene.materials[0].volume = tracked(volume);
    EXPECT_TRUE(is_close(both_eyes(scene, job), float3(expected), 0.025f));
  }
}

TEST(SingleScattering, ASpotLightsOnlyItsConeDirectlyAndInAMirror)
{
  Scene scene = slabs({{{.scatter = float3(1e-4f)}, 0, 4}}, 0);
  scene.lights = {{.type = LightType::Spot,
                   .strength = 1e4f,
                   .inner_angle = 19.99f,
                   .outer_angle = 20.0f,
                   .poses = {pose({1, 0, -2}, white, {0, 90, 0})}}};
  const float3 expected(radians(40.0f) / (4.0f * pi));
  Job job = axis_job(64);
  EXPECT_TRUE(is_close(both_eyes(scene, job), expected, 0.005f));
  add(scene, square_mesh(), {.base_color = white, .metallic = 1.0f, .roughness = 0.0f},
      pose({0, 0, 3}, float3(0.01f), {45, 0, 0}));
  job.camera.poses = {pose({0, 5, 3}, white, {-90, 0, 0})};
  EXPECT_TRUE(is_close(both_eyes(scene, job), expected, 0.005f));
}

TEST(Inside, ASphereDimsTheSkyWhicheverWayItIsWound)
{
  auto inward = std::make_shared<Mesh>(*sphere_mesh());
  for (auto &triangle : inward->triangles) {
    std::swap(triangle[0], triangle[1]);
  }
  for (const auto &mesh : {sphere_mesh(), std::shared_ptr<const Mesh>(inward)}) {
    Scene scene{.world = {.color = white}};
    add(scene, mesh, fog({.absorption = {1, 2, 3}}));
    Job job = plain_job({32, 16}, 1, 0.0f);
    job.camera.optics = {.type = optics::CameraType::Equirectangular, .stereo = {0.0f}};
    for (const float4 &pixel : render(scene, job)[1].color) {
      ASSERT_TRUE(is_near(xyz(pixel), {0.368f, 0.135f, 0.050f}, 1e-3f));
    }
  }
}

TEST(Inside, OnlyOneEye)
{
  Scene scene{.world = {.color = white}};
  add(scene, general_cube(), fog({.absorption = white}), pose({1, 0, 5}));
  Job job = axis_job(1);
  job.camera.optics.stereo = {.interocular_distance = 0.2f,
                              .convergence_mode = optics::ConvergenceMode::Parallel};
  const Pictures pair = render(scene, job);
  EXPECT_TRUE(is_near(mean(pair[0]), white, 1e-4f));
  EXPECT_TRUE(is_near(mean(pair[1]), float3(std::exp(-1.0f)), 1e-4f));
}

TEST(Overlap, TwoHalvesEqualOneWithNoLineAtTheirEdges)
{
  const Volume half{.absorption = float3(0.5f)};
  Scene parts{.world = {.color = white}};
  Scene whole = parts;
  add(parts, general_cube(), fog(half));
  add(parts, general_cube(), fog(half), pose({0.5f, 0, 0}, {0.5f, 1, 1}));
  add(parts, cube_mesh(), fog(half), pose({-0.5f, 0, 0}, {0.5f, 1, 1}));
  add(whole, cube_mesh(), fog({.absorption = white}));
  const Picture expected = render(whole, plain_job({48, 48}, 1))[0];
  const Picture found = render(parts, plain_job({48, 48}, 1))[0];
  for (size_t pixel = 0; pixel < found.color.size(); pixel++) {
    ASSERT_TRUE(is_near(xyz(found.color[pixel]), xyz(expected.color[pixel]), 1e-4f)) << pixel;
  }
}

TEST(Shadows, ALampInAbsorbingAirIsDimmedWithoutNoise)
{
  const Volume air{.absorption = {0.1f, 0.2f, 0.4f}};
  Scene in_mesh{.lights = {{.strength = pi, .poses = {pose({0, 0, 1})}}}};
  add(in_mesh, square_mesh(), matte(white), pose(float3(0), float3(9.0f)));
  Scene in_world = in_mesh;
  in_world.world.volume = air;
  add(in_mesh, sphere_mesh(), fog(air), pose(float3(0), float3(9.0f)));
  for (const Scene &scene : {in_mesh, in_world}) {
    for (const float4 &pixel : render(scene, axis_job(1))[0].color) {
      ASSERT_TRUE(is_near(xyz(pixel), {std::exp(-0.6f), std::exp(-1.2f), std::exp(-2.4f)}, 1e-4f));
    }
  }
}

TEST(Glass, AbsorbsAlongItsThickness)
{
  Scene scene{.world = {.color = white}};
  add(scene, cube_mesh(),
      {.base_color = white, .roughness = 0.0f, .transmission = 1.0f, .thin_walled = false, .volume = b});
  const float3 passed(std::exp(-1.8f), std::exp(-0.8f), std::exp(-0.2f));
  EXPECT_TRUE(is_near(both_eyes(scene, axis_job(256)),
                      float3(0.04f) + passed * square(0.96f) / (white - passed * 0.04f), 0.003f));
}

TEST(Patterns, HeightAndGridsGiveTheirOpticalDepth)
{
  Scene scene = slabs({{{.absorption = {1, 2, 0},
                         .pattern = DensityPattern::Height,
                         .space = TextureSpace::World,
                         .size = 0.5f,
                         .offset = {0, 0, -2}},
                        0,
                        2}},
                      1);
  const float column = 0.5f * (1.0f - std::exp(-4.0f));
  EXPECT_TRUE(
      is_near(both_eyes(scene, axis_job(512)), {std::exp(-column), std::exp(-2.0f * column), 1.0f}, 0.006f));

  auto grid = std::make_shared<DensityGrid>(int3(-9), int3(9), pose(float3(0), float3(0.1f)));
  for (int z = -9; z <= 9; z += 3) {
    grid->set({0, 0, z}, 2.0f);
  }
  scene.materials[0].volume = {.absorption = white, .pattern = DensityPattern::Grid, .grid = grid};
  scene.instances[0].poses = {pose(float3(0), float3(0.5f))};
  EXPECT_TRUE(is_near(both_eyes(scene, axis_job(512)), float3(std::exp(-7 * 2.0f * 0.05f)), 0.006f));
}

TEST(Patterns, StayWithinTheirRanges)
{
  auto grid =
      std::make_shared<DensityGrid>(int3(-12), int3(12), pose({0.1f, 0, 0}, float3(0.2f), {10, 20, 30}));
  for (int voxel = 0; voxel < 3000; voxel++) {
    grid->set({voxel * 7 % 25 - 12, voxel * 11 % 23 - 11, voxel % 19 - 9}, float(voxel % 13));
  }
  EXPECT_TRUE(rc::check([&] {
    const auto unit = [] { return float(*rc::gen::resize(100, rc::gen::inRange(0, 1001))) / 1000.0f; };
    const auto point = [&] { return float3(unit(), unit(), unit()); };
    const Volume volume{.pattern = DensityPattern(int(unit() * 4.99f)),
                        .size = 0.5f + unit(),
                        .offset = point(),
                        .coverage = unit(),
                        .grid = grid};
    const float3 corner = point() * 4.0f - float3(2.0f);
    const float3 size = point() * square(unit());
    const float2 range = pattern_range(volume, {corner, corner + size});
    for (int trial = 0; trial < 8; trial++) {
      const float value = pattern_at(volume, corner + size * point());
      RC_ASSERT(value >= range.x - 1e-5f && value <= range.y + 1e-5f);
    }
  }));
}

TEST(Sharing, InFogAndInSmoke)
{
  const Volume haze{.absorption = {0, 0.05f, 0.1f},
                    .scatter = {0.3f, 0.2f, 0.1f},
                    .emission = {0, 0, 0.01f},
                    .anisotropy = 0.5f};
  Volume smoke = haze;
  smoke.pattern = DensityPattern::Noise;
  smoke.density = 6.0f;
  for (const Volume &volume : {haze, smoke}) {
    Scene scene{.lights = {{.strength = 8.0f, .radius = 0.5f, .poses = {pose({2.2f, 0.3f, 1.5f})}}},
                .world = {.color = float3(0.2f)}};
    add(scene, sphere_mesh(), fog(volume), pose({0, 0, 1}, float3(1.5f)));
    add(scene, square_mesh(), {}, pose({0, 0, -1}, {1.8f, 3, 1}));
    add(scene, cube_mesh(), glowing({0.1f, 1.0f, 0.1f}), pose({-0.3f, 0, 3}, {0.1f, 2, 0.1f}));
    Job job = plain_job({24, 16}, 384);
    job.camera.optics.stereo.interocular_distance = 1.0f;
    job.settings.max_bounces = 3;
    expect_sharing_changes_nothing(scene, job, 0.03f);
  }
}

} // namespace
} // namespace horopter::tracer::test
