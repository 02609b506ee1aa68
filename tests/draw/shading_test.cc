#include "kernel/objects.hh"
#include "stage.hh"
#include "store.hh"

namespace horopter::draw {
namespace {

constexpr tracer::Views mono = tracer::Views::Mono;

class Shading : public Drawing {
protected:
  image::Pixels picture(const SceneView &view) { return draw(view).views()[0].color; }
  float3 middle(const tracer::Scene &scene)
  {
    return color_at(picture(view_of(scene, {33, 33}, mono)), {16, 16});
  }

  /// The mean difference from the tracer, as a share of its mean.
  float error_against_tracer(const SceneView &view, int samples = 32)
  {
    const image::Pixels drawn = picture(view);
    const std::vector<float4> traced = trace(view, samples)[0].color;
    float difference = 0.0f;
    float total = 0.0f;
    for (size_t index = 0; index < 4 * traced.size(); index += index % 4 == 2 ? 2 : 1) {
      difference += std::abs(drawn.samples()[index] - traced[index / 4][int(index % 4)]);
      total += traced[index / 4][int(index % 4)];
    }
    return difference / total;
  }
};

tracer::Scene wall(const tracer::Material &material, float size = 10.0f)
{
  tracer::Scene scene;
  add(scene, square_mesh(), material, {0.0f, 0.0f, -4.0f}, float3(size));
  return scene;
}

tracer::Light light_at(tracer::LightType type, const float3 &location, const float3 &rotation, float strength)
{
  return {.type = type, .strength = strength, .poses = {kernel::to_matrix({location, rotation})}};
}

std::shared_ptr<const tracer::Texture> texture_of(int2 size, std::vector<std::array<uint8_t, 4>> pixels)
{
  return std::make_shared<const tracer::Texture>(tracer::Bitmap{size, std::move(pixels)});
}

TEST_F(Shading, LightsFollowTheirClosedForms)
{
  tracer::Scene scene = wall(matte({0.8f, 0.4f, 0.2f}));
  scene.lights = {light_at(tracer::LightType::Sun, float3(0.0f), {60.0f, 0.0f, 0.0f}, 3.0f)};
  EXPECT_TRUE(is_near(middle(scene), float3(0.8f, 0.4f, 0.2f) * (3.0f * 0.5f / pi), 0.002f));

  scene.lights = {light_at(tracer::LightType::Point, {0.0f, 0.0f, -2.0f}, float3(0.0f), 6.0f)};
  EXPECT_TRUE(is_near(middle(scene), float3(0.8f, 0.4f, 0.2f) * (6.0f / 4.0f / pi), 0.002f));

  scene.lights = {};
  scene.world.color = {0.5f, 1.0f, 2.0f};
  scene.materials[0].emission = {1.0f, 0.0f, 0.0f};
  scene.materials[0].emission_strength = 3.0f;
  EXPECT_TRUE(is_near(middle(scene), {3.4f, 0.4f, 0.4f}, 0.004f));
}

TEST_F(Shading, TwentySunsAllShineWhicheverWayTheWorldIsTurned)
{
  tracer::Scene scene;
  add(scene, square_mesh(), matte(float3(0.8f)), {0.0f, 0.0f, -4.0f}, float3(3.0f), {0.0f, 50.0f, 0.0f});
  scene.world.rotation = 120.0f;
  for (int index = 0; index < 20; index++) {
    scene.lights.push_back(light_at(tracer::LightType::Sun, float3(0.0f), {0.0f, 40.0f + index, 0.0f}, 0.1f));
  }
  // Nine harmonics give 17/16 of each of the last 16, which fall almost head on.
  EXPECT_TRUE(is_near(middle(scene), float3(0.8f * 0.1f * (4.0f + 17.0f) / pi), 0.01f));
}

TEST_F(Shading, ATextureThatGivesNoPixelsCountsAsNone)
{
  tracer::Scene scene = wall(matte({0.8f, 0.4f, 0.2f}));
  scene.lights = {light_at(tracer::LightType::Sun, float3(0.0f), {60.0f, 0.0f, 0.0f}, 3.0f)};
  scene.materials[0].alpha_mode = tracer::AlphaMode::Mask;
  const auto damaged = std::make_shared<const tracer::Texture>([] { return tracer::Bitmap(); });
  for (const auto slot : tracer::texture_slots) {
    (scene.materials[0].*slot).texture = damaged;
  }
  EXPECT_TRUE(is_near(middle(scene), float3(0.8f, 0.4f, 0.2f) * (3.0f * 0.5f / pi), 0.002f));
}

TEST_F(Shading, AMaterialLooksTheSameInAShaderThatItSharesWithOthers)
{
  tracer::Scene scene = wall({.base_color = {0.8f, 0.4f, 0.2f}, .roughness = 0.6f}, 1.0f);
  scene.lights = {light_at(tracer::LightType::Sun, float3(0.0f), {20.0f, 0.0f, 0.0f}, 3.0f)};
  scene.world.map =
      std::make_shared<const tracer::EnvironmentMap>(int2(1, 2), std::vector{float3(1.0f), float3(0.1f)});
  const auto mottled = texture_of({2, 1}, {{200, 0, 0, 255}, {10, 255, 255, 255}});
  tracer::Material rich = matte(float3(1.0f));
  rich.emission = float3(1e-6f);
  add(scene, square_mesh(), rich, {3.0f, 0.0f, -4.0f}, float3(1.0f));
  tracer::Material floor = matte(float3(0.5f));
  floor.base_color_texture.texture = mottled;
  add(scene, square_mesh(), floor, {0.0f, 0.0f, -6.0f}, float3(10.0f));
  const float3 alone = middle(scene);
  const auto variant = [&] { return resources_->scene.variant(scene.materials[0], Style::Lit, false); };
  ASSERT_EQ(variant(), does::lit);

  for (const auto slot :
       {&tracer::Material::base_color_texture, &tracer::Material::metallic_roughness_texture,
        &tracer::Material::normal_texture, &tracer::Material::emission_texture}) {
    (scene.materials[1].*slot).texture = mottled;
  }
  EXPECT_TRUE(is_near(middle(scene), alone, 0.001f));
  EXPECT_EQ(variant(), does::lit | does::base_map | does::finish_map | does::normal_map | does::emission_map |
                           does::mirror);
}

TEST_F(Shading, AThousandLampsAllShine)
{
  tracer::Scene scene = wall(matte(float3(0.8f)), 4.0f);
  for (int index = 0; index < 1000; index++) {
    const int2 place(index % 40 - 20, index / 40 - 12);
    scene.lights.push_back(
        light_at(tracer::LightType::Point, {0.1f * place.x, 0.1f * place.y, -3.8f}, float3(0.0f), 0.01f));
    scene.lights.back().color = place.x < 0 ? float3(1.0f, 0.2f, 0.1f) : float3(0.1f, 0.2f, 1.0f);
  }
  EXPECT_LT(error_against_tracer(view_of(scene, {48, 48}, mono), 256), 0.08f);
}

TEST_F(Shading, DirectLightAndShadowsAreCloseToTheTracers)
{
  for (const auto type :
       {tracer::LightType::Sun, tracer::LightType::Point, tracer::LightType::Spot, tracer::LightType::Area}) {
    tracer::Scene scene = wall({.base_color = {0.7f, 0.5f, 0.3f}, .roughness = 0.4f}, 4.0f);
    add(scene, cube_mesh(), {.metallic = 1.0f}, {0.3f, 0.0f, -3.2f}, float3(0.5f), {20.0f, 30.0f, 0.0f});
    scene.lights = {light_at(type, {1.2f, 0.6f, -1.5f}, {-12.0f, 25.0f, 0.0f}, 5.0f)};
    scene.lights[0].inner_angle = 15.0f;
    scene.lights[0].outer_angle = 30.0f;
    scene.lights[0].size = float2(0.05f);
    SceneView view = view_of(scene, {96, 96}, mono);
    const float error = error_against_tracer(view);
    EXPECT_LT(error, 0.05f) << int(type);
    view.settings.shadows = false;
    EXPECT_GT(error_against_tracer(view), error + 0.02f) << int(type);
  }
}

TEST_F(Shading, TheSkyShowsLightsAndCastsItsSunsShadowAsInTheTracer)
{
  tracer::EnvironmentMap map{{128, 64}};
  for (int index = 0; index < 128 * 64; index++) {
    const int line = index / 128;
    map.pixels.emplace_back(0.1f + 0.4f * square(std::sin(pi * (index % 128) / 128.0f)), 0.3f,
                            0.5f - line / 160.0f);
  }
  map.pixels[14 * 128 + 40] = float3(3000.0f);
  tracer::Scene scene = wall(matte(float3(0.7f)), 2.2f);
  add(scene, square_mesh(), matte(float3(0.7f)), {0.0f, 0.0f, -3.3f}, float3(0.4f));
  scene.world = {
      .strength = 0.7f, .map = std::make_shared<const tracer::EnvironmentMap>(map), .rotation = 50.0f};
  EXPECT_LT(error_against_tracer(view_of(scene, {64, 64}, mono), 128), 0.05f);
}

TEST_F(Shading, AGlowingMeshLightsItsSurroundingsAsInTheTracer)
{
  for (const auto &mesh : {square_mesh(), cube_mesh()}) {
    tracer::Scene scene = wall(matte(float3(0.7f)));
    add(scene, mesh, {.emission = {40.0f, 30.0f, 20.0f}}, {1.8f, 0.0f, -1.5f}, float3(0.3f),
        {0.0f, 20.0f, 0.0f});
    EXPECT_LT(error_against_tracer(view_of(scene, {24, 24}, mono), 128), 0.15f) << mesh->triangles.size();
  }
}

TEST_F(Shading, TheSkyHardlyLightsAClosedRoom)
{
  tracer::Scene scene = wall(matte(float3(1.0f)));
  scene.world.color = float3(1.0f);
  EXPECT_NEAR(middle(scene).x, 1.0f, 0.01f);
  add(scene, square_mesh(), matte(float3(1.0f)), {0.0f, 0.0f, 1.0f}, float3(100.0f));
  EXPECT_LT(middle(scene).x, 0.05f);
}

TEST_F(Shading, AFloorLightsWhatFacesItInsteadOfTheWorldBelow)
{
  tracer::Scene scene = wall(matte({0.6f, 0.2f, 0.1f}), 100.0f);
  add(scene, square_mesh(), matte(float3(1.0f)), {0.0f, 0.0f, 4.0f}, float3(0.5f));
  scene.world.color = float3(1.0f);
  SceneView view = view_of(scene, {17, 17}, mono);
  view.camera.poses = {kernel::to_matrix({.rotation = {180.0f, 0.0f, 0.0f}})};
  EXPECT_TRUE(is_near(color_at(picture(view), {8, 8}), {0.6f, 0.2f, 0.1f}, 0.005f));
}

TEST_F(Shading, ShadowMapsAreRedrawnOnlyWhereSomethingMovedAndComeOutTheSame)
{
  tracer::Scene scene = wall(matte(float3(0.8f)));
  add(scene, cube_mesh(), matte(float3(0.8f)), {0.3f, 0.0f, -3.2f}, float3(0.3f));
  add(scene, cube_mesh(), matte(float3(0.8f)), {0.0f, 0.4f, -2.5f}, float3(0.1f));
  scene.lights = {light_at(tracer::LightType::Sun, float3(0.0f), {20.0f, 30.0f, 0.0f}, 2.0f),
                  light_at(tracer::LightType::Point, {-1.0f, 0.0f, -1.0f}, float3(0.0f), 5.0f)};
  draw(view_of(scene, {64, 64}));
  const int64_t whole = resources_->lighting.shadow_texels_drawn();
  draw(view_of(scene, {64, 64}));
  EXPECT_EQ(resources_->lighting.shadow_texels_drawn(), whole);

  scene.instances[1].poses[0][3][0] = -0.2f;
  const image::Pixels updated = picture(view_of(scene, {64, 64}));
  EXPECT_LT(resources_->lighting.shadow_texels_drawn() - whole, whole / 20);
  Offscreen fresh(make_resources());
  fresh.submit(view_of(scene, {64, 64}));
  EXPECT_TRUE(std::ranges::equal(fresh.collect().views()[0].color.samples(), updated.samples()));
}

TEST_F(Shading, TexturesAreSrgbWithTheirFirstRowOnTopAndCutOut)
{
  tracer::Material material = unlit(float3(1.0f));
  material.alpha_mode = tracer::AlphaMode::Mask;
  material.base_color_texture = {
      .texture =
          texture_of({2, 2}, {{188, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 0}}),
      .nearest = true};
  tracer::Scene scene = wall(material, 2.0f);
  scene.world.color = float3(0.25f);
  const image::Pixels pixels = picture(view_of(scene, {32, 32}, mono));
  EXPECT_TRUE(is_near(color_at(pixels, {10, 10}), {0.503f, 0.0f, 0.0f}, 0.002f));
  EXPECT_TRUE(is_near(color_at(pixels, {22, 10}), {0.0f, 1.0f, 0.0f}, 0.002f));
  EXPECT_TRUE(is_near(color_at(pixels, {10, 22}), {0.0f, 0.0f, 1.0f}, 0.002f));
  EXPECT_TRUE(is_near(color_at(pixels, {22, 22}), float3(0.25f), 0.002f));
}

TEST_F(Shading, ANormalMapTiltsTheSurfaceTheWayThatTheTracerDoes)
{
  tracer::Material material = matte(float3(0.8f));
  material.normal_texture.texture = texture_of({1, 1}, {{170, 190, 230, 255}});
  tracer::Scene scene = wall(material);
  // With something below it, it is no floor and bounces no light.
  add(scene, square_mesh(), material, {0.0f, 0.0f, -9.0f});
  scene.lights = {light_at(tracer::LightType::Sun, float3(0.0f), {-35.0f, 20.0f, 0.0f}, 2.0f)};
  const float3 normal = normalize(float3(170.0f, 190.0f, 230.0f) / 127.5f - float3(1.0f));
  EXPECT_TRUE(is_near(middle(scene), float3(0.8f * 2.0f / pi * dot(normal, row(scene.lights[0].poses[0], 2))),
                      0.004f));
  EXPECT_LT(error_against_tracer(view_of(scene, {16, 16}, mono)), 0.05f);
}

TEST_F(Shading, BlendedSurfacesGoFromFarToNearOverATransparentBackground)
{
  tracer::Scene scene;
  for (const auto &[color, depth] : {std::pair(float3(1, 0, 0), 2.0f), std::pair(float3(0, 1, 0), 3.0f)}) {
    tracer::Material material = unlit(color);
    material.alpha_mode = tracer::AlphaMode::Blend;
    material.alpha = 0.5f;
    add(scene, square_mesh(), material, {0.0f, 0.0f, -depth});
  }
  scene.world.color = float3(1.0f);
  SceneView view = view_of(scene, {16, 16}, mono);
  view.transparent_background = true;
  const image::Pixels pixels = picture(view);
  EXPECT_TRUE(is_near(color_at(pixels, {8, 6}), {0.5f, 0.25f, 0.0f}, 0.002f));
  EXPECT_NEAR(pixels.at(8, 6)[3], 0.75f, 0.002f);
}

TEST_F(Shading, MultisamplingSmoothsEdgesEvenAgainstABrightSkyAndAtAnyRenderScale)
{
  tracer::Scene scene;
  add(scene, square_mesh(), unlit(float3(0.0f)), {0.0f, 0.0f, -4.0f}, float3(1.5f), {0.0f, 0.0f, 20.0f});
  scene.world.color = float3(50.0f);
  const auto greys = [&](int samples, float scale) {
    SceneView view = view_of(scene, {64, 64}, mono);
    view.settings = {.samples = samples, .render_scale = scale};
    return std::ranges::count_if(picture(view).samples(),
                                 [](float value) { return value > 0.05f && value < 0.95f; });
  };
  EXPECT_EQ(greys(1, 1.0f), 0);
  EXPECT_GT(greys(4, 1.0f), 50);
  scene.world.color = float3(1.0f);
  EXPECT_GT(greys(4, 0.5f), greys(1, 0.5f));
}

TEST_F(Shading, SolidShadingNeedsNoLight)
{
  tracer::Scene scene;
  add(scene, cube_mesh(), matte(float3(0.8f)), {0.0f, 0.0f, -4.0f}, float3(1.0f), {0.0f, 45.0f, 0.0f});
  SceneView view = view_of(scene, {32, 32}, mono);
  view.settings.shading = dna::Shading::Solid;
  const image::Pixels pixels = picture(view);
  EXPECT_GT(color_at(pixels, {19, 16}).x, 0.15f);
  EXPECT_GT(std::abs(color_at(pixels, {13, 16}).x - color_at(pixels, {19, 16}).x), 0.05f);
}

TEST_F(Shading, AGlossyFloorAndALampsFalloffHaveNoStepAtTheEdgeOfACubeFace)
{
  tracer::Scene scene;
  add(scene, square_mesh(), {.roughness = 0.35f}, {0.0f, 0.0f, -1.0f}, float3(40.0f));
  scene.lights = {light_at(tracer::LightType::Point, {2.0f, 2.0f, 0.5f}, float3(0.0f), 8.0f)};
  SceneView view = view_of(scene, {256, 128}, tracer::Views::Left);
  view.camera.poses = {kernel::to_matrix({.rotation = {90.0f, 0.0f, 0.0f}})};
  view.camera.optics.type = optics::CameraType::Equirectangular;
  view.settings.face_resolution = 256;
  // The highlight lies where three faces meet. With the camera turned by 32 pixels, it is well inside one.
  const image::Pixels across_edges = picture(view);
  view.camera.poses = {kernel::to_matrix({.rotation = {90.0f, 0.0f, -45.0f}})};
  const image::Pixels inside = picture(view);
  for (int y = 72; y < 110; y++) {
    for (int x = 140; x < 180; x++) {
      ASSERT_NEAR(*across_edges.at(x, y) / *inside.at(x - 32, y), 1.0f, 0.02f) << x << " " << y;
    }
  }
}

tracer::Material filled_with(const tracer::Volume &volume)
{
  return {.surface = tracer::SurfaceType::None, .volume = volume};
}

TEST_F(Shading, SlabsAbsorbAndEmitAsOnPaperAndOverlapsAdd)
{
  const tracer::Volume absorbing{.absorption = {0.4f, 1.0f, 1.6f}};
  tracer::Scene scene;
  scene.world.color = float3(1.0f);
  add(scene, cube_mesh(), filled_with(absorbing), {0.0f, 0.0f, -5.5f}, {3.0f, 3.0f, 1.0f});
  EXPECT_TRUE(is_near(middle(scene), {0.670320f, 0.367879f, 0.201897f}, 0.003f));

  scene.world.color = float3(0.0f);
  add(scene, cube_mesh(), filled_with({.emission = {3.0f, 1.5f, 0.75f}}), {0.0f, 0.0f, -6.0f},
      {3.0f, 3.0f, 1.0f});
  EXPECT_TRUE(is_near(middle(scene), {2.118560f, 0.633886f, 0.191695f}, 0.01f));
}

TEST_F(Shading, VolumesPastTheEighthAreNamedOnce)
{
  tracer::Scene scene;
  for (int index = 0; index < 9; index++) {
    add(scene, cube_mesh(), {.surface = tracer::SurfaceType::None, .volume = {.emission = float3(0.1f)}},
        {0.0f, 0.0f, -3.0f - 2.0f * index}, {10.0f, 10.0f, 1.0f});
  }
  const test::Warnings warnings;
  EXPECT_TRUE(is_near(middle(scene), float3(0.8f), 0.03f));
  middle(scene);
  ASSERT_EQ(warnings.messages.size(), 1U);
  EXPECT_TRUE(warnings.messages[0].contains("8")) << warnings.messages[0];
}

TEST_F(Shading, OnlyOneEyeMayBeInsideAVolumeAndASurfaceEndsIt)
{
  tracer::Scene scene = wall(unlit(float3(1.0f)));
  add(scene, cube_mesh(), filled_with({.absorption = float3(0.25f)}), {-5.0f, 0.0f, 0.0f},
      {10.0f, 10.0f, 20.0f});
  SceneView view = view_of(scene, {33, 33});
  view.camera.optics.stereo = {1.0f, 1.0f, optics::ConvergenceMode::Parallel};
  const image::Image pair = draw(view);
  EXPECT_TRUE(
      is_near(color_at(pair.eye(Eye::Left).color, {16, 16}), float3(std::exp(-0.25f * 3.9f)), 0.005f));
  EXPECT_TRUE(is_near(color_at(pair.eye(Eye::Right).color, {16, 16}), float3(1.0f), 0.005f));
}

TEST_F(Shading, AShaftOfLightInThinHazeIsCloseToTheTracers)
{
  tracer::Scene scene;
  add(scene, cube_mesh(), filled_with({.scatter = float3(0.03f), .anisotropy = 0.3f}), {0.0f, 0.0f, -5.0f},
      float3(4.0f));
  add(scene, square_mesh(), matte(float3(0.0f)), {0.5f, 2.2f, -5.0f}, {1.0f, 5.0f, 1.0f},
      {90.0f, 0.0f, 0.0f});
  scene.lights = {light_at(tracer::LightType::Sun, float3(0.0f), {-90.0f, 0.0f, 10.0f}, 10.0f)};
  EXPECT_LT(error_against_tracer(view_of(scene, {48, 48}, mono), 256), 0.2f);
}

} // namespace
} // namespace horopter::draw
