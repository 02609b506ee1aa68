#include "optics/depth_report.hh"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace horopter::optics {

namespace {

float between(float least, float most)
{
  return mix(least, most, float(*rc::gen::resize(100, rc::gen::inRange(0, 1001))) / 1000.0f);
}

/// 100 by 50 cells over 1000 pixels, with the same parallax in both eyes.
ParallaxSurvey survey_of(const std::function<float(int x, int y)> &parallax)
{
  ParallaxGrid grid{{100, 50}, {}, std::vector(50, float2(0.0f))};
  for (int cell = 0; cell < 5000; cell++) {
    grid.values.push_back(parallax(cell % 100, cell / 100));
  }
  return {.eyes = {grid, grid}, .pixels_per_unit = 1000.0f, .edge_reach = 0.015f};
}

TEST(Screens, NoPresetLetsTheEyesDiverge)
{
  for (int preset = 0; preset < int(ScreenPreset::Custom); preset++) {
    Screen screen{.preset = ScreenPreset(preset)};
    apply_preset(screen);
    EXPECT_LE(0.01f * screen.behind * screen.width, 0.065f) << preset;
    recognise_preset(screen);
    EXPECT_EQ(int(screen.preset), preset);
  }
  Screen wide{.width = 13.0f};
  recognise_preset(wide);
  EXPECT_EQ(wide.preset, ScreenPreset::Custom);
  EXPECT_FLOAT_EQ(wide.budget().behind, 0.005f);
}

TEST(DepthSolver, StaysInBudgetAtAnyScaleAndHoldsItsObject)
{
  EXPECT_TRUE(rc::check([] {
    Camera camera{.lens = between(10.0f, 200.0f)};
    const Raster raster;
    const float nearest = std::pow(10.0f, between(-3.0f, 4.0f));
    const DepthBracket bracket{nearest, nearest / between(0.0f, 1.0f)};
    const DepthBudget budget{between(-0.03f, -0.001f), between(0.001f, 0.03f)};
    const auto held =
        *rc::gen::arbitrary<bool>() ? std::optional(nearest * between(0.5f, 5.0f)) : std::nullopt;
    camera.stereo = fit_to_budget(camera, raster, bracket, budget, held);
    const float near = parallax_at(camera, raster, bracket.nearest) / 1920.0f;
    const float far = parallax_at(camera, raster, bracket.farthest) / 1920.0f;
    RC_ASSERT(near >= budget.in_front - 1e-5f);
    RC_ASSERT(far <= budget.behind + 1e-5f);
    const bool is_widest = camera.stereo.interocular_distance == 0.1f * nearest;
    RC_ASSERT(is_widest || near < budget.in_front + 1e-5f || far > budget.behind - 1e-5f);
    RC_ASSERT(
        std::abs(camera.stereo.convergence_distance / held.value_or(camera.stereo.convergence_distance) -
                 1.0f) < 1e-6f);
  }));
}

TEST(DepthSolver, AnEnvelopeCoversEveryValueAndTakesNoJump)
{
  EXPECT_TRUE(rc::check([] {
    std::vector<float> values(*rc::gen::inRange(1, 200));
    std::ranges::generate(values, [] { return *rc::gen::weightedElement<float>({{20, 0.0f}, {1, 1.0f}}); });
    const std::vector<float> envelope = upper_envelope(values, 24);
    for (size_t index = 0; index < values.size(); index++) {
      RC_ASSERT(envelope[index] >= values[index] - 1e-6f);
      RC_ASSERT(std::abs(envelope[index] - envelope[std::max<size_t>(index, 1) - 1]) < 0.08f);
    }
  }));
}

TEST(DepthReport, GivesParallaxOnTheRealScreenWithoutStrays)
{
  const ParallaxSurvey survey = survey_of([](int x, int y) {
    return x == 50 && y == 9 ? -0.2f : x > 40 && x < 60 ? -0.005f : 0.015f;
  });
  const DepthReport television = depth_report(survey, {});
  EXPECT_EQ(television.text(television.near), "-5.0 px (-0.50%, -6.0 mm)");
  EXPECT_FALSE(television.too_near || television.too_far || television.diverges ||
               !television.violations.empty());
  EXPECT_NEAR(std::ranges::max(television.histogram), 0.81f, 1e-4f);
  EXPECT_TRUE(depth_report(survey, {.width = 10.0f}).diverges);
}

TEST(DepthReport, TheWindowThatIsNeededClearsItsViolation)
{
  // A floor that comes out of the screen in the lower half, at the left only.
  ParallaxSurvey survey = survey_of([](int x, int y) { return x < 30 ? 0.01f - 0.0004f * y : 0.01f; });
  const std::vector<WindowViolation> found = depth_report(survey, {}).violations;
  ASSERT_EQ(found.size(), 1U);
  EXPECT_TRUE(found[0].on_left);
  EXPECT_NEAR(found[0].from, 0.61f, 0.02f);
  EXPECT_EQ(found[0].to, 1.0f);

  const WindowCorners corners = window_needed(survey);
  EXPECT_NEAR(corners.bottom_left, -0.97f, 0.02f);
  EXPECT_GT(corners.top_left, -0.02f);
  EXPECT_EQ(corners.top_right + corners.bottom_right, 0.0f);
  const WindowMask mask = window_mask(corners, 1, Eye::Left);
  for (int y = 0; y < 50; y++) {
    survey.eyes.left.masked[y].x = mix(mask.left.x, mask.left.y, (y + 0.5f) / 50.0f);
  }
  EXPECT_TRUE(depth_report(survey, {}).violations.empty());
}

TEST(DepthReport, AnOrthostereoscopicRigIsRound)
{
  EXPECT_FLOAT_EQ(roundness({.interocular_distance = 0.065f, .convergence_distance = 2.2f}, {}, 1.0f), 1.0f);
}

} // namespace

} // namespace horopter::optics
