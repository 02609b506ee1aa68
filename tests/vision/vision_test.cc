#include "image/transform.hh"
#include "pairs.hh"
#include "support/support.hh"
#include "vision/color_match.hh"
#include "vision/new_view.hh"

namespace horopter::vision {

namespace {

using test::BoxScene;
using test::mean_difference;
using test::quantile;

/// From the pixels of a picture that was scaled, rolled anticlockwise and moved up to those it had before.
float3x3 knock(int2 size, float roll, float up, float scale = 1.0f)
{
  const float2 center = float2(size) * 0.5f;
  return image::translation(float2(0.0f, up) - center) * float3x3().setRotation(radians(roll)) *
         float3x3().setScale(1.0f / scale) * image::translation(center);
}

Pixels moved(const Pixels &color, const float3x3 &to_source)
{
  return transform(color, to_source, color.size(), image::Filter::Bicubic, image::Edge::Extend);
}

/// The (mean, largest) distance of rows from where they belong, once the knocked right eye is corrected.
float2 rows_left_over(const Pair &pair, const float3x3 &knocked)
{
  const int2 size = pair.left.size();
  const auto found = fit_misalignment(match_points({pair.left, moved(pair.right, knocked)}), size);
  const float3x3 round_trip = correction(found.value(), size) * knocked;
  float2 error(0.0f);
  for (int cell = 0; cell < 100; cell++) {
    const int2 place(cell % 10, cell / 10);
    const float2 point = (float2(place) + float2(0.5f)) * float2(size) * 0.1f;
    const float off = std::abs((point * round_trip).y - point.y);
    error = float2(error.x + off / 100.0f, std::max(error.y, off));
  }
  return error;
}

float share_off(const Pixels &found, const Pixels &truth, float tolerance)
{
  float known = 0.0f;
  float off = 0.0f;
  for (const auto [estimate, value] : std::views::zip(found.samples(), truth.samples())) {
    known += std::isfinite(value);
    off += std::isfinite(value) && !(std::abs(estimate - value) <= tolerance);
  }
  return off / known;
}

TEST(Matches, FindFractionsOfAPixelAtAnyExposure)
{
  Pair pair = BoxScene{.wall = 7.3f, .place = {}}.pair();
  std::ranges::for_each(pair.right.samples(), [](float &sample) { sample *= 0.4f; });
  const std::vector<Match> matches = match_points(pair);
  ASSERT_GT(matches.size(), 200U);
  const auto exact = std::ranges::count_if(matches, [](const Match &match) {
    return (match.right - match.left - float2(7.3f, 0.0f)).length() < 0.1f;
  });
  EXPECT_GT(exact, 0.95 * matches.size());
}

TEST(Matches, BlankAndTinyPicturesGiveNone)
{
  for (const int2 &size : {int2(1, 1), int2(7, 300), int2(900, 3), int2(13, 13), int2(200, 100)}) {
    const Pixels blank = Pixels::zeros({int2(0), size}, 4);
    EXPECT_TRUE(match_points({blank, blank}).empty());
    EXPECT_EQ(quantile(estimate_disparity({blank, blank}).left, 1.0f), 0.0f);
  }
}

TEST(Matches, ASliverIsNotSearched)
{
  const Pair sliver = test::BoxScene{.size = {2100, 12}}.pair();
  EXPECT_TRUE(match_points(sliver).empty());
  EXPECT_EQ(quantile(estimate_disparity(sliver).left, 1.0f), 0.0f);
}

TEST(Alignment, RemovesAnyModestOffsetRollScaleAndKeystone)
{
  const Pair pair = BoxScene().pair();
  std::mt19937 random(1);
  std::uniform_real_distribution<float> any(-1.0f, 1.0f);
  for (int trial = 0; trial < 8; trial++) {
    float3x3 keystone;
    keystone[0][2] = 6e-5f * any(random);
    const float3x3 knocked = keystone * knock(pair.left.size(), 1.5f * any(random), 4.0f * any(random),
                                              1.0f + 0.02f * any(random));
    EXPECT_LT(rows_left_over(pair, knocked).y, 0.1f) << trial;
  }
}

TEST(Alignment, MendsTheMotorcycle)
{
  SKIP_WITHOUT_SHARED_FILES();
  const Pair pair = test::motorcycle();
  const float2 error = rows_left_over(pair, knock(pair.left.size(), 1.0f, 6.0f));
  RecordProperty("mean_and_worst_px", fmt::format("{} {}", error.x, error.y));
  EXPECT_LT(error.x, 0.15f);
  EXPECT_LT(error.y, 0.3f);
}

TEST(Alignment, FollowsADriftButNotAStrayFrame)
{
  std::vector<Neighbor> neighbors;
  for (int distance = 0; distance <= 4; distance++) {
    neighbors.push_back({distance, {.offset = distance == 2 ? 0.5f : 0.01f + 0.002f * distance}});
  }
  EXPECT_NEAR(steady(neighbors).offset, 0.01f, 1e-6f);
}

TEST(Disparity, FindsBothEyesMapsOnBothSidesOfTheScreen)
{
  const BoxScene scene;
  const PerEye<Pixels> found = estimate_disparity(scene.pair());
  EXPECT_LT(share_off(found.left, scene.parallax(-0.5f), 0.5f), 0.02f);
  EXPECT_LT(share_off(found.right, scene.parallax(0.5f), 0.5f), 0.02f);
}

TEST(Disparity, ReachesAFifthOfTheWidthEitherWay)
{
  for (const float parallax : {-48.0f, 48.0f}) {
    const Correspondence found = correspond(BoxScene{.wall = parallax, .place = {}}.pair());
    EXPECT_NEAR(quantile(found.parallax.left, 0.01f), parallax, found.error());
    EXPECT_NEAR(quantile(found.parallax.left, 0.99f), parallax, found.error());
  }
}

TEST(Disparity, AgreesWithTheMotorcyclesGroundTruth)
{
  SKIP_WITHOUT_SHARED_FILES();
  const Pair pair = test::motorcycle();
  const Pixels truth = test::motorcycle_parallax();
  const float off = share_off(estimate_disparity(pair).left, truth, 2.0f);
  RecordProperty("share_over_2_px", fmt::format("{}", off));
  EXPECT_LE(off, 0.12f);
  const Pixels quick = correspond(pair).parallax.left;
  EXPECT_NEAR(quantile(quick, 0.01f), quantile(truth, 0.01f), 3.0f);
  EXPECT_NEAR(quantile(quick, 0.99f), quantile(truth, 0.99f), 3.0f);
}

TEST(Disparity, OcclusionIsTheStripBesideTheBoxAndAtTheFrame)
{
  const BoxScene scene;
  const Pixels left = occlusion(scene.parallax(-0.5f), Eye::Left);
  const Pixels right = occlusion(scene.parallax(0.5f), Eye::Right);
  for (int x = 0; x < scene.size.x; x++) {
    EXPECT_EQ(*left.at(x, 80), (x >= 83 && x < 93) || x >= 236) << x;
    EXPECT_EQ(*right.at(x, 80), (x >= 147 && x < 157) || x < 4) << x;
  }
}

TEST(EyeOrder, TheMotorcycleTellsIt)
{
  SKIP_WITHOUT_SHARED_FILES();
  const Pair pair = test::motorcycle();
  EXPECT_FALSE(correspond(pair).looks_swapped);
  EXPECT_TRUE(correspond({pair.right, pair.left}).looks_swapped);
}

TEST(EyeOrder, APictureOfDepthOnASlantedPlaneTellsNothing)
{
  SKIP_WITHOUT_SHARED_FILES();
  const Pixels poster = test::motorcycle().left;
  for (const float slant : {-0.02f, 0.02f}) {
    EXPECT_FALSE(correspond({poster, moved(poster, float3x3().setShear(slant))}).looks_swapped) << slant;
  }
}

TEST(NewView, IsExactButForHolesWhichTakeTheBackground)
{
  const BoxScene scene;
  for (const float travel : {-0.5f, 0.5f}) {
    const NewView view(scene.parallax(0.0f), travel);
    const Pixels color = view.color(scene.color(0.0f));
    const Pixels truth = scene.color(travel);
    EXPECT_EQ(share_off(view.data(scene.parallax(0.0f)), scene.parallax(travel), 0.0f), 0.0f);
    int holes = 0;
    for (int x = 0; x < scene.size.x; x++) {
      holes += int(*view.holes().at(x, 80));
      EXPECT_NEAR(*color.at(x, 80), *truth.at(x, 80), *view.holes().at(x, 80) > 0.0f ? 0.3f : 1e-5f) << x;
    }
    EXPECT_EQ(holes, 5 + 2);
  }
}

TEST(NewView, TakesHolesFromTheOtherEye)
{
  const BoxScene scene;
  const NewView from_left(scene.parallax(-0.5f), 0.5f);
  const NewView from_right(scene.parallax(0.5f), -0.5f);
  EXPECT_LT(
      mean_difference(from_left.color(scene.color(-0.5f), from_right, scene.color(0.5f)), scene.color(0.0f)),
      1e-6f);
}

TEST(NewView, StaysInThePictureForAnyDisparity)
{
  EXPECT_TRUE(rc::check([] {
    auto disparity = *rc::gen::nonEmpty<std::vector<float>>();
    const int2 size(int(disparity.size()), 1);
    const Pixels ones = Pixels::adopt(size, std::vector(disparity.size(), float4(1.0f)));
    for (float &value : disparity) {
      value = *rc::gen::element(value, std::fmod(value, 3.0f), infinity, std::nanf(""));
    }
    const Pixels color =
        NewView(Pixels::adopt(size, disparity), *rc::gen::element(-1.0f, 0.0f, 0.3f)).color(ones);
    RC_ASSERT(std::ranges::count(color.samples(), 1.0f) == 4 * size.x);
  }));
}

TEST(ColorMatch, UndoesGainGammaAndSaturation)
{
  const Pair pair = BoxScene().pair();
  Pair tinted{pair.left, pair.right.clone()};
  for (float *pixel = tinted.right.samples().data(); pixel < &tinted.right.samples().back(); pixel += 4) {
    const float grey = (pixel[0] + pixel[1] + pixel[2]) / 3.0f;
    for (int channel = 0; channel < 3; channel++) {
      pixel[channel] = std::pow(mix(grey, pixel[channel], 0.85f), 1.15f) * (1.6f - 0.4f * channel);
    }
  }
  const std::vector<ColorSample> samples = color_samples(tinted, correspond(tinted));
  EXPECT_GT(color_difference(samples).x, 0.04f);
  EXPECT_LT(color_difference(samples).z, -0.04f);
  const Pixels mended = ColorMatch(samples, Eye::Right).apply(tinted.right);
  EXPECT_LT(mean_difference(mended, pair.right), 0.05f * mean_difference(tinted.right, pair.right));
  EXPECT_LT(length(color_difference(color_samples(pair, correspond(pair)))), 0.003f);
}

} // namespace

} // namespace horopter::vision
