#include "optics/parallax.hh"
#include "optics/view.hh"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace horopter::optics {
namespace {

float between(float low, float high)
{
  return mix(low, high, float(*rc::gen::resize(100, rc::gen::inRange(0, 10001))) / 10000.0f);
}

template<typename Enum> Enum one_of(int first, int last)
{
  return Enum(*rc::gen::resize(100, rc::gen::inRange(first, last + 1)));
}

float4x4 any_pose()
{
  float4x4 pose;
  pose.translate(float3(between(-3, 3), between(-3, 3), between(-3, 3)));
  pose.rotate(float3(between(-3, 3), between(-3, 3), between(-3, 3)));
  return pose.scale(float3(between(0.5f, 2.0f)));
}

Camera any_camera(CameraType type)
{
  Camera camera{.type = type, .lens = between(15, 90), .sensor_fit = one_of<SensorFit>(0, 2)};
  camera.shift_x = between(-0.1f, 0.1f);
  camera.shift_y = type == CameraType::Perspective ? between(-0.1f, 0.1f) : 0.0f;
  camera.stereo = {between(0, 0.2f), between(1, 9), one_of<ConvergenceMode>(0, 2), one_of<Pivot>(0, 2)};
  camera.dome = {.angle = between(90, 250), .tilt = between(-90, 90), .up = one_of<DomeUp>(0, 1)};
  return camera;
}

const Raster wide{{320, 180}};

TEST(View, MatrixRayAndProjectionAgree)
{
  EXPECT_TRUE(rc::check([] {
    const Raster raster{{int(between(64, 400)), int(between(64, 400))}, {between(1, 2), between(1, 2)}};
    const View view(any_camera(CameraType::Perspective), raster, any_pose(), one_of<Eye>(0, 1));
    const float2 pixel = float2(raster.size) * float2(between(0, 1), between(0, 1));
    const Ray ray = view.ray(pixel).value();
    const float3 point = ray.at(between(1, 50));
    RC_ASSERT((view.project(point).value() - pixel).length() < 0.005f);

    const float4x4 to_clip = view.eye_to_world().inverse() * view.eye_to_clip();
    const float3 clip = point * to_clip;
    RC_ASSERT((float2(1.0f + clip.x, 1.0f - clip.y) * float2(raster.size) * 0.5f - pixel).length() < 0.005f);
    RC_ASSERT(std::abs((ray.at(ray.start) * to_clip).z + 1.0f) < 1e-3f);
    RC_ASSERT(std::abs((ray.at(ray.end) * to_clip).z - 1.0f) < 1e-3f);
  }));
}

TEST(View, AnyLensPointProjectsItsOwnRays)
{
  EXPECT_TRUE(rc::check([] {
    Camera camera = any_camera(CameraType::Perspective);
    camera.dof = {true, between(1, 5), 1.4f};
    const View view(camera, wide, any_pose(), Eye::Right);
    const float2 pixel(between(0, 320), between(0, 180));
    const float2 lens(between(-0.7f, 0.7f), between(-0.7f, 0.7f));
    const Ray ray = view.ray(pixel, lens).value();
    RC_ASSERT((view.project(ray.at(between(1, 20)), lens).value() - pixel).length() < 0.005f);
    const float3 in_focus = ray.at(camera.dof.focus_distance / view.depth(ray.at(1.0f)));
    RC_ASSERT((view.project(in_focus).value() - pixel).length() < 0.005f);
  }));
}

TEST(View, PanoramasProjectTheirOwnRays)
{
  EXPECT_TRUE(rc::check([] {
    const View view(any_camera(one_of<CameraType>(1, 5)), wide, any_pose(), one_of<Eye>(0, 1));
    const std::optional<Ray> ray = view.ray({between(1, 319) + 0.013f, between(2, 178) + 0.013f});
    RC_PRE(ray.has_value());
    const float3 point = ray->at(between(2, 50));
    const Ray again = view.ray(view.project(point).value()).value();
    RC_ASSERT(length(normalize(point - again.origin) - again.direction) < 1e-4f);
  }));
}

TEST(Projection, PixelSolidAnglesSumToWhatIsSeen)
{
  const std::pair<CameraType, float> expected[] = {{CameraType::Perspective, 4.0f * pi / 6.0f},
                                                   {CameraType::Fisheye, 2.0f * pi},
                                                   {CameraType::CubeMap, 4.0f * pi},
                                                   {CameraType::Equirectangular, 4.0f * pi}};
  for (const auto &[type, solid_angle] : expected) {
    const Projection projection({.type = type, .lens = 18.0f, .dome = {.tilt = 20.0f}}, {{150, 150}});
    double sum = 0.0;
    for (int y = 0; y < 150; y++) {
      for (int x = 0; x < 150; x++) {
        const auto direction = projection.direction({x + 0.5f, y + 0.5f});
        sum += direction ? projection.pixel_solid_angle(*direction) : 0.0f;
      }
    }
    EXPECT_NEAR(sum, solid_angle, 0.005 * solid_angle);
  }
}

TEST(Projection, FisheyesFollowTheDomeTable)
{
  struct Row {
    CameraType type;
    int2 size;
    float angle, tilt;
    float2 position;
    float3 direction;
  };
  using enum CameraType;
  const Row rows[] = {
      {Fisheye, {1024, 768}, 180, 0, {704, 384}, {0.707107f, 0, -0.707107f}},
      {Fisheye, {1024, 768}, 250, 0, {512, 0}, {0, 0.819152f, 0.573576f}},
      {Fisheye, {1024, 768}, 180, 30, {512, 384}, {0, 0.5f, -0.866025f}},
      {Fisheye, {1024, 768}, 180, 30, {512, 512}, {0, 0, -1}},
      {Fisheye, {1024, 768}, 220, -20, {300, 200}, {-0.744671f, 0.550376f, -0.377560f}},
      {FisheyeFront, {1024, 768}, 180, 0, {512, 768}, {0, -0.707107f, -0.707107f}},
      {FisheyeRear, {1024, 768}, 180, 0, {512, 0}, {0, 0.707107f, -0.707107f}},
      {FisheyeFront, {1920, 1080}, 200, 45, {1400, 300}, {0.550114f, 0.674223f, 0.492745f}},
      {FisheyeRear, {1920, 1080}, 200, 45, {1400, 300}, {0.704004f, 0.255391f, -0.662687f}},
      // Half way right and a quarter of the way up each cube face.
      {CubeMap, {24, 16}, 0, 0, {6, 3}, {-1, 0.25f, -0.5f}},
      {CubeMap, {24, 16}, 0, 0, {14, 3}, {-0.5f, 0.25f, 1}},
      {CubeMap, {24, 16}, 0, 0, {22, 3}, {1, 0.25f, 0.5f}},
      {CubeMap, {24, 16}, 0, 0, {6, 11}, {0.5f, -1, -0.25f}},
      {CubeMap, {24, 16}, 0, 0, {14, 11}, {0.5f, 1, 0.25f}},
      {CubeMap, {24, 16}, 0, 0, {22, 11}, {0.5f, 0.25f, -1}},
  };
  for (const Row &row : rows) {
    const Projection projection({.type = row.type, .dome = {row.angle, row.tilt}}, {row.size});
    EXPECT_LT(length(projection.direction(row.position).value() - normalize(row.direction)), 2e-6f)
        << row.position;
  }
}

TEST(Projection, AFisheyeIsRoundInAWideFrame)
{
  const Projection projection({.type = CameraType::Fisheye}, wide);
  EXPECT_NEAR(projection.pixel({1, 0, -1e-6f})->x, 160 + 90, 1e-3);
  EXPECT_NEAR(projection.pixel({0, 1, -1e-6f})->y, 0, 1e-3);
  EXPECT_FALSE(projection.direction({160 + 91, 90}));
}

float2 parallax_of(const Camera &camera, const Raster &raster, const float4x4 &pose, const float3 &point)
{
  return *View(camera, raster, pose, Eye::Right).project(point) -
         *View(camera, raster, pose, Eye::Left).project(point);
}

TEST(Stereo, OffAxisParallaxIsLevelAndFollowsTheFormula)
{
  EXPECT_TRUE(rc::check([] {
    Camera camera = any_camera(CameraType::Perspective);
    camera.stereo.convergence_mode = ConvergenceMode::OffAxis;
    const Raster raster = *rc::gen::element(0, 1) ? wide : Raster{{180, 320}};
    const float depth = *rc::gen::element(camera.stereo.convergence_distance, between(0.5f, 90));
    const float2 parallax =
        parallax_of(camera, raster, {}, float3(between(-0.5f, 0.5f), between(-0.5f, 0.5f), -1) * depth);
    RC_ASSERT(std::abs(parallax.y) < 1e-3f);
    RC_ASSERT(std::abs(parallax.x - parallax_at(camera, raster, depth)) < 1e-3f);
    RC_ASSERT(depth != camera.stereo.convergence_distance || std::abs(parallax.x) < 1e-3f);
  }));
}

TEST(Stereo, PanoramasAndOverheadDomesHaveOneParallaxAllRound)
{
  Camera camera{.type = CameraType::Equirectangular,
                .stereo = {.convergence_mode = ConvergenceMode::Parallel}};
  const float angle = 2.0f * std::asin(0.5f * camera.stereo.interocular_distance / 2.0f);
  const float4x4 level = float4x4().rotate(float3(0.5f * pi, 0, 0.3f));
  const float4x4 overhead = float4x4().rotate(float3(pi, 0, 0));
  for (const float3 &marker : {float3(2, 0, 0), float3(0, 2, 0), float3(-2, 0, 0), float3(0, -2, 0)}) {
    camera.type = CameraType::Equirectangular;
    const float2 parallax = parallax_of(camera, {{720, 360}}, level, marker);
    EXPECT_NEAR(parallax.x, -2.0f * degrees(angle), 1e-2);
    EXPECT_NEAR(parallax.y, 0.0f, 1e-2);

    camera.type = CameraType::Fisheye;
    camera.dome.angle = 200.0f;
    const float2 outward =
        (*View(camera, {{400, 400}}, overhead, {}).project(marker) - float2(200)).normalized();
    const float2 on_dome = parallax_of(camera, {{400, 400}}, overhead, marker);
    EXPECT_NEAR(on_dome.dot(outward), 0.0f, 1e-2);
    EXPECT_NEAR(on_dome.cross(outward), -180.0f * angle, 1e-2);
  }
}

TEST(FloatingWindow, MasksOneEdgeOfOneEyeByAFractionOfAPixel)
{
  Camera camera{.lens = 36.0f, .stereo = {0.06f, 3.0f}};
  camera.stereo.floating_window_distance = 2.0f;
  for (const Eye eye : both_eyes) {
    camera.stereo.floating_window_mode =
        eye == Eye::Left ? FloatingWindowMode::Left : FloatingWindowMode::Right;
    EXPECT_TRUE(window_mask(camera, wide, other(eye)).is_empty());
    const WindowMask mask = window_mask(camera, wide, eye);
    const auto shown = [&](int inward) {
      return mask.visibility({eye == Eye::Left ? inward : 319 - inward, 7}, wide.size);
    };
    EXPECT_EQ(shown(2), 0.0f);
    EXPECT_NEAR(shown(3), 0.8f, 1e-4);
    EXPECT_EQ(shown(4), 1.0f);
    EXPECT_EQ(shown(319), 1.0f);
  }
}

} // namespace
} // namespace horopter::optics
