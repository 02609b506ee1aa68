// Both eyes: shared paths, the rig, time and the passes.

#include "base/parallel.hh"
#include "geometry/bvh.hh"
#include "optics/parallax.hh"
#include "scenes.hh"
#include "support/support.hh"

namespace horopter::tracer::test {
namespace {

const float3 white(1.0f);

/// A ball over a floor, behind a post that hides a different strip from each eye.
Scene still_life(const Material &subject)
{
  Scene scene{
      .lights = {{.color = {1, 0.8f, 0.5f}, .strength = 12.0f, .radius = 1.2f, .poses = {pose({2, 1, 4})}}},
      .world = {.color = {0.1f, 0.2f, 0.4f}}};
  add(scene, sphere_mesh(), subject, pose({0, 0, 0.2f}));
  add(scene, square_mesh(), matte({0.7f, 0.5f, 0.3f}), pose({0, 0, -1}, {1.8f, 3, 1}));
  add(scene, cube_mesh(), glowing({0.1f, 1.5f, 0.1f}), pose({-0.3f, 0, 2.5f}, {0.1f, 2, 0.1f}));
  return scene;
}

Job wide_eyed(int samples)
{
  Job job = plain_job({24, 16}, samples);
  job.camera.optics.stereo.interocular_distance = 1.0f;
  job.settings.max_bounces = 6;
  return job;
}

double noise_between(const Picture &a, const Picture &b)
{
  double sum = 0.0;
  for (size_t pixel = 0; pixel < a.color.size(); pixel++) {
    sum += (xyz(a.color[pixel]) - xyz(b.color[pixel])).length2();
  }
  return sum / double(a.color.size());
}

TEST(Sharing, Diffuse)
{
  expect_sharing_changes_nothing(still_life(matte(float3(0.8f))), wide_eyed(256), 0.02f);
}

TEST(Sharing, Glossy)
{
  expect_sharing_changes_nothing(still_life({.metallic = 0.8f, .roughness = 0.3f, .clearcoat = 1.0f}),
                                 wide_eyed(512), 0.03f);
}

TEST(Sharing, Mirror)
{
  expect_sharing_changes_nothing(still_life({.metallic = 1.0f, .roughness = 0.0f}), wide_eyed(512), 0.03f);
}

TEST(Sharing, Glass)
{
  const Material glass{.base_color = white, .roughness = 0.0f, .transmission = 1.0f, .thin_walled = false};
  expect_sharing_changes_nothing(still_life(glass), wide_eyed(1024), 0.04f);
}

TEST(Sharing, BlendedAlphaWithDepthOfFieldToeInAndMotion)
{
  Scene scene = still_life({.alpha = 0.5f, .alpha_mode = AlphaMode::Blend});
  scene.instances[0].poses.push_back(pose({0.5f, 0.2f, 0.2f}));
  Job job = wide_eyed(512);
  job.camera.optics.dof = {true, 4.0f, 0.1f};
  job.camera.optics.stereo.convergence_mode = optics::ConvergenceMode::Toe;
  job.camera.poses.push_back(pose({0, 0.3f, 5}, white, {0, 0, 4}));
  expect_sharing_changes_nothing(scene, job, 0.03f);
}

TEST(Sharing, DomesAndPanoramas)
{
  using enum optics::CameraType;
  for (const optics::CameraType type : {Fisheye, CubeMap, Equirectangular}) {
    Job job = wide_eyed(256);
    job.camera.optics.type = type;
    job.camera.optics.stereo.interocular_distance = 0.5f;
    job.camera.optics.dome.up = optics::DomeUp::Camera;
    job.camera.poses = {pose({0, 0, 1.9f})};
    expect_sharing_changes_nothing(still_life({}), job, 0.03f);
  }
}

TEST(Sharing, HalvesTheNoiseAndGivesBothEyesTheSame)
{
  // A floor on the screen plane, so that each pixel shows the same point in both eyes.
  Scene scene;
  add(scene, square_mesh(), matte(float3(0.7f)), pose(float3(0), float3(9.0f)));
  add(scene, cube_mesh(), matte(float3(0.7f)), pose(float3(0), {9, 9, 7}));
  scene.lights = {{.type = LightType::Area,
                   .strength = 50.0f,
                   .size = {6, 6},
                   .poses = {pose({0, 0, 5.5f}, white, {180, 0, 0})}}};
  const auto noises = [&](bool share) {
    Job job = plain_job({48, 48}, 4);
    job.settings.share_eyes = share;
    const Pictures first = render(scene, job);
    job.settings.seed = 1;
    return std::pair(noise_between(first[0], render(scene, job)[0]), noise_between(first[0], first[1]));
  };
  const auto [shared, shared_between_eyes] = noises(true);
  const auto [independent, independent_between_eyes] = noises(false);
  EXPECT_LT(shared, 0.62 * independent);
  EXPECT_LT(shared_between_eyes, 0.02 * independent_between_eyes);
}

TEST(Determinism, ThreadsChangeNoPixelAndSeedsDo)
{
  Scene scene = still_life({.roughness = 0.3f});
  scene.world.volume = {.scatter = float3(0.03f)};
  Job job = wide_eyed(40);
  job.raster.size = {56, 40};
  job.settings.adaptive_threshold = 0.05f;
  set_thread_count(1);
  const Pictures alone = render(scene, job);
  set_thread_count(4);
  const Pictures together = render(scene, job);
  set_thread_count(0);
  EXPECT_TRUE(alone[0].color == together[0].color && alone[1].color == together[1].color);
  job.settings.seed++;
  EXPECT_FALSE(alone[0].color == render(scene, job)[0].color);
}

TEST(Rig, MarkersAndPassesHaveTheParallaxOfTheFormula)
{
  Job job = plain_job({96, 64}, 64, 0.0f);
  job.camera.optics.stereo = {0.2f, 3.0f};
  job.passes = true;
  job.settings.transparent_background = true;
  for (const float depth : {2.0f, 3.0f, 20.0f}) {
    Scene scene{.world = {.color = white}};
    Material marker = glowing(white);
    add(scene, square_mesh(), marker, pose(float3(0.25f, 0.18f, -1) * depth, float3(0.03f * depth)));
    const Pictures pair = render(scene, job);
    const float expected = 96.0f * 50.0f / 36.0f * 0.2f * (1.0f / 3.0f - 1.0f / depth);
    const float2 parallax = centroid(pair[1]) - centroid(pair[0]);
    EXPECT_NEAR(parallax.x, expected, 0.02f);
    EXPECT_NEAR(parallax.y, 0.0f, 0.02f);
    for (const Picture &eye : pair) {
      const int pixel = int(centroid(eye).y) * 96 + int(centroid(eye).x);
      EXPECT_NEAR(eye.depth[pixel], depth, 1e-4f * depth);
      EXPECT_NEAR(eye.disparity[pixel], expected, 1e-3f);
      EXPECT_TRUE(is_near(eye.normal[pixel], {0, 0, 1}, 1e-4f));
      EXPECT_EQ(eye.color[pixel].w, 1.0f);
      EXPECT_EQ(eye.color.back(), float4(0.0f));
      EXPECT_EQ(eye.depth.back(), infinity);
      EXPECT_NEAR(eye.disparity.back(), optics::parallax_at(job.camera.optics, job.raster, infinity), 1e-3f);
    }
    Job one_eye = job;
    one_eye.views = Views::Right;
    EXPECT_NEAR(centroid(render(scene, one_eye).at(0)).x, centroid(pair[1]).x, 0.02f);
  }
}

TEST(Rig, EachGroupHasItsOwnAndTheNearerCovers)
{
  Scene scene;
  add(scene, square_mesh(), glowing({1, 0, 0}), pose({0, 0, -2}, float3(0.2f))).rig = 1;
  add(scene, square_mesh(), glowing({0, 1, 0}), pose({0, 0, -6}, float3(9.0f)));
  Job job = plain_job({64, 32}, 64, 0.0f, 36.0f);
  job.camera.optics.stereo = {0.3f, 4.0f};
  job.camera.rigs = {{0.1f, 1.0f}};
  const Pictures pair = render(scene, job);
  EXPECT_NEAR(centroid(pair[1]).x - centroid(pair[0]).x, 64.0f * 0.1f * 0.5f, 0.02f);
  EXPECT_TRUE(is_near(mean(pair[0], {30, 14}, int2(4)), {1, 0, 0}, 1e-4f));
}

/// How many pixels of the middle row are neither empty nor full.
int soft_pixels(const Picture &picture, int channel)
{
  const auto line =
      std::span(picture.color).subspan(size_t(picture.size.x) * (picture.size.y / 2), picture.size.x);
  return int(std::ranges::count_if(
      line, [&](const float4 &pixel) { return pixel[channel] > 0.05f && pixel[channel] < 0.95f; }));
}

TEST(Lens, WhatTravelsWithTheRigIsSharp)
{
  Scene scene;
  add(scene, square_mesh(), glowing({1, 0, 0})).poses = {pose({-1.3f, 0, 0}, float3(0.4f)),
                                                         pose({-0.7f, 0, 0}, float3(0.4f))};
  add(scene, square_mesh(), glowing({0, 1, 0}), pose({1, 0, 0}, float3(0.4f)));
  Job job = plain_job({72, 8}, 128);
  job.camera.poses = {pose({-0.3f, 0, 5}), pose({0.3f, 0, 5})};
  for (const Picture &eye : render(scene, job)) {
    EXPECT_LE(soft_pixels(eye, 0), 4);
    EXPECT_NEAR(soft_pixels(eye, 1), 2 * 0.9 * 12, 3);
  }
}

TEST(Lens, TheBlurCircleIsTheThinLens)
{
  Scene scene;
  add(scene, square_mesh(), glowing({1, 0, 0}), pose({-1, 0, 0}, float3(0.4f)));
  add(scene, square_mesh(), glowing({0, 1, 0}), pose({0.4f, 0, 2.5f}, {0.3f, 2, 1}));
  Job job = plain_job({72, 8}, 256);
  job.camera.optics.dof = {true, 5.0f, 0.1f};
  job.views = Views::Mono;
  const Picture picture = render(scene, job)[0];
  EXPECT_LE(soft_pixels(picture, 0), 4);
  // A 0.5 m aperture blurs by 100 px * 0.5 * (1 / 2.5 - 1 / 5), of which four fifths lie between 5% and 95%.
  EXPECT_NEAR(soft_pixels(picture, 1), 2 * 0.805 * 10, 2);
}

TEST(Frames, OneBvhServesAllAndChangedMeshesReachBothEyes)
{
  Scene scene = still_life(matte(white));
  scene.instances[0].is_animated = true;
  Surfaces surfaces;
  Bvh bvh(surfaces);
  Tracer tracer;
  Job job = wide_eyed(4);
  job.camera.optics.stereo.interocular_distance = 0.0f;
  job.passes = true;
  for (int frame = 0; frame < 5; frame++) {
    auto swollen = std::make_shared<Mesh>(*cube_mesh());
    for (float3 &position : swollen->positions) {
      position *= 0.5f + 0.1f * frame;
    }
    scene.instances[0].mesh = swollen;
    surfaces.update(scene);
    bvh.update(scene);
    tracer.set_scene(std::make_shared<Scene>(scene));
    const Pictures pair = tracer.render(job);
    EXPECT_NEAR(pair[0].depth[8 * 24 + 13], 4.3f - 0.1f * frame, 1e-4f);
    EXPECT_TRUE(pair[0].color == pair[1].color && pair[1].eye == optics::Eye::Right);
    EXPECT_TRUE(pair[0].color == render(scene, job)[0].color) << "a frame depends on those before it";
  }
  EXPECT_EQ(bvh.bakes(), 1);
}

TEST(Noise, AdaptiveSamplingAndTheDenoiserKeepThePicture)
{
  const Scene scene = still_life({});
  Job job = wide_eyed(256);
  job.raster.size = {48, 32};
  const Picture truth = render(scene, job)[1];

  job.settings = {.samples = 256, .seed = 1, .adaptive_threshold = 0.05f, .denoise = false};
  const Picture adaptive = render(scene, job)[1];
  job.settings.adaptive_threshold = 0.0f;
  EXPECT_TRUE(is_close(mean(adaptive), mean(truth), 0.01f));
  EXPECT_GT(noise_between(adaptive, truth), 2.0 * noise_between(render(scene, job)[1], truth));
  EXPECT_LT(noise_between(adaptive, truth), square(0.05));

  Scene smooth = scene;
  smooth.instances.pop_back();
  const Picture smooth_truth = render(smooth, job)[1];
  job.settings.samples = 2;
  const double noisy = noise_between(render(smooth, job)[1], smooth_truth);
  job.settings.denoise = true;
  EXPECT_LT(noise_between(render(smooth, job)[1], smooth_truth), 0.7 * noisy);
}

TEST(BadScenes, GiveAPictureOrAClearError)
{
  EXPECT_EQ(mean(render({}, wide_eyed(2))[1]), float3(0.0f));

  Scene scene = still_life({});
  auto broken = std::make_shared<Mesh>(*cube_mesh());
  broken->positions[0].x = std::nanf("");
  broken->positions[7] = broken->positions[6];
  broken->normals.assign(8, float3(0.0f));
  add(scene, broken, glowing(white));
  add(scene, cube_mesh(), {}, pose(float3(0), float3(0)));
  add(scene, std::make_shared<Mesh>(), fog({.scatter = white}));
  scene.world.map =
      std::make_shared<EnvironmentMap>(int2(2, 1), std::vector{float3(std::nanf("")), float3(-1, 1, 1)});
  for (const float4 &pixel : render(scene, wide_eyed(8))[0].color) {
    ASSERT_TRUE(pixel.x >= 0.0f && pixel.x + pixel.y + pixel.z < 100.0f);
  }

  broken->triangles.push_back({0, 1, 99});
  EXPECT_TRUE(horopter::test::fails_with([&] { render(scene, wide_eyed(1)); }, {"vertex 99"}));
}

TEST(Progress, CancellingStopsARenderAndTheTracerLivesOn)
{
  Tracer tracer;
  tracer.set_scene(std::make_shared<Scene>(still_life({})));
  const Progress progress;
  EXPECT_THROW(tracer.render(wide_eyed(60000), progress, [&](const Pictures &) { progress.cancel(); }),
               Cancelled);
  EXPECT_LT(progress.fraction(), 0.01);
  EXPECT_GT(mean(tracer.render(wide_eyed(1))[0]).y, 0.1f);
}

} // namespace
} // namespace horopter::tracer::test
