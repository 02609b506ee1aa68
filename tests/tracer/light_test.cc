// Materials and lights against closed forms.

#include "scenes.hh"

namespace horopter::tracer::test {
namespace {

const float3 white(1.0f);

float3 on_axis(const Scene &scene, int samples = 256, int bounces = 64)
{
  Job job = axis_job(samples);
  job.settings.max_bounces = bounces;
  const Pictures pair = render(scene, job);
  return (mean(pair[0]) + mean(pair[1])) * 0.5f;
}

Scene floor_of(const Material &material)
{
  Scene scene;
  add(scene, square_mesh(), material, pose({0.3f, 0.1f, 0}, float3(100.0f)));
  return scene;
}

std::shared_ptr<const Texture> texture(int2 size, std::vector<std::array<uint8_t, 4>> pixels)
{
  return std::make_shared<Texture>(Bitmap{size, std::move(pixels)});
}

TEST(WhiteFurnace, WhiteMaterialsVanish)
{
  const std::pair<const char *, Material> materials[] = {
      {"matte", matte(white)},
      {"plastic", {.base_color = white, .roughness = 0.4f}},
      {"polished", {.base_color = white, .roughness = 0.0f}},
      {"mirror", {.base_color = white, .metallic = 1.0f, .roughness = 0.0f}},
      {"rough metal", {.base_color = white, .metallic = 1.0f, .roughness = 0.9f}},
      {"glass", {.base_color = white, .roughness = 0.0f, .transmission = 1.0f, .thin_walled = false}},
      {"frosted glass", {.base_color = white, .roughness = 0.6f, .transmission = 1.0f, .thin_walled = false}},
      {"bubble", {.base_color = white, .roughness = 0.0f, .transmission = 1.0f}},
      {"frosted bubble", {.base_color = white, .roughness = 0.5f, .transmission = 1.0f}},
      {"lacquer", {.base_color = white, .clearcoat = 1.0f, .clearcoat_roughness = 0.2f}},
      {"velvet", {.base_color = white, .sheen_color = white, .sheen_roughness = 0.5f}},
      {"ghost", {.base_color = white, .alpha = 0.4f, .alpha_mode = AlphaMode::Blend}},
  };
  // Flat faces, because smooth normals send a little light into the surface, where it is lost.
  auto ball = std::make_shared<Mesh>(*sphere_mesh());
  ball->normals.clear();
  for (const auto &[name, material] : materials) {
    Scene scene{.world = {.color = white}};
    add(scene, ball, material);
    for (const Picture &eye :
         render(scene, plain_job({16, 16}, material.transmission > 0.0f ? 256 : 32, 5.0f, 100.0f))) {
      EXPECT_TRUE(is_near(mean(eye), white, 0.01f)) << name;
    }
  }
}

TEST(Bounces, AGlowingRoomSumsItsSeries)
{
  Material wall = matte({0.5f, 0.25f, 0.7f});
  wall.emission = white;
  Scene scene;
  add(scene, cube_mesh(), wall, pose({1, 0, 1}, float3(6.0f)));
  EXPECT_TRUE(is_close(on_axis(scene, 256, 0), white + wall.base_color, 0.01f));
  EXPECT_TRUE(is_close(on_axis(scene, 256, 1), white + wall.base_color + square(wall.base_color), 0.01f));
  EXPECT_TRUE(is_close(on_axis(scene), white / (white - wall.base_color), 0.015f));
}

TEST(Bounces, TheClampCapsOnlyIndirectLight)
{
  Scene scene = floor_of({.base_color = white, .metallic = 1.0f, .roughness = 0.0f});
  scene.world.color = {60, 30, 0};
  Job job = axis_job(4);
  job.settings.clamp_indirect = 3.0f;
  job.camera.poses = {pose({0, -5, 5}, white, {45, 0, 0})};
  EXPECT_TRUE(is_near(mean(render(scene, job)[0]), {60, 30, 0}, 0.01f));
  add(scene, square_mesh(), scene.materials[0], pose({0, 2, 2}, white, {90, 0, 0}));
  EXPECT_TRUE(is_near(mean(render(scene, job)[0]), {6, 3, 0}, 0.01f));
}

TEST(Lights, EachKindGivesItsIrradiance)
{
  const float4x4 above = pose({1.5f, 0, 2});
  const float cosine = 0.8f;
  const float fade =
      square((cosine - std::cos(radians(50.0f))) / (std::cos(radians(20.0f)) - std::cos(radians(50.0f))));
  // Four times the form factor of a unit square's corner from one unit away.
  const float panel = 4.0f * std::atan(std::sqrt(0.5f)) * std::sqrt(0.5f);
  const std::pair<Light, float> lights[] = {
      {{.strength = 10.0f, .poses = {above}}, 10.0f * cosine / 6.25f},
      {{.strength = 10.0f, .radius = 1.0f, .poses = {above}}, 10.0f * cosine / 6.25f},
      {{.type = LightType::Spot,
        .strength = 10.0f,
        .inner_angle = 20.0f,
        .outer_angle = 50.0f,
        .poses = {above}},
       fade * 10.0f * cosine / 6.25f},
      {{.type = LightType::Sun, .strength = 3.0f, .poses = {pose(float3(0), white, {60, 0, 0})}}, 1.5f},
      {{.type = LightType::Sun, .strength = 3.0f, .angle = 40.0f}, 3.0f},
      {{.type = LightType::Area, .strength = 4.0f, .size = {2, 2}, .poses = {pose({0, 0, 1})}}, panel},
      {{.type = LightType::Area, .poses = {pose({0, 0, 1}, white, {180, 0, 0})}}, 0.0f},
  };
  for (const auto &[light, irradiance] : lights) {
    Scene scene = floor_of(matte(float3(0.5f)));
    scene.lights = {light};
    EXPECT_TRUE(is_close(on_axis(scene, 64), float3(0.5f * irradiance / pi), 0.005f)) << int(light.type);
  }

  Scene scene = floor_of(matte(float3(0.5f)));
  add(scene, sphere_mesh(), glowing({1, 2, 3}), above);
  EXPECT_TRUE(is_close(on_axis(scene, 512), float3(1, 2, 3) * (0.5f * cosine / 6.25f), 0.01f));
}

TEST(Lights, HundredsOfLampsSum)
{
  Scene scene = floor_of(matte(white));
  float irradiance = 0.0f;
  for (int index = 0; index < 300; index++) {
    const float3 place(7.0f * std::sin(index * 1.3f), 7.0f * std::cos(index * 2.9f), 1.0f + index % 3);
    scene.lights.push_back({.strength = 1.0f + index % 5, .poses = {pose(place)}});
    irradiance += (1.0f + index % 5) * place.z / std::pow(length(place), 3.0f);
  }
  EXPECT_TRUE(is_close(on_axis(scene), float3(irradiance / pi), 0.01f));
}

TEST(Lights, TheMapFacesPlusXAndLightsByItsIntegral)
{
  auto map = std::make_shared<EnvironmentMap>(int2(256, 128), std::vector<float3>(256 * 128, float3(0.0f)));
  for (int y = 60; y < 68; y++) {
    std::fill_n(&map->pixels[y * 256 + 124], 8, float3(1, 0, 0));
    std::fill_n(&map->pixels[y * 256 + 60], 8, float3(0, 1, 0));
  }
  map->pixels[20 * 256 + 200] = {0, 0, 5000};
  Scene scene{.world = {.strength = 2.0f, .map = map}};
  Job job = axis_job(1);
  job.camera.poses = {pose(float3(0), white, {90, 0, -90})};
  EXPECT_TRUE(is_near(mean(render(scene, job)[0]), {2, 0, 0}, 1e-4f));
  job.camera.poses = {pose(float3(0), white, {90, 0, 0})};
  EXPECT_TRUE(is_near(mean(render(scene, job)[0]), {0, 2, 0}, 1e-4f));
  scene.world.rotation = 90.0f;
  EXPECT_TRUE(is_near(mean(render(scene, job)[0]), {2, 0, 0}, 1e-4f));

  add(scene, square_mesh(), matte(white), pose(float3(0), float3(100.0f)));
  const float from_zenith = 20.5f * pi / 128;
  const float expected =
      2.0f * 5000.0f * square(pi / 128) * std::sin(from_zenith) * std::cos(from_zenith) / pi;
  EXPECT_NEAR(on_axis(scene).z, expected, 0.01f * expected);
}

TEST(Lights, ShadowsPassThroughPanesAndBlendsButNotSolids)
{
  const auto lit_through = [](const Material &material) {
    Scene scene = floor_of(matte(white));
    scene.lights = {{.type = LightType::Sun,
                     .strength = pi / std::cos(0.3f),
                     .poses = {pose(float3(0), white, {degrees(0.3f), 0, 0})}}};
    add(scene, square_mesh(), material, pose({0, -20.0f * std::tan(0.3f), 20}, white, {degrees(0.3f), 0, 0}));
    return on_axis(scene, 16, 0);
  };
  EXPECT_TRUE(is_near(lit_through(matte(white)), float3(0.0f), 1e-4f));
  EXPECT_TRUE(is_near(lit_through({.alpha = 0.3f, .alpha_mode = AlphaMode::Blend}), float3(0.7f), 1e-4f));
  EXPECT_TRUE(is_near(lit_through({.alpha = 0.3f, .alpha_mode = AlphaMode::Mask}), white, 1e-4f));
  EXPECT_TRUE(is_near(lit_through({.base_color = {1, 0.5f, 0}, .roughness = 0.0f, .transmission = 1.0f}),
                      {0.96f, 0.48f, 0}, 1e-3f));
}

TEST(Lights, AMapLightsByItsIntegralWhateverItsDetail)
{
  // Bands of even light with a grain finer than the cells, and a sun on the border of four bins.
  const int2 size(1024, 512);
  auto map = std::make_shared<EnvironmentMap>(size);
  double expected = 0.0;
  for (int y = 0; y < size.y; y++) {
    const double down = pi * (y + 0.5) / size.y;
    for (int x = 0; x < size.x; x++) {
      const bool is_sun = (x == 511 || x == 512) && (y == 127 || y == 128);
      const float value = is_sun ? 20000.0f : float(1 + y / 40 % 2) * float(1 + (x * x + 3 * y) % 5) / 5.0f;
      map->pixels.emplace_back(value);
      expected += value * std::max(std::cos(down), 0.0) * std::sin(down) * square(pi / size.y) / pi;
    }
  }
  Scene scene{.world = {.map = map}};
  add(scene, square_mesh(), matte(white), pose(float3(0), float3(100.0f)));
  EXPECT_TRUE(is_close(on_axis(scene), float3(float(expected)), 0.005f));
}

TEST(Glass, AFaintReflectionOfABrightLampHasLittleNoise)
{
  // Drawn by chance, one path in 25 would bring all of it, and most pixels would be black at 16 samples.
  for (const Material &material :
       {Material{.base_color = float3(0.9f), .metallic = 0.0f, .roughness = 0.0f},
        Material{.base_color = white, .metallic = 0.0f, .roughness = 0.0f, .transmission = 1.0f}}) {
    Scene scene{.world = {.color = float3(0.0f)}};
    add(scene, square_mesh(), material);
    add(scene, square_mesh(), glowing(float3(100.0f)), pose({0, 0, 9}, float3(0.05f)));
    for (const float4 &pixel : render(scene, axis_job(16))[0].color) {
      EXPECT_NEAR(pixel.x, 4.0f, 1.0f);
    }
  }
}

TEST(Glass, ASlabReflectsByFresnelAndBendsBySnell)
{
  Scene scene{.world = {.color = float3(0.0f)}};
  const Material glass{.base_color = white, .roughness = 0.0f, .transmission = 1.0f, .thin_walled = false};
  add(scene, cube_mesh(), glass, pose({0.2f, 0, 0}, {50, 50, 0.5f}));
  add(scene, square_mesh(), glowing(white), pose({0, 0, -3}, float3(0.05f)));
  EXPECT_TRUE(is_close(on_axis(scene), float3(0.96f / 1.04f), 0.005f));

  scene.instances[0].poses = {pose(float3(0), {3, 3, 0.5f}, {0, 45, 0})};
  const float inside = std::asin(std::sqrt(0.5f) / 1.5f);
  EXPECT_LT(on_axis(scene).x, 0.02f);
  scene.instances[1].poses = {
      pose({-std::sin(0.25f * pi - inside) / std::cos(inside), 0, -3}, float3(0.01f))};
  EXPECT_TRUE(is_close(on_axis(scene), float3(square(1.0f - 0.0502f)), 0.01f));
}

TEST(Textures, AreSrgbUprightTransformedAndTintedByVertices)
{
  Material material{.surface = SurfaceType::Unlit, .base_color = white};
  material.base_color_texture = {
      .texture = texture({2, 2}, {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 0}, {128, 128, 128, 255}}),
      .nearest = true};
  const auto quarters = [&](const std::shared_ptr<const Mesh> &mesh) {
    Scene scene{.world = {.color = {9, 9, 9}}};
    add(scene, mesh, material);
    const Picture picture = render(scene, plain_job({16, 16}, 1, 5.0f, 90.0f))[1];
    return std::array{mean(picture, {2, 2}, int2(4)), mean(picture, {10, 2}, int2(4)),
                      mean(picture, {2, 10}, int2(4)), mean(picture, {10, 10}, int2(4))};
  };
  auto seen = quarters(square_mesh());
  EXPECT_TRUE(is_near(seen[0], {1, 0, 0}, 1e-4f));
  EXPECT_TRUE(is_near(seen[1], {0, 1, 0}, 1e-4f));
  EXPECT_TRUE(is_near(seen[2], {0, 0, 1}, 1e-4f));
  EXPECT_TRUE(is_near(seen[3], float3(0.21586f), 1e-4f));

