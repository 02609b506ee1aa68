#include "image/load.hh"
#include "image/pattern.hh"
#include "pictures.hh"
#include "still/deflate.hh"

#include <libdeflate.h>
#include <rapidcheck.h>

namespace horopter::image {
namespace {

namespace fs = std::filesystem;
using enum DisplayMode;
using Names = std::vector<std::string>;

DisplayImage mono(const Bytes &bytes)
{
  return {{.size = bytes.size()}, bytes};
}

Frame marked(int frame)
{
  return marked_pair(frame);
}

TEST(Pattern, Expands)
{
  const auto expand = [](const char *text) { return Pattern(text).path(7, Eye::Right).string(); };
  EXPECT_EQ(expand("no/%V/a_%v.####.png"), "no/right/a_r.0007.png");
  EXPECT_EQ(expand("no/%03d/a%d.#.exr"), "no/007/a7.7.exr");
  for (const char *text : {"take #2.png", "C#/50% grey.png", "100%vivid.png", "my%20dog.png", "/é/a.png"}) {
    EXPECT_EQ(expand(text), text);
  }
}

TEST(Pattern, NamesThatExistAreNotPatterns)
{
  const TemporaryFolder folder;
  write_file(folder / "a##%V/b##.png", "");
  write_file(folder / "a##%V/c.0012.png", "");
  write_file(folder / "a##%V/c.12345.png", "");
  write_file(folder / "a##%V/c.13.png", "");
  EXPECT_FALSE(Pattern(folder / "a##%V/b##.png", Pattern::Use::Input).has_frame());
  const Pattern sequence(folder / "a##%V/c.####.png", Pattern::Use::Input);
  EXPECT_FALSE(sequence.has_eye());
  EXPECT_EQ(sequence.existing_frames(), (std::vector{12, 12345}));
}

TEST(Deflate, AnyBytesInflateAgain)
{
  EXPECT_TRUE(rc::check([] {
    // Runs of all lengths, between stretches whose bytes are more or less evenly spread.
    std::mt19937 random(*rc::gen::arbitrary<unsigned>());
    std::geometric_distribution<int> value(*rc::gen::element(0.002, 0.1, 0.5, 0.99));
    std::vector<uint8_t> bytes;
    for (const size_t size = *rc::gen::element(1, 9, 700, 5000, 140000); bytes.size() < size;) {
      bytes.insert(bytes.end(), random() % 40 == 0 ? random() % 600 : 1, uint8_t(value(random)));
    }
    const Compressed packed = compress_residuals(bytes);
    std::vector<uint8_t> back(bytes.size());
    libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const auto result = libdeflate_zlib_decompress(inflater, packed.bytes.data(), packed.bytes.size(),
                                                   back.data(), back.size(), nullptr);
    libdeflate_free_decompressor(inflater);
    RC_ASSERT(result == LIBDEFLATE_SUCCESS);
    RC_ASSERT(bool(back == bytes));
  }));
}

TEST(Png, AgreesWithFfmpegBothWays)
{
  const TemporaryFolder folder;
  for (const int channels : {3, 4}) {
    const Bytes original = noise({37, 21}, channels, 1);
    save(folder / "ours.png", mono(original));
    EXPECT_EQ(largest_difference(read_by_ffmpeg(folder, "ours.png", original.size(), channels), original), 0);
    tool(folder, "ffmpeg -v error -y -i ours.png -pred none none.png -pred sub sub.png -pred up up.png -pred "
                 "avg avg.png "
                 "-pred paeth paeth.png -flags +ildct woven.png");
    for (const char *name : {"none.png", "sub.png", "up.png", "avg.png", "paeth.png", "woven.png"}) {
      EXPECT_EQ(largest_difference(bytes_of(load(folder / name)), original), 0) << name;
    }
  }
}

TEST(Stills, LosslessTypesKeepEveryByte)
{
  const TemporaryFolder folder;
  for (const std::string type : {"PNG", "tif", "dpx", "tga", "bmp", "webp", "ppm", "exr"}) {
    const Bytes original = noise({20, 10}, 3, 2);
    save(folder / ("é #1 100%." + type), mono(original));
    EXPECT_EQ(largest_difference(bytes_of(load(folder / ("é #1 100%." + type))), original), 0) << type;
  }
  const Bytes see_through = noise({20, 10}, 4, 3);
  save(folder / "a.tif", mono(see_through));
  EXPECT_EQ(largest_difference(bytes_of(load(folder / "a.tif")), see_through), 0);
}

TEST(Tiff, EveryDepthIsReadByOthers)
{
  const TemporaryFolder folder;
  const int2 size(301, 299); // Several strips, the last of them short.
  for (const int channels : {3, 4}) {
    const Bytes original = noise(size, channels, 5);
    DisplayImage picture = mono(original);
    picture.format.pixel_aspect = 2.0f;
    save(folder / "a.tif", picture);
    EXPECT_EQ(largest_difference(read_by_ffmpeg(folder, "a.tif", size, channels), original), 0);
    for (const int bits : {16, 32}) {
      save(folder / "a.tif", picture, {.bit_depth = bits});
      const Source source({folder / "a.tif"});
      EXPECT_EQ(source.clip().bit_depth, bits);
      EXPECT_EQ(source.clip().format.pixel_aspect, 2.0f);
      const auto is_near = [&](float a, float b) { return std::abs(a - b) <= (bits == 32 ? 0.0f : 1e-4f); };
      EXPECT_TRUE(std::ranges::equal(source.image(1).views()[0].color.samples(),
                                     to_pixels(original).samples(), is_near))
          << bits << " bits, " << channels << " channels";
    }
  }
}

TEST(Stills, SixteenBitsStaySixteenBits)
{
  const TemporaryFolder folder;
  const Bytes random = noise({600, 8}, 3, 4);
  const std::string raw(random.samples().begin(), random.samples().end());
  write_file(folder / "in.ppm", "P6 300 8 65535\n" + raw);
  tool(folder, "ffmpeg -v error -i in.ppm in.png");
  const Source source({folder / "in.png"});
  Delivery delivery({folder / "out.png"}, {}, source.clip());
  delivery.write(1, source.frame(1));
  delivery.finish();
  EXPECT_TRUE(tool(folder, "ffmpeg -v error -i out.png -f rawvideo -pix_fmt rgb48be -") == raw);
}

TEST(Stills, OrientationIsHonoured)
{
  const TemporaryFolder folder;
  const Bytes original = noise({6, 4}, 3, 5);
  save(folder / "plain.png", mono(original));
  const Names turns{"null",
                    "hflip",
                    "hflip,vflip",
                    "vflip",
                    "transpose=cclock_flip",
                    "transpose=clock",
                    "transpose=clock_flip",
                    "transpose=cclock"};
  std::string commands = "exiftool";
  for (int orientation = 1; orientation <= 8; orientation++) {
    commands += fmt::format(" -n -EXIF:Orientation={0} -o {0}.png plain.png -execute", orientation);
  }
  save(folder / "a.jpg", mono(original));
  tool(folder, commands + " -n -Orientation=6 a.jpg");
  for (int orientation = 1; orientation <= 8; orientation++) {
    const Bytes expected = read_by_ffmpeg(folder, "plain.png", orientation < 5 ? int2(6, 4) : int2(4, 6), 3,
                                          turns[orientation - 1]);
    EXPECT_EQ(largest_difference(bytes_of(load(folder / fmt::format("{}.png", orientation))), expected), 0)
        << orientation;
  }
  EXPECT_EQ(Source({folder / "a.jpg"}).clip().format.size, int2(4, 6));
}

TEST(StereoStills, ComeBackWithTheSameEyes)
{
  const TemporaryFolder folder;
  for (const char *name : {"a.jps", "a.mpo", "a.pns", "a.MPO", "a.exr", "a.png", "%V/p.png", "b_%v.tif"}) {
    save(folder / name, marked_pair(5));
    EXPECT_EQ(marks_of(load(folder / name)), "L5 R5") << name;
  }
  EXPECT_EQ(folder.files(), (Names{"a.MPO", "a.exr", "a.jps", "a.mpo", "a.pns", "a_L.png", "a_R.png",
                                   "b_l.tif", "b_r.tif", "left/p.png", "right/p.png"}));
  EXPECT_EQ(marks_of(load(folder / "a_%v.png")), "L5 R5");
  EXPECT_EQ(marks_of(load(folder / "right/p.png", {.find_partner = true})), "L5 R5");
  EXPECT_EQ(marks_of(load(folder / "a.mpo", {.swap_eyes = true})), "R5 L5");
  EXPECT_EQ(eyes_of(load(folder / "a_L.png")), Eyes::Mono);
}

TEST(StereoStills, ExifToolSeesTheLayout)
{
  const TemporaryFolder folder;
  for (const char *name : {"a.jps", "a.mpo", "a.pns"}) {
    save(folder / name, marked_pair());
  }
  EXPECT_EQ(
      tool(folder,
           "exiftool -q -s3 -a -JPSLayout -JPSFlags -StereoMode -MPImageType -Warning a.jps a.pns a.mpo"),
      "Side By Side\n(none)\nCross-fuse Layout\nMulti-frame Disparity\nMulti-frame Disparity\n");
  write_file(folder / "second.jpg", tool(folder, "exiftool -b -MPImage2 a.mpo"));
  EXPECT_GT(color_at(read_by_ffmpeg(folder, "second.jpg", {64, 32}), 9, 9)[2], 180);
}

TEST(StereoStills, AJpsIsCrossEyedUnlessItSaysOtherwise)
{
  const TemporaryFolder folder;
  save(folder / "bare.jpg", pack(marked_pair(), {CrossEyed}));
  fs::rename(folder / "bare.jpg", folder / "bare.jps");
  EXPECT_EQ(marks_of(load(folder / "bare.jps")), "L1 R1");
  for (const DisplayMode mode : {SideBySide, SideBySideHalf, TopBottom, TopBottomHalf, Interlace}) {
    save(folder / "told.jps", marked_pair(), {.display = {mode}});
    const Source source({folder / "told.jps"});
    EXPECT_EQ(source.layout(), name(mode));
    EXPECT_EQ(source.clip().format, Format{.size = int2(64, 32)});
    EXPECT_EQ(marks_of(source.frame(1)), "L1 R1") << name(mode);
  }
}

TEST(StereoStills, APngStereoChunkMayHavePadding)
{
  const TemporaryFolder folder;
  const Bytes whole = noise({13, 2}, 3, 6);
  save(folder / "a.png", mono(whole));
  constexpr size_t after_header = 33;
  write_file(
      folder / "a.png",
      read_file(folder / "a.png").insert(after_header, std::string("\0\0\0\1sTER\1\xb5\xe4\xb5\x9c", 13)));
  EXPECT_EQ(largest_difference(bytes_of(load(folder / "a.png"), Eye::Right), whole.over({{8, 0}, {5, 2}})),
            0);
}

TEST(Source, NamesWhatIsWrong)
{
  const TemporaryFolder folder;
  save(folder / "%V/p.####.png", marked, 3);
  save(folder / "small.png", mono(noise({8, 8}, 3, 1)));
  const auto opening = [&](const Names &names) {
    return [&folder, names] {
      std::vector<Path> paths;
      for (const std::string &name : names) {
        paths.push_back(folder / name);
      }
      const Source source(paths);
      source.require_frames(source.clip().frames);
    };
  };
  EXPECT_TRUE(fails_with(opening({"left/p.0001.png", "small.png"}), {"small.png", "8x8", "64x32"}));
  EXPECT_TRUE(fails_with(opening({"left/p.####.png", "right/p.0001.png"}), {"length"}));
  EXPECT_TRUE(fails_with(opening({"left/p.####.png", "right/../left/p.####.png"}), {"same file"}));
  fs::remove(folder / "right/p.0003.png");
  EXPECT_TRUE(fails_with(opening({"%V/p.0003.png"}), {"right/p.0003.png"}));
  EXPECT_TRUE(fails_with(opening({"%V/p.####.png"}), {"right/p.0003.png", "missing"}));
  fs::remove(folder / "left/p.0002.png");
  EXPECT_TRUE(fails_with(opening({"left/p.####.png"}), {"left/p.0002.png", "missing"}));
  EXPECT_TRUE(fails_with(opening({"none.####.png"}), {"none.####.png"}));
}

TEST(Source, AFileThatIsCutOffAnywhereIsRefused)
{
  const TemporaryFolder folder;
  const DisplayImage pair = pair_of(noise({64, 64}, 3, 1), noise({64, 64}, 3, 2));
  for (const std::string type :
       {"png", "jpg", "jps", "mpo", "exr", "tif", "dpx", "tga", "bmp", "webp", "ppm", "hdr"}) {
    const Path path = save(folder / ("a." + type), pair).front();
    const std::string whole = read_file(path);
    for (const double share : {0.0, 0.001, 0.3, 0.6, 0.9}) {
      write_file(path, whole.substr(0, size_t(share * double(whole.size()))));
      EXPECT_TRUE(fails_with([&] { load(path); }, {path.filename().string()})) << type << " at " << share;
    }
  }
}

TEST(Delivery, RefusesBeforeAnyWork)
{
  const TemporaryFolder folder;
  save(folder / "in.png", marked_pair());
  fs::create_hard_link(folder / "in_R.png", folder / "alias.png");
  Clip clip = Source({folder / "in.png"}).clip();
  const auto opening = [&](const char *name, DisplayMode mode = Auto) {
    return [&, name, mode] { const Delivery delivery({folder / name}, {.display = {mode}}, clip); };
  };
  EXPECT_TRUE(fails_with(opening("in.png"), {"in_L.png", "input"}));
  EXPECT_TRUE(fails_with(opening("alias.png", Anaglyph), {"alias.png", "input"}));
  EXPECT_TRUE(fails_with(opening("in_L.png/a.png"), {"in_L.png/a_L.png"}));
  EXPECT_TRUE(fails_with(opening("a.doc"), {"a.doc", ".exr"}));
  EXPECT_TRUE(fails_with(opening("%V.png", Anaglyph), {"anaglyph"}));
  EXPECT_TRUE(fails_with(opening("a.mpo", TopBottom), {"a.mpo", "top-bottom"}));
  EXPECT_TRUE(fails_with(opening("a.jps", Left), {"a.jps"}));
  clip.frames = {1, 2};
  EXPECT_TRUE(fails_with(opening("a.png"), {"2 frames", "####"}));
  clip.eyes = Eyes::Left;
  EXPECT_TRUE(fails_with(opening("a.##.jps"), {"right eye is missing"}));
  EXPECT_EQ(folder.files(), (Names{"alias.png", "in_L.png", "in_R.png"}));
}

TEST(Delivery, EachEyeMayHaveAPathOfItsOwn)
{
  const TemporaryFolder folder;
  Delivery delivery({folder / "one.exr", folder / "other/two.exr"}, {},
                    {.format = {.size = {64, 32}}, .eyes = Eyes::Both});
  delivery.write(1, marked_pair(9));
  EXPECT_EQ(marks_of(Source(delivery.finish()).frame(1)), "L9 R9");
  save(folder / "%V.png", marked_pair(), {.display = {Right}});
  EXPECT_EQ(folder.files(), (Names{"one.exr", "other/two.exr", "right.png"}));
}

TEST(Delivery, StillsCarryTheClipsStamp)
{
  const TemporaryFolder folder;
  for (const char *name : {"a.exr", "a.png", "a.jpg", "a.mpo", "a.tif"}) {
    Delivery delivery({folder / name}, {},
                      {.format = {.size = {64, 32}}, .eyes = Eyes::Both, .stamp = "c0ffee"});
    delivery.write(1, marked_pair());
    const std::vector<Path> files = delivery.finish();
    EXPECT_TRUE(have_stamp(files, "c0ffee", 1)) << name;
    EXPECT_FALSE(have_stamp(files, "c0ffee", 2) || have_stamp(files, "decaf", 1)) << name;
    EXPECT_FALSE(have_stamp({files.back(), files.front()}, "c0ffee", 1)) << name;
  }
  EXPECT_FALSE(have_stamp({folder / "none.png"}, "", 1));
}

TEST(Delivery, NothingAfterAFailedFrameAppears)
{
  const TemporaryFolder folder;
  const auto job = [&](const char *name) {
    Delivery delivery({folder / name}, {},
                      {.format = {.size = {64, 32}}, .eyes = Eyes::Both, .frames = {1, 2, 3, 4}});
    for (int frame = 1; frame <= 4; frame++) {
      delivery.write(frame, [frame] { return frame == 2 ? throw Error("broken") : marked(frame); });
    }
    delivery.finish();
  };
  EXPECT_TRUE(fails_with([&] { job("a.#.jps"); }, {"broken"}));
  EXPECT_TRUE(fails_with([&] { job("a.mp4"); }, {"broken"}));
  EXPECT_EQ(folder.files(), Names{"a.1.jps"});
}

TEST(Load, TexturesAndLights)
{
  const TemporaryFolder folder;
  save(folder / "a.png", mono(painted({2, 1}, [](int x, int) { return Color{x, 128, 255}; })));
  const TexturePicture texture = open_texture(read_file(folder / "a.png"), "inside a scene")();
  EXPECT_EQ(texture.pixels.at(1), (std::array<uint8_t, 4>{1, 128, 255, 255}));
  EXPECT_NEAR(load_light(folder / "a.png").pixels.at(0).y, 0.21586f, 1e-5f);
  save(folder / "sky.hdr", Image({.size = {9, 2}}, View{filled({int2(0), {9, 2}}, {512, 256, 128, 1})}));
  EXPECT_NEAR(load_light(folder / "sky.hdr").pixels.at(3).x, 512.0f, 4.0f);
  EXPECT_TRUE(fails_with([] { open_texture("no picture", "texture 3"); }, {"texture 3"}));
}

TEST(RealStills, OpenWithTheirEyes)
{
  SKIP_WITHOUT_SHARED_FILES();
  for (const auto &[name, size] :
       {std::pair("sugarshack.mpo", int2(640, 480)), std::pair("demo.jps", int2(1920, 1080)),
        std::pair("boxSideBySide.pns", int2(480, 576)),
        std::pair("motorcycle/motorcycle_%V.png", int2(741, 500))}) {
    const Frame frame = load(test::shared_file("data/plates") / name);
    EXPECT_EQ(eyes_of(frame), Eyes::Both) << name;
    EXPECT_EQ(format_of(frame).size, size) << name;
  }
}

} // namespace
} // namespace horopter::image
