#include "kernel/objects.hh"
#include "optics/parallax.hh"
#include "scene/scene_renderer.hh"
#include "stage.hh"

#include <rapidcheck.h>

namespace horopter::draw {
namespace {

using optics::CameraType;
using optics::ConvergenceMode;

/// Turned in its own plane, so that its edges meet the samples of a pixel evenly.
tracer::Scene marker_at(const float3 &location, float size, const float3 &rotation = {0.0f, 0.0f, 27.0f})
{
  tracer::Scene scene;
  add(scene, square_mesh(), unlit(float3(1.0f)), location, float3(size), rotation);
  return scene;
}

class Agreement : public Drawing {
protected:
  /// The largest distance between the viewport's marker and the tracer's, in pixels.
  float disagreement(const SceneView &view)
  {
    const image::Image drawn = draw(view);
    const tracer::Pictures traced = trace(view, 16);
    float worst = 0.0f;
    for (size_t index = 0; index < traced.size(); index++) {
      const std::span<const float> rgba(&traced[index].color[0].x, 4 * traced[index].color.size());
      const float2 ours = centroid(drawn.views()[index].color.samples(), drawn.size());
      worst = std::max(worst, (ours - centroid(rgba, drawn.size())).length());
    }
    return worst;
  }
};

TEST_F(Agreement, AMarkerIsWhereTheTracerPutsItInEveryConvergenceModeAndPivot)
{
  for (const ConvergenceMode mode :
       {ConvergenceMode::OffAxis, ConvergenceMode::Parallel, ConvergenceMode::Toe}) {
    for (const optics::Pivot pivot : {optics::Pivot::Center, optics::Pivot::Left, optics::Pivot::Right}) {
      for (const float3 &place : {float3(0.25f, 0.14f, -1.2f), float3(-1.5f, -0.8f, -7.0f)}) {
        SceneView view = view_of(marker_at(place, -0.04f * place.z), {160, 96});
        view.camera.optics.shift_x = 0.03f;
        view.camera.optics.stereo = {0.12f, 2.5f, mode, pivot};
        EXPECT_LT(disagreement(view), 0.25f) << int(mode) << " " << int(pivot) << " " << place;
      }
    }
  }
}

TEST_F(Agreement, RenderScaleAndPixelAspectDoNotMoveIt)
{
  for (const float scale : {0.73f, 2.0f}) {
    SceneView view = view_of(marker_at({0.2f, 0.1f, -1.2f}, 0.08f), {161, 97});
    view.raster.pixel_aspect = {1.3f, 1.0f};
    view.settings.render_scale = scale;
    EXPECT_LT(disagreement(view), 0.25f) << scale;
  }
}

TEST_F(Agreement, FarFromTheOriginAndTurned)
{
  const float4x4 pose = kernel::to_matrix({{900.0f, -400.0f, 30.0f}, {70.0f, 10.0f, 130.0f}});
  tracer::Scene scene = marker_at({0.3f, -0.2f, -3.0f}, 0.15f);
  scene.instances[0].poses[0] *= pose;
  SceneView view = view_of(scene, {160, 96});
  view.camera.poses = {pose};
  EXPECT_LT(disagreement(view), 0.25f);
}

TEST_F(Agreement, DomesAndPanoramasInMonoAndStereo)
{
  struct Case {
    CameraType type;
    int2 size;
    float angle, tilt;
    /// Of the marker, which faces the camera: up, and to the left.
    float2 turn;
  };
  // The first and the third lie across the edge of a cube face.
  for (const auto &[type, size, angle, tilt, turn] :
       {Case{CameraType::Fisheye, {160, 128}, 180.0f, 0.0f, {20.0f, 0.0f}},
        Case{CameraType::Fisheye, {128, 128}, 250.0f, 30.0f, {10.0f, 100.0f}},
        Case{CameraType::Equirectangular, {192, 96}, 180.0f, 0.0f, {-15.0f, -135.0f}},
        Case{CameraType::FisheyeFront, {160, 100}, 200.0f, -10.0f, {35.0f, 40.0f}},
        Case{CameraType::FisheyeRear, {160, 100}, 180.0f, 0.0f, {-35.0f, -40.0f}},
        Case{CameraType::CubeMap, {144, 96}, 180.0f, 0.0f, {10.0f, 160.0f}}}) {
    for (const tracer::Views views : {tracer::Views::Mono, tracer::Views::Both}) {
      const float4x4 level = kernel::to_matrix({.rotation = {90.0f, 0.0f, 0.0f}});
      tracer::Scene scene = marker_at({0.0f, 0.0f, -1.0f}, 0.2f);
      scene.instances[0].poses[0] *= kernel::to_matrix({.rotation = {turn.x, turn.y, 0.0f}}) * level;
      SceneView view = view_of(scene, size, views);
      view.camera.poses = {level};
      view.camera.optics.type = type;
      view.camera.optics.dome = {angle, tilt};
      view.camera.optics.stereo = {0.2f, 3.0f};
      EXPECT_LT(disagreement(view), 0.25f) << int(type) << " " << int(views);
    }
  }
}

TEST_F(Drawing, TheRingBendsALongEdgeAsTheTracerDoes)
{
  // A wall of two triangles, whose top edge passes close by, seen with a wide ring.
  tracer::Scene scene;
  add(scene, square_mesh(), unlit(float3(1.0f)), {0.0f, 0.6f, -0.5f}, {12.0f, 2.0f, 1.0f},
      {90.0f, 0.0f, 0.0f});
  SceneView view = view_of(scene, {256, 128}, tracer::Views::Left);
  view.camera.poses = {kernel::to_matrix({.rotation = {90.0f, 0.0f, 0.0f}})};
  view.camera.optics.type = CameraType::Equirectangular;
  view.camera.optics.stereo = {0.3f, 3.0f};
  const image::Pixels drawn = draw(view).views()[0].color;
  const tracer::Picture traced = trace(view, 16)[0];
  for (int x = 84; x < 180; x += 8) {
    float height_difference = 0.0f;
    for (int y = 0; y < 64; y++) {
      height_difference += drawn.at(x, y)[0] - traced.color[y * 256 + x].x;
    }
    EXPECT_NEAR(height_difference, 0.0f, 0.5f) << x;
  }
}

TEST(CubeFaces, NoMoreThanNeeded)
{
  const auto faces = [](CameraType type, int2 size, const optics::DomeSettings &dome) {
    return CubeFaces({.type = type, .dome = dome}, {size}, 0, 4096).faces.size();
  };
  EXPECT_EQ(faces(CameraType::Fisheye, {128, 128}, {180.0f}), 4);
  EXPECT_EQ(faces(CameraType::Fisheye, {128, 128}, {180.0f, 37.0f}), 4);
  EXPECT_EQ(faces(CameraType::Fisheye, {128, 128}, {90.0f}), 1);
  EXPECT_EQ(faces(CameraType::Fisheye, {128, 128}, {190.0f}), 5);
  EXPECT_EQ(faces(CameraType::Fisheye, {128, 128}, {250.0f}), 5);
  EXPECT_EQ(faces(CameraType::FisheyeFront, {160, 90}, {180.0f}), 3);
  EXPECT_EQ(faces(CameraType::CubeMap, {96, 64}, {}), 6);
  EXPECT_EQ(faces(CameraType::Equirectangular, {128, 64}, {}), 6);
  EXPECT_EQ(faces(CameraType::Equirectangular, {64, 64}, {.longitude = {-90.0f, 90.0f}}), 4);
}

TEST(CubeFaces, ResolutionMatchesThePictureUnlessGiven)
{
  EXPECT_EQ(CubeFaces({.type = CameraType::CubeMap}, {{96, 64}}, 0, 4096).side, 32 + 2 * CubeFaces::rim);
  EXPECT_EQ(CubeFaces({.type = CameraType::CubeMap}, {{96, 64}}, 100, 4096).side, 100 + 2 * CubeFaces::rim);
}

TEST_F(Drawing, EachRigHasItsOwnParallaxAndTheNearerStillHides)
{
  tracer::Scene scene;
  add(scene, square_mesh(), unlit({1.0f, 0.0f, 0.0f}), {0.0f, 0.0f, -2.0f}, float3(0.2f));
  add(scene, square_mesh(), unlit({0.0f, 1.0f, 0.0f}), {0.0f, 0.0f, -6.0f}, {1.2f, 1.2f, 1.0f},
      {0.0f, 0.0f, 27.0f});
  scene.instances[1].rig = 1;
  SceneView view = view_of(scene, {160, 96});
  view.camera.optics.stereo.convergence_distance = 2.0f;
  view.camera.rigs = {{0.3f, 4.0f}};
  const image::Image both = draw(view);
  for (const Eye eye : both_eyes) {
    EXPECT_EQ(color_at(both.eye(eye).color, {80, 48}), float3(1.0f, 0.0f, 0.0f));
  }

  scene.instances.erase(scene.instances.begin());
  view.scene = std::make_shared<const tracer::Scene>(scene);
  const image::Image far = draw(view);
  const auto x_of = [&](Eye eye) { return centroid(far.eye(eye).color.samples(), far.size()).x; };
  EXPECT_NEAR(x_of(Eye::Right) - x_of(Eye::Left), 160.0f * 50.0f / 36.0f * 0.3f * (1.0f / 4.0f - 1.0f / 6.0f),
              0.1f);
}

TEST_F(Drawing, DepthIsAlongTheAxisOrFromAPanoramasCentre)
{
  SceneView view = view_of(marker_at({0.0f, 0.0f, -4.0f}, 2.0f, float3(0.0f)), {64, 64}, tracer::Views::Mono);
  view.depth = true;
  const image::Pixels flat = *draw(view).views()[0].find(image::pass::depth);
  EXPECT_NEAR(*flat.at(45, 20), 4.0f, 0.001f);
  EXPECT_EQ(*flat.at(1, 1), infinity);

  view.camera.optics.type = CameraType::Fisheye;
  const image::Pixels round = *draw(view).views()[0].find(image::pass::depth);
  EXPECT_NEAR(*round.at(35, 32), 4.0f / std::cos(float2(3.5f, 0.5f).length() * pi / 64.0f), 0.03f);
  EXPECT_EQ(*round.at(32, 5), infinity);
}

TEST_F(Drawing, StereoFromDepthIsCloseToTwoRendersAndFillsFromTheBackground)
{
  tracer::Scene scene;
  add(scene, square_mesh(), unlit({0.0f, 1.0f, 0.0f}), {0.05f, 0.0f, -1.3f}, float3(0.2f),
      {0.0f, 0.0f, 27.0f});
  add(scene, square_mesh(), unlit({0.0f, 0.0f, 1.0f}), {0.0f, 0.0f, -9.0f}, float3(20.0f));
  add(scene, square_mesh(), unlit({1.0f, 0.0f, 0.0f}), {-1.5f, 0.0f, -8.0f}, float3(1.0f),
      {0.0f, 40.0f, 10.0f});
  for (const optics::Pivot pivot : {optics::Pivot::Center, optics::Pivot::Left}) {
    SceneView view = view_of(scene, {320, 120});
    view.camera.optics.stereo.pivot = pivot;
    const image::Image truth = draw(view);
    view.settings.stereo_from_depth = true;
    const image::Image made = draw(view);
    for (const Eye eye : both_eyes) {
      const std::span<const float> ours = made.eye(eye).color.samples();
      const std::span<const float> theirs = truth.eye(eye).color.samples();
      EXPECT_LT((centroid(ours, made.size()) - centroid(theirs, made.size())).length(), 0.5f);
      int wrong = 0;
      for (size_t index = 0; index < ours.size(); index++) {
        wrong += std::abs(ours[index] - theirs[index]) > 0.8f ? 1 : 0;
      }
      EXPECT_LT(wrong, 40);
    }
    SceneRenderer renderer(*resources_);
    EyePictures pictures;
    renderer.render(view, pictures);
    EXPECT_EQ(renderer.statistics().renders, 1);
  }
}

TEST_F(Drawing, CullsOnceForBothEyesAndBatches)
{
  tracer::Scene scene{.materials = {unlit(float3(1.0f))}};
  const auto shared = cube_mesh();
  for (int index = 0; index < 50; index++) {
    const float4x4 ahead = float4x4().setTranslation(float3(0.01f * index, 0.0f, -9.0f));
    scene.instances.push_back({shared, 0, {ahead}});
    scene.instances.push_back({shared, 0, {ahead.inverse()}});
    scene.instances.push_back({square_mesh(), 0, {float4x4().setTranslation(float3(0.0f, 0.0f, -20.0f))}});
  }
  SceneRenderer renderer(*resources_);
  EyePictures pictures;
  renderer.render(view_of(scene, {32, 32}), pictures);
  EXPECT_EQ(renderer.statistics().views, 1);
  EXPECT_EQ(renderer.statistics().calls, 2 * 2);
  EXPECT_EQ(renderer.statistics().triangles, 2 * 50 * (12 + 2));
}

TEST_F(Drawing, WhatOnlyOneEyeSeesIsNotCulled)
{
  SceneView view = view_of(marker_at({0.6f, 0.0f, -1.0f}, 0.05f), {64, 64});
  view.camera.optics.stereo = {0.6f, 1.0f, ConvergenceMode::Parallel};
  const image::Image pair = draw(view);
  EXPECT_NEAR(centroid(pair.eye(Eye::Right).color.samples(), pair.size()).x,
              32.0f + 0.3f * 64.0f * 50.0f / 36.0f, 0.25f);
}

TEST_F(Drawing, UploadsOnlyWhatChanged)
{
  tracer::Scene scene = marker_at({0.0f, 0.0f, -3.0f}, 1.0f);
  scene.materials[0].base_color_texture.texture =
      std::make_shared<const tracer::Texture>(tracer::Bitmap{{1, 1}, {{255, 255, 255, 255}}});
  add(scene, cube_mesh(), unlit({1.0f, 0.0f, 0.0f}), {0.0f, 0.0f, -9.0f});
  draw(view_of(scene, {16, 16}));
  EXPECT_EQ(resources_->scene.uploads(), 3);

  scene.instances[0].poses[0][3][0] = 5.0f;
  scene.materials[1].base_color = {0.0f, 0.0f, 1.0f};
  EXPECT_EQ(color_at(draw(view_of(scene, {16, 16})).views()[0].color, {7, 8}), float3(0.0f, 0.0f, 1.0f));
  EXPECT_EQ(resources_->scene.uploads(), 3);

  scene.instances[0].mesh = cube_mesh();
  EXPECT_EQ(color_at(draw(view_of(scene, {16, 16})).views()[0].color, {7, 8}), float3(0.0f, 0.0f, 1.0f));
  EXPECT_EQ(resources_->scene.uploads(), 4);
}

/// With enough triangles out of sight that a software renderer defers its shading.
tracer::Scene made_heavy(tracer::Scene scene)
{
  tracer::Mesh ballast = *square_mesh();
  ballast.triangles.resize(30'000, {0, 1, 2});
  add(scene, std::make_shared<const tracer::Mesh>(ballast), unlit(float3(0.0f)), {0.0f, 0.0f, 50.0f});
  return scene;
}

tracer::Scene heap_of_boxes()
{
  std::mt19937 random(3);
  const auto any = [&] {
    std::uniform_real_distribution<float> share;
    return float3{share(random), share(random), share(random)};
  };
  tracer::Scene scene;
  for (int index = 0; index < 60; index++) {
    add(scene, cube_mesh(), matte(any()), any() * 4.0f - float3(2.0f, 2.0f, 9.0f), any() + float3(0.3f),
        any() * 90.0f);
  }
  scene.world.color = float3(0.3f);
  scene.lights = {{.type = tracer::LightType::Sun, .strength = 2.0f}};
  return scene;
}

TEST_F(Agreement, InAHeavySceneToo)
{
  for (const ConvergenceMode mode :
       {ConvergenceMode::OffAxis, ConvergenceMode::Parallel, ConvergenceMode::Toe}) {
    SceneView view = view_of(made_heavy(marker_at({0.25f, 0.14f, -1.2f}, 0.05f)), {160, 96});
    view.camera.optics.stereo.convergence_mode = mode;
    EXPECT_LT(disagreement(view), 0.25f) << int(mode);
  }
}

TEST_F(Drawing, DeferredShadingSmoothsOutlinesAndCreasesAsMultisamplingDoes)
{
  const auto picture = [&](const tracer::Scene &scene, int samples) {
    SceneView view = view_of(scene, {160, 160}, tracer::Views::Mono);
    view.settings = {.samples = samples, .shadows = false};
    return draw(view).views()[0].color;
  };
  const image::Pixels multisampled = picture(heap_of_boxes(), 4);
  const auto error_of = [&](const image::Pixels &other) {
    return std::transform_reduce(other.samples().begin(), other.samples().end(),
                                 multisampled.samples().begin(), 0.0f, std::plus(),
                                 [](float a, float b) { return std::abs(a - b); });
  };
  EXPECT_LT(error_of(picture(made_heavy(heap_of_boxes()), 4)), 0.2f * error_of(picture(heap_of_boxes(), 1)));
}

TEST_F(Drawing, WhatTheLastFrameHidIsDrawnOnceItShows)
{
  const SceneView front = view_of(made_heavy(heap_of_boxes()), {96, 96});
  SceneView side = front;
  side.camera.poses = {kernel::to_matrix({{7.0f, 0.0f, -7.0f}, {0.0f, 90.0f, 0.0f}})};
  const image::Image fresh = draw(side);
  draw(front);
  draw(front);
  const image::Image after = draw(side);
  for (const Eye eye : both_eyes) {
    EXPECT_TRUE(std::ranges::equal(after.eye(eye).color.samples(), fresh.eye(eye).color.samples()));
  }
}

TEST(Arena, NeverDealsOutAnItemTwiceAndGetsAllBack)
{
  EXPECT_TRUE(rc::check([](const std::vector<uint8_t> &moves) {
    Arena arena;
    std::vector<std::pair<size_t, size_t>> held;
    for (const uint8_t move : moves) {
      if (move % 3 == 0 && !held.empty()) {
        const auto gone = held.begin() + move % held.size();
        arena.give_back(gone->first, gone->second);
        held.erase(gone);
        continue;
      }
      const size_t count = move % 17 + 1;
      const size_t first = arena.take(count);
      for (const auto &[other, length] : held) {
        RC_ASSERT(first + count <= other || other + length <= first);
      }
      held.emplace_back(first, count);
    }
    for (const auto &[first, count] : held) {
      arena.give_back(first, count);
    }
    RC_ASSERT(arena.end() == 0U);
  }));
}

TEST_F(Drawing, APictureTooLargeForTheDriverIsRefused)
{
  EXPECT_TRUE(test::fails_with([&] { draw(view_of({}, {100'000, 8})); }, {"100000x8", "too large"}));
}

} // namespace
} // namespace horopter::draw