  material.alpha_mode = AlphaMode::Mask;
  material.base_color_texture.offset = {0.5f, 0.0f};
  auto tinted = std::make_shared<Mesh>(*square_mesh());
  tinted->colors.assign(4, {1, 0.5f, 1, 1});
  seen = quarters(tinted);
  EXPECT_TRUE(is_near(seen[0], {0, 0.5f, 0}, 1e-4f));
  EXPECT_TRUE(is_near(seen[3], {9, 9, 9}, 1e-4f));
}

TEST(Textures, FineDetailAveragesInLinearLightAtOneSample)
{
  std::vector<std::array<uint8_t, 4>> checks(512 * 512);
  for (size_t texel = 0; texel < checks.size(); texel++) {
    checks[texel].fill((texel + texel / 512) % 2 ? 255 : 0);
  }
  Scene scene;
  add(scene, square_mesh(),
      {.surface = SurfaceType::Unlit,
       .base_color = white,
       .base_color_texture = {texture({512, 512}, checks)}});
  for (const float4 &pixel : render(scene, plain_job({16, 16}, 1, 5.0f, 120.0f))[0].color) {
    ASSERT_NEAR(pixel.x, 0.5f, 0.005f);
  }
}

TEST(Textures, NormalMapsPointRightAndUpThePicture)
{
  Material material = matte(white);
  material.normal_texture = {texture({1, 1}, {{173, 192, 228, 255}})};
  auto with_tangents = std::make_shared<Mesh>(*square_mesh());
  with_tangents->tangents.assign(4, {1, 0, 0, 1});
  Job job = axis_job(1);
  job.passes = true;
  for (const auto &mesh : {square_mesh(), std::shared_ptr<const Mesh>(with_tangents)}) {
    for (const float mirror : {1.0f, -1.0f}) {
      Scene scene;
      add(scene, mesh, material, pose(float3(0), {mirror, 1, 1}));
      EXPECT_TRUE(
          is_near(render(scene, job)[0].normal[9], normalize({91.0f * mirror, 129.0f, 201.0f}), 1e-3f));
    }
  }
}

TEST(Scale, MillimetresAndKilometresLookAlike)
{
  const auto at_scale = [](float scale) {
    Scene scene{.lights = {{.strength = 30.0f * square(scale), .poses = {pose(float3(2, 1, 4) * scale)}}}};
    add(scene, square_mesh(), matte(float3(0.7f)), pose(float3(0), float3(9 * scale), {4, 7, 0}));
    add(scene, sphere_mesh(), {}, pose(float3(0, 0, 1) * scale, float3(scale)));
    Job job = plain_job({16, 16}, 64, 6.0f * scale);
    job.camera.optics.stereo.interocular_distance *= scale;
    job.camera.optics.clip_start *= scale;
    job.camera.optics.clip_end *= scale;
    return mean(render(scene, job)[0]);
  };
  EXPECT_TRUE(is_close(at_scale(1e-3f), at_scale(1.0f), 0.005f));
  EXPECT_TRUE(is_close(at_scale(1e4f), at_scale(1.0f), 0.005f));
}

} // namespace
} // namespace horopter::tracer::test
