// Display modes, colour and resampling. Expected values are FFmpeg's, or worked out from the formulas.

#include "image/resample.hh"
#include "pictures.hh"

#include <OpenColorIO/OpenColorIO.h>
#include <rapidcheck.h>

namespace horopter::image {
namespace {

using enum DisplayMode;

Bytes flat(int2 size, Color color)
{
  return painted(size, [&](int, int) { return color; });
}

Bytes packed(const DisplayImage &pair, const DisplaySettings &settings)
{
  return pack(pair, settings).views().front();
}

TEST(Anaglyph, DuboisIsInLinearLightAndClipsTheSum)
{
  const DisplayImage pair = pair_of(flat({3, 2}, {200, 100, 50}), flat({3, 2}, {40, 160, 220}));
  for (const auto &[glasses, expected] : {std::pair(Glasses::RedCyan, Color{149, 134, 233}),
                                          std::pair(Glasses::GreenMagenta, Color{129, 124, 216}),
                                          std::pair(Glasses::AmberBlue, Color{194, 94, 214})}) {
    EXPECT_LE(largest_difference(packed(pair, {Anaglyph, glasses}), flat({3, 2}, expected)), 1);
    EXPECT_LE(largest_difference(bytes_of(pack(to_image(pair), {Anaglyph, glasses})), flat({3, 2}, expected)),
              1);
    const Bytes grey = flat({3, 2}, {128, 128, 128});
    EXPECT_EQ(largest_difference(packed(pair_of(grey, grey), {Anaglyph, glasses}), grey), 0);
  }
}

TEST(DisplayModes, AgreeWithFfmpeg)
{
  const TemporaryFolder folder;
  const DisplayImage pair = pair_of(noise({16, 8}, 3, 1), noise({16, 8}, 3, 2));
  save(folder / "pair.png", pair, {.display = {SideBySide}});
  using enum AnaglyphMethod;
  const std::vector<std::pair<const char *, DisplaySettings>> modes{
      {"sbsl:arcc", {Anaglyph, Glasses::RedCyan, Color}},
      {"sbsl:arch", {Anaglyph, Glasses::RedCyan, HalfColor}},
      {"sbsl:arcg", {Anaglyph, Glasses::RedCyan, Grey}},
      {"sbsl:agmc", {Anaglyph, Glasses::GreenMagenta, Color}},
      {"sbsl:agmh", {Anaglyph, Glasses::GreenMagenta, HalfColor}},
      {"sbsl:agmg", {Anaglyph, Glasses::GreenMagenta, Grey}},
      // FFmpeg has blue over the left eye in these.
      {"sbsr:aybc", {Anaglyph, Glasses::AmberBlue, Color}},
      {"sbsr:aybh", {Anaglyph, Glasses::AmberBlue, HalfColor}},
      {"sbsr:aybg", {Anaglyph, Glasses::AmberBlue, Grey}},
      {"sbsl:sbsr", {CrossEyed}},
      {"sbsl:abl", {TopBottom}},
      {"sbsl:abr", {.mode = TopBottom, .swap_eyes = true}},
      {"sbsl:mr", {Right}}};
  for (const auto &[filter, settings] : modes) {
    const Bytes ours = packed(pair, settings);
    const Bytes theirs =
        read_by_ffmpeg(folder, "pair.png", ours.size(), 3, fmt::format("stereo3d={}", filter));
    const int rounding = settings.mode == Anaglyph && settings.method != Color ? 1 : 0;
    EXPECT_LE(largest_difference(ours, theirs), rounding) << filter;
    EXPECT_LE(largest_difference(bytes_of(pack(to_image(pair), settings)), theirs), rounding) << filter;
  }
}

TEST(DisplayModes, TheLeftEyeHasTheTopLeftPixel)
{
  const DisplayImage pair = pair_of(flat({2, 2}, {255, 255, 255}), flat({2, 2}, {0, 0, 0}));
  const auto pattern = [&](const DisplaySettings &settings) {
    std::string eyes;
    const Bytes bytes = packed(pair, settings);
    for (size_t index = 0; index < bytes.sample_count(); index += 3) {
      eyes += bytes.samples()[index] == 255 ? 'L' : 'R';
    }
    return eyes;
  };
  EXPECT_EQ(pattern({Interlace}), "LLRR");
  EXPECT_EQ(pattern({VerticalInterlace}), "LRLR");
  EXPECT_EQ(pattern({Checkerboard}), "LRRL");
  EXPECT_EQ(pattern({.mode = Interlace, .swap_eyes = true}), "RRLL");
}

TEST(DisplayModes, DifferenceIsBlackWhereTheEyesAgree)
{
  const DisplayImage pair = pair_of(flat({1, 1}, {10, 90, 200}), flat({1, 1}, {50, 90, 100}));
  EXPECT_EQ(color_at(packed(pair, {Difference}), 0, 0), (Color{40, 0, 100}));
}

TEST(DisplayModes, HalfSizesAreFilteredInLinearLight)
{
  const Bytes stripes =
      painted({32, 32}, [](int x, int y) { return (x + y) % 2 == 0 ? Color{255, 255, 255} : Color{}; });
  for (const DisplayMode mode : {SideBySideHalf, TopBottomHalf}) {
    const Bytes half = packed(pair_of(stripes, stripes), {mode});
    EXPECT_EQ(half.size(), int2(32));
    EXPECT_NEAR(color_at(half, 8, 8)[0], 188, 1);
  }
}

TEST(DisplayModes, FramePackingFitsTheNearerSize)
{
  const auto frame = [](int2 size) {
    return packed(pair_of(flat(size, {255, 0, 0}), flat(size, {0, 0, 255})), {FramePacking});
  };
  const Bytes small = frame({40, 30});
  EXPECT_EQ(small.size(), int2(1280, 1470));
  EXPECT_EQ(color_at(small, 160, 719), (Color{255, 0, 0}));
  EXPECT_EQ(color_at(small, 159, 719), Color{});
  EXPECT_EQ(color_at(small, 640, 720), Color{});
  EXPECT_EQ(color_at(small, 640, 749), Color{});
  EXPECT_EQ(color_at(small, 640, 750), (Color{0, 0, 255}));
  const DisplayRecipe large = display_recipe({FramePacking}, {2048, 1152});
  EXPECT_EQ(large.size, int2(1920, 2205));
  EXPECT_EQ(large.parts.right.cell, (Rect{{0, 1125}, {1920, 1080}}));
}

TEST(DisplayModes, EveryLayoutThatKeepsBothEyesReadsBack)
{
  for (const auto &choice : display_mode_choices()) {
    for (const bool swap : {false, true}) {
      const DisplaySettings settings{.mode = choice.value, .swap_eyes = swap};
      const DisplayImage whole = pack(marked_pair(37, {64, 36}), settings);
      if (!keeps_both_eyes(choice.value)) {
        EXPECT_TRUE(fails_with([&] { unpack(whole, settings); }, {choice.name, "both eyes"}));
        continue;
      }
      const DisplayImage back = unpack(whole, settings);
      EXPECT_EQ(marks_of(back), "L37 R37") << choice.name;
      EXPECT_EQ(back.size(), choice.value == FramePacking ? int2(1280, 720) : int2(64, 36)) << choice.name;
      EXPECT_EQ(back.format.pixel_aspect, 1.0f) << choice.name;
    }
  }
}

TEST(DisplayModes, FullSizeLayoutsLoseNothing)
{
  EXPECT_TRUE(rc::check([] {
    const int2 size(*rc::gen::inRange(1, 20), *rc::gen::inRange(1, 20));
    const DisplayImage pair = pair_of(noise(size, 4, 1), noise(size, 4, 2));
    const DisplaySettings settings{*rc::gen::element(SideBySide, CrossEyed, TopBottom)};
    const DisplayImage back = unpack(pack(pair, settings), settings);
    RC_ASSERT(largest_difference(back.eye(Eye::Left), pair.eye(Eye::Left)) == 0);
    RC_ASSERT(largest_difference(back.eye(Eye::Right), pair.eye(Eye::Right)) == 0);
  }));
}

TEST(Image, AnEyeIsNeverMadeUpOrUsedTwice)
{
  DisplayImage mono({.size = {3, 2}}, noise({3, 2}, 3, 1));
  mono.source = "flat.png";
  EXPECT_TRUE(fails_with([&] { pack(mono, {Anaglyph}); }, {"flat.png", "mono"}));
  EXPECT_TRUE(fails_with([&] { unpack(mono, {SideBySide}); }, {"flat.png", "3x2"}));
  const DisplayImage right(mono.format, mono.views().front(), Eye::Right);
  EXPECT_TRUE(fails_with([&] { join(right, right); }, {"right eye", "given as the left"}));
  EXPECT_TRUE(
      fails_with([&] { join(mono, DisplayImage({.size = {2, 2}}, noise({2, 2}, 3, 1))); }, {"3x2", "2x2"}));
}

TEST(Color, BytesSurviveLinearLight)
{
  Bytes bytes = painted({256, 1}, [](int x, int) { return Color{x, 255 - x, x}; });
  EXPECT_NEAR(to_pixels(bytes).at(128, 0)[0], 0.2158605f, 1e-6f);
  EXPECT_EQ(largest_difference(to_bytes(to_pixels(bytes), bytes.size(), {}, 3), bytes), 0);
  bytes = noise({300, 20}, 4, 3);
  std::ranges::replace(bytes.samples(), 0, 1);
  EXPECT_EQ(largest_difference(to_bytes(to_pixels(bytes), bytes.size()), bytes), 0);
}

TEST(Color, BakedViewsFollowOpenColorIO)
{
  namespace ocio = OCIO_NAMESPACE;
  const std::string view = view_names().at(1);
  const auto config = ocio::Config::CreateFromFile("ocio://studio-config-latest");
  const auto exact =
      config
          ->getProcessor("lin_rec709", config->getDefaultDisplay(), view.c_str(), ocio::TRANSFORM_DIR_FORWARD)
          ->getDefaultCPUProcessor();
  for (float3 color : {float3(0.0f), float3(0.18f), float3(0.01f, 0.02f, 0.03f), float3(0.6f, 0.3f, 0.1f),
                       float3(4.0f, 9.0f, 6.0f)}) {
    const Pixels half_as_bright = filled({int2(0), int2(1)}, {color.x / 2, color.y / 2, color.z / 2, 1.0f});
    const Bytes ours = to_bytes(half_as_bright, int2(1), {view, 1.0f});
    exact->applyRGB(&color.x);
    for (int channel = 0; channel < 3; channel++) {
      EXPECT_NEAR(ours.row(0)[channel], 255.0f * color[channel], 1.5f);
    }
  }
  EXPECT_TRUE(fails_with([] { view_table("Flimic"); }, {"Flimic", "Standard"}));
}

TEST(Color, SpacesConvertStraightColour)
{
  // Rec.709's red in ACEScg, at half coverage.
  const Pixels red = convert_color_space(filled({int2(0), int2(1)}, {0.5f, 0.0f, 0.0f, 0.5f}), "", "ACEScg");
  EXPECT_NEAR(red.row(0)[0], 0.5f * 0.6131f, 1e-3f);
  EXPECT_NEAR(red.row(0)[1], 0.5f * 0.0702f, 1e-3f);
  EXPECT_TRUE(fails_with([&] { convert_color_space(red, "ACEScq", ""); }, {"ACEScq", "nearest"}));
}

TEST(Resize, KeepsARampInPlace)
{
  Pixels ramp({60, 3}, 1);
  for (size_t index = 0; index < ramp.sample_count(); index++) {
    ramp.samples()[index] = float(index % 60) + 0.5f;
  }
  for (const int width : {20, 47, 150}) {
    const int x = width / 2;
    EXPECT_NEAR(*resize(ramp, {width, 5}).at(x, 2), (x + 0.5f) * 60.0f / width, 0.02f);
  }
}

TEST(Resize, HalvesAcrossAsItHalvesDown)
{
  for (const int half : {1, 4, 5, 6, 33}) {
    Pixels wide({2 * half, 3}, 4), high({3, 2 * half}, 4);
    for (int index = 0; index < 2 * half * 12; index++) {
      const int along = index / 12, line = index / 4 % 3;
      wide.at(along, line)[index % 4] = high.at(line, along)[index % 4] =
          std::floor(float(index * index % 31) / 8.0f);
    }
    const Pixels across = resize(wide, {half, 3}), down = resize(high, {3, half});
    for (int index = 0; index < half * 12; index++) {
      const int along = index / 12, line = index / 4 % 3;
      ASSERT_NEAR(across.at(along, line)[index % 4], down.at(line, along)[index % 4], 1e-5f) << index;
    }
  }
}

TEST(Resize, AHighlightGetsNoDarkRing)
{
  Pixels sky = filled({int2(0), int2(16)}, {0.1f});
  *sky.at(8, 8) = 1000.0f;
  const Pixels larger = resize(sky, int2(37));
  EXPECT_GE(std::ranges::min(larger.samples()), 0.1f);
}

TEST(Mask, KeepsPartsOfAPixel)
{
  const Pixels masked = apply_mask(filled({int2(0), {8, 2}}, {1, 1, 1, 1}), {8, 2}, {.left = float2(3.2f)});
  EXPECT_EQ(masked.at(2, 0)[0], 0.0f);
  EXPECT_NEAR(masked.at(3, 0)[0], 0.8f, 1e-5f);
  EXPECT_EQ(masked.at(4, 0)[0], 1.0f);
  EXPECT_EQ(masked.at(0, 0)[3], 1.0f);
}

} // namespace
} // namespace horopter::image
