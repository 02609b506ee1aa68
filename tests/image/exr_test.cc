#include "pictures.hh"
#include "still/exr_channels.hh"
#include "still/exr_file.hh"

#include <Imath/half.h>
#include <OpenEXR/ImfRgbaFile.h>
#include <OpenEXR/ImfStandardAttributes.h>
#include <OpenEXR/ImfTiledRgbaFile.h>

namespace horopter::image {
namespace {

using Names = std::vector<std::string>;

/// As in "0:R | depth=0:Z", for one eye.
std::string sorted(const std::vector<ExrPartNames> &parts, const Names &views, Eye eye)
{
  const ExrView view = sort_exr_channels(parts, views, "a.exr").eye(eye);
  std::string text = fmt::format("{}:{}", view.color[0]->part, view.color[0]->name);
  for (const auto &[name, channels] : view.passes) {
    text += fmt::format(" {}={}:{}", name, channels.front().part, channels.front().name);
  }
  return text;
}

TEST(ExrChannels, BareChannelsAreTheDefaultView)
{
  const std::vector<ExrPartNames> parts{
      {"", "", {"R", "G", "B", "right.R", "right.G", "right.B", "depth.Z", "right.depth.Z"}}};
  for (const Names &views : {Names{}, Names{"left", "right"}}) {
    EXPECT_EQ(sorted(parts, views, Eye::Left), "0:R depth=0:depth.Z");
    EXPECT_EQ(sorted(parts, views, Eye::Right), "0:right.R depth=0:right.depth.Z");
  }
  const std::vector<ExrPartNames> right_first{{"", "", {"Y", "Z", "left.Y", "left.Z"}}};
  EXPECT_EQ(sorted(right_first, {"right", "left"}, Eye::Left), "0:left.Y depth=0:left.Z");
  EXPECT_EQ(sorted(right_first, {"right", "left"}, Eye::Right), "0:Y depth=0:Z");
}

TEST(ExrChannels, BlendersLayers)
{
  ExrPartNames part;
  for (const char *view : {"left", "right"}) {
    for (const auto &[layer, letters] : {std::pair("AO", "RGB"), std::pair("Combined", "RGBA"),
                                         std::pair("Depth", "Z"), std::pair("Normal", "XYZ")}) {
      for (const char letter : std::string_view(letters)) {
        part.channels.push_back(fmt::format("My.Layer.{}.{}.{}", layer, view, letter));
      }
    }
  }
  EXPECT_EQ(sorted({part}, {"left", "right"}, Eye::Right),
            "0:My.Layer.Combined.right.R My.Layer.AO=0:My.Layer.AO.right.R depth=0:My.Layer.Depth.right.Z "
            "normal=0:My.Layer.Normal.right.X");
}

TEST(ExrChannels, TheViewAttributeDecidesAPartsEye)
{
  const std::vector<ExrPartNames> parts{{"left", "right", {"Z"}},
                                        {"b", "left", {"B", "G", "R"}},
                                        {"c", "right", {"B", "G", "R"}},
                                        {"right", "left", {"Z"}},
                                        {"shine_left", "left", {"B", "G", "R"}}};
  EXPECT_EQ(sorted(parts, {}, Eye::Left), "1:R depth=3:Z shine=4:R");
  EXPECT_EQ(sorted(parts, {}, Eye::Right), "2:R depth=0:Z");
}

TEST(ExrChannels, AMissingEyeIsNotFilledIn)
{
  const std::vector<ExrPartNames> parts{{"", "", {"R", "G", "B"}}};
  EXPECT_TRUE(
      fails_with([&] { sorted(parts, {"left", "right"}, Eye::Left); }, {"a.exr", "'right'", "no picture"}));
  EXPECT_TRUE(
      fails_with([&] { sorted(parts, {"right", "left"}, Eye::Right); }, {"a.exr", "'left'", "no picture"}));
  EXPECT_TRUE(fails_with([&] { sorted(parts, {"north", "south"}, Eye::Left); }, {"a.exr", "north, south"}));
}

TEST(Halves, AgreeWithImath)
{
  std::vector<uint16_t> all(1 << 16);
  std::ranges::iota(all, 0);
  std::vector<float> wide(all.size());
  widen_halves(reinterpret_cast<const uint8_t *>(all.data()), int(all.size()), wide.data());
  std::vector<float> between;
  for (const uint16_t bits : all) {
    const float expected = imath_half_to_float(bits);
    ASSERT_TRUE(wide[bits] == expected || (std::isnan(expected) && std::isnan(wide[bits]))) << bits;
    if ((bits & 0x7fff) < 0x7bff) {
      const float tie = 0.5f * (expected + imath_half_to_float(bits + 1));
      between.insert(between.end(), {expected, tie, std::nextafter(tie, 0.0f)});
    }
  }
  std::vector<uint16_t> narrow(between.size());
  narrow_to_halves(between.data(), int(between.size()), narrow.data());
  for (size_t index = 0; index < between.size(); index++) {
    ASSERT_EQ(narrow[index], imath_float_to_half(between[index])) << between[index];
  }
}

Image with_passes()
{
  const auto view = [](float value, Rect window) {
    return View{
        filled(window, {value, 0.5f, 0.25f, 1.0f}),
        {{pass::depth, {filled(window, {value + 0.001f})}},
         {pass::normal, {filled(window, {0.0f, value, 0.0f})}},
         {pass::disparity, {filled(window, {-value * 3.1f})}},
         {"a layer whose name is longer than 31 letters", {filled(window, {1e9f, value}), {"u", "v"}}}}};
  };
  return {{.size = {48, 40}, .pixel_aspect = 2.0f, .origin = {-5, 7}},
          PerEye<View>{view(1.0f, {{-3, 2}, {30, 70}}), view(2.0f, {{4, 0}, {30, 20}})}};
}

TEST(Exr, PackedEyesKeepTheirPassesUnlessTheyAreMixed)
{
  const TemporaryFolder folder;
  const test::Warnings warnings;
  const Image original = with_passes();
  for (const DisplayMode mode : {DisplayMode::CrossEyed, DisplayMode::TopBottom, DisplayMode::Checkerboard}) {
    save(folder / "a.exr", original, {.display = {mode}});
    const Image back = to_image(load(folder / "a.exr", {mode}));
    for (const auto &[eye, x] : {std::pair(Eye::Left, 10), std::pair(Eye::Right, 11)}) {
      ASSERT_EQ(back.eye(eye).passes.size(), 4U) << name(mode);
      for (const auto &[pass, layer] : original.eye(eye).passes) {
        EXPECT_EQ(*back.eye(eye).find(pass)->at(x, 10), *layer.pixels.at(x, 10)) << name(mode) << " " << pass;
      }
    }
  }
  EXPECT_TRUE(warnings.messages.empty());
  save(folder / "a.exr", original, {.display = {DisplayMode::Anaglyph}});
  ASSERT_EQ(warnings.messages.size(), 1U);
  EXPECT_TRUE(warnings.messages.front().contains("depth"));
}

TEST(Exr, PassesAndWindowsComeBack)
{
  const TemporaryFolder folder;
  const Image original = with_passes();
  for (const auto &choice : exr_compression_choices()) {
    for (const char *name : {"both.exr", "%V.exr"}) {
      save(folder / name, original, {.exr_compression = choice.value});
      const Image back = to_image(load(folder / name));
      EXPECT_EQ(back.format, original.format);
      for (const Eye eye : both_eyes) {
        const View &view = back.eye(eye);
        const Rect &window = original.eye(eye).color.window();
        EXPECT_EQ(intersection(view.color.window(), window), window);
        EXPECT_NEAR(view.color.at(10, 10)[0], original.eye(eye).color.at(10, 10)[0],
                    choice.value == ExrCompression::Dwaa ? 0.02f : 0.0f);
        ASSERT_EQ(view.passes.size(), 4U);
        for (const auto &[pass, layer] : original.eye(eye).passes) {
          const Pixels cut = view.find(pass)->over(window);
          // DWA takes any channel called Y for luminance.
          const bool is_lossy = choice.value == ExrCompression::Dwaa && pass == pass::normal;
          EXPECT_TRUE(std::ranges::equal(
              cut.samples(), layer.pixels.samples(),
              [&](float a, float b) { return std::abs(a - b) <= (is_lossy ? 0.05f : 0.0f); }))
              << choice.name << " " << pass;
        }
      }
    }
  }
  EXPECT_EQ(eyes_of(load(folder / "right.exr")), Eyes::Right);
  EXPECT_TRUE(fails_with([&] { const Source swapped({folder / "right.exr", folder / "left.exr"}); },
                         {"right.exr", "given as the left"}));
}

TEST(Exr, TheLibraryReadsWhatIsWritten)
{
  const TemporaryFolder folder;
  const Image pair = to_image(
      pair_of(noise({301, 37}, 4, 1), painted({301, 37}, [](int x, int y) { return Color{x / 2, y, 7}; })));
  save(folder / "a.exr", pair);
  for (const Eye eye : both_eyes) {
    Imf::RgbaInputFile file((folder / "a.exr").c_str(), std::string(name(eye)));
    std::vector<Imf::Rgba> read(301 * 37);
    file.setFrameBuffer(read.data(), 1, 301);
    file.readPixels(0, 36);
    EXPECT_TRUE(std::ranges::equal(std::span(&read[0].r, 4 * read.size()), pair.eye(eye).color.samples(),
                                   [](half stored, float value) { return stored == half(value); }));
  }
}

TEST(Exr, TwoFilesThatListOneViewEachAreAPair)
{
  const TemporaryFolder folder;
  for (const auto &[name, view, red] :
       {std::tuple("a_L.exr", "left", 1.0f), std::tuple("a_R.exr", "right", 2.0f)}) {
    Imf::Header header(1, 1);
    Imf::addMultiView(header, {view});
    const Imf::Rgba pixel(red, 0.0f, 0.0f);
    Imf::RgbaOutputFile file((folder / name).c_str(), header);
    file.setFrameBuffer(&pixel, 1, 1);
    file.writePixels(1);
  }
  for (const Image &pair :
       {to_image(load(folder / "a.exr")), Source({folder / "a_L.exr", folder / "a_R.exr"}).image(1)}) {
    EXPECT_EQ(*pair.eye(Eye::Left).color.at(0, 0), 1.0f);
    EXPECT_EQ(*pair.eye(Eye::Right).color.at(0, 0), 2.0f);
  }
}

TEST(Exr, ReadsTilesLuminanceAndChroma)
{
  const TemporaryFolder folder;
  std::vector<Imf::Rgba> pixels(20 * 12, Imf::Rgba(0.5f, 0.25f, 0.125f, 1.0f));
  const auto green_of = [&](const char *name) {
    return to_image(load(folder / name)).views().front().color.at(19, 11)[1];
  };
  for (const auto &[name, channels] :
       {std::pair("y.exr", Imf::WRITE_Y), std::pair("yc.exr", Imf::WRITE_YC)}) {
    Imf::RgbaOutputFile file((folder / name).c_str(), 20, 12, channels);
    file.setFrameBuffer(pixels.data(), 1, 20);
    file.writePixels(12);
  }
  EXPECT_NEAR(green_of("y.exr"), luminance({0.5f, 0.25f, 0.125f}), 1e-3f);
  EXPECT_NEAR(green_of("yc.exr"), 0.25f, 0.01f);
  pixels.back().g = 3.0f;
  {
    Imf::TiledRgbaOutputFile file((folder / "tiles.exr").c_str(), 20, 12, 8, 8, Imf::ONE_LEVEL);
    file.setFrameBuffer(pixels.data(), 1, 20);
    file.writeTiles(0, 2, 0, 1);
  }
  EXPECT_EQ(green_of("tiles.exr"), 3.0f);
}

TEST(RealExr, BlendersFilesHaveTheNearCardInFront)
{
  SKIP_WITHOUT_SHARED_FILES();
  for (const char *name : {"multiview_rgbaz.exr", "multiview_multilayer.exr", "multipart_rgbaz.exr"}) {
    const Image image = to_image(load(test::shared_file("reference/exr") / name));
    for (const auto &[eye, inside, outside] : {std::tuple(Eye::Left, 24, 9), std::tuple(Eye::Right, 9, 24)}) {
      EXPECT_EQ(image.eye(eye).color.at(inside, 4)[0], 2.0f) << name;
      EXPECT_EQ(image.eye(eye).color.at(outside, 4)[0], 0.125f) << name;
      EXPECT_NEAR(*image.eye(eye).find(pass::depth)->at(inside, 4), 1.0f, 1e-4f) << name;
    }
  }
  EXPECT_EQ(eyes_of(load(test::shared_file("reference/exr/one_view_R.exr"))), Eyes::Right);
}

TEST(RealExr, OpenExrsOwnSamples)
{
  SKIP_WITHOUT_SHARED_FILES();
  const Path folder = test::shared_file("data/plates/exr");
  const Source moving({folder / "Beachball/singlepart.####.exr"});
  EXPECT_EQ(moving.image(2).eye(Eye::Left).color.window().origin, int2(759, 367));
  const Image single = moving.image(1);
  const Image parts = to_image(load(folder / "Beachball/multipart.0001.exr"));
  for (const Eye eye : both_eyes) {
    EXPECT_TRUE(std::ranges::equal(std::views::keys(parts.eye(eye).passes),
                                   Names{"depth", "disparityL", "disparityR", "forward", "whitebarmask"}));
    EXPECT_TRUE(std::ranges::equal(std::views::keys(parts.eye(eye).passes),
                                   std::views::keys(single.eye(eye).passes)));
    EXPECT_EQ(parts.eye(eye).color.at(1100, 400)[1], single.eye(eye).color.at(1100, 400)[1]);
  }
  // The parts' own windows show which eye is which.
  EXPECT_EQ(single.eye(Eye::Left).color.at(670, 680)[3], 0.0f);
  EXPECT_GT(single.eye(Eye::Right).color.at(670, 680)[3], 0.1f);

  EXPECT_NE(to_image(load(folder / "Adjuster.exr")).eye(Eye::Left).find("center"), nullptr);
  EXPECT_EQ(to_image(load(folder / "t07.exr")).views().front().color.window(), (Rect{{40, 40}, {400, 300}}));
  const Bytes outside = bytes_of(load(folder / "t09.exr"));
  EXPECT_EQ(std::ranges::max(outside.samples()), 0);
  const Image deep = to_image(load(folder / "Trunks.exr"));
  EXPECT_EQ(deep.eye(Eye::Right).color.window(), (Rect{{0, 266}, {1883, 814}}));
  EXPECT_GT(std::ranges::min(deep.eye(Eye::Right).find(pass::depth)->samples()), 0.0f);
}

} // namespace
} // namespace horopter::image
