#include "pictures.hh"

namespace horopter::image {
namespace {

using enum DisplayMode;

Frame marked(int frame)
{
  return marked_pair(frame);
}

std::string probe(const TemporaryFolder &folder, std::string_view file, std::string_view entries)
{
  std::string text =
      tool(folder, fmt::format("ffprobe -v error -of default=nw=1:nk=1 -show_entries {} {}", entries, file));
  std::ranges::replace(text, '\n', ';');
  return text;
}

/// Frames of the marked pair, side by side with no tag, through FFmpeg with these options.
void make_by_ffmpeg(const TemporaryFolder &folder, int count, std::string_view options)
{
  save(folder / "f.###.ppm", marked, count, {.display = {SideBySide}});
  tool(folder, fmt::format("ffmpeg -v error -y -framerate 30000/1001 -i f.%03d.ppm {}", options));
}

/// Returns how many frames went by way of RGB.
int copy_movie(const Source &source, const Path &to, const DisplaySettings &display = {},
               const std::vector<int> &frames = {})
{
  Clip clip = source.clip();
  clip.frames = frames.empty() ? clip.frames : frames;
  Delivery delivery({to}, {display}, clip, &source);
  std::atomic<int> converted = 0;
  for (const int frame : clip.frames) {
    delivery.write(frame, [&, frame] {
      converted++;
      return source.frame(frame);
    });
  }
  delivery.finish();
  return converted;
}

TEST(Movies, EveryCodecInEveryContainerComesBack)
{
  const TemporaryFolder folder;
  const test::Warnings quiet;
  for (const auto &codec : codec_choices()) {
    for (const char *name : {"a.mp4", "a.MOV", "a.mkv"}) {
      save(folder / name, marked, 3, {.codec = codec.value});
      const Source source({folder / name});
      SCOPED_TRACE(fmt::format("{} in {}", codec.name, name));
      EXPECT_EQ(source.clip().frames.size(), 3U);
      EXPECT_EQ(source.clip().frame_rate, 24.0);
      EXPECT_EQ(marks_of(source.frame(3)), "L3 R3");
      const Color red = color_at(bytes_of(source.frame(1)), 32, 6);
      EXPECT_NEAR(red[0], 200, 3);
      EXPECT_NEAR(red[1], 60, 3);
    }
  }
}

TEST(Movies, EveryLayoutIsTaggedAndKeepsItsShape)
{
  const TemporaryFolder folder;
  const test::Warnings quiet;
  for (const DisplayMode mode : {SideBySide, SideBySideHalf, CrossEyed, TopBottom, TopBottomHalf, Interlace,
                                 VerticalInterlace, Checkerboard}) {
    for (const char *file : {"a.mp4", "a.mkv"}) {
      save(folder / file, marked, 2, {.display = {mode}});
      const Source source({folder / file});
      SCOPED_TRACE(fmt::format("{} in {}", name(mode), file));
      EXPECT_EQ(source.layout(), name(mode));
      EXPECT_EQ(source.clip().format, Format{.size = int2(64, 32)});
      EXPECT_EQ(marks_of(source.frame(2)), "L2 R2");
    }
  }
  save(folder / "a.mov", marked, 1, {.display = {CrossEyed}, .codec = Codec::ProRes});
  EXPECT_EQ(marks_of(load(folder / "a.mov")), "L1 R1");
}

TEST(Movies, FfprobeSeesTheTags)
{
  const TemporaryFolder folder;
  save(folder / "a.mp4", marked, 2, {.display = {TopBottom}});
  EXPECT_EQ(probe(folder, "a.mp4", "stream_side_data=type"), "top and bottom;");
  save(folder / "h.mp4", marked, 2, {.codec = Codec::H265});
  tool(folder, "ffmpeg -v error -i a.mp4 -i h.mp4 -map 0 -c copy bare.h264 -map 1 -c copy bare.hevc");
  EXPECT_TRUE(tool(folder, "ffprobe -v error -show_frames bare.hevc").contains("Stereo 3D"));
  // The very bytes that x264 writes for this layout.
  EXPECT_TRUE(read_file(folder / "bare.h264")
                  .contains(std::string("\x06\x2d\x07\x82\x01\x00\x00\x03\x00\x01\x20\x80", 12)));
}

TEST(Movies, MatroskasDisplaySizeIsOneEyes)
{
  const TemporaryFolder folder;
  save(folder / "full.mkv", marked, 1, {.display = {SideBySide}});
  save(folder / "half.mkv", marked, 1, {.display = {SideBySideHalf}});
  EXPECT_EQ(probe(folder, "half.mkv", "stream_tags=stereo_mode"), "left_right;");
  std::istringstream sizes(tool(folder, "exiftool -q -s3 -DisplayWidth -DisplayHeight full.mkv half.mkv"));
  for (int file = 0; file < 2; file++) {
    float2 size(0.0f);
    sizes >> size.x >> size.y;
    EXPECT_EQ(size.x / size.y, 2.0f);
  }
}

TEST(Movies, DefaultsPlayEverywhere)
{
  const TemporaryFolder folder;
  const test::Warnings warnings;
  save(folder / "a.mp4", marked_pair(1, {65, 33}), {.display = {Anaglyph}});
  EXPECT_EQ(
      probe(folder, "a.mp4",
            "stream=codec_name,width,height,pix_fmt,color_range,color_space,color_transfer,color_primaries"),
      "h264;66;34;yuv420p;tv;bt709;bt709;bt709;");
  EXPECT_EQ(warnings.messages.size(), 1U);
  save(folder / "left.mp4", marked_pair(), {.display = {Left}});
  const Color red = color_at(read_by_ffmpeg(folder, "left.mp4", {64, 32}), 32, 6);
  EXPECT_NEAR(red[0], 200, 4);
  EXPECT_NEAR(red[1], 60, 4);
}

TEST(Movies, ColoursAgreeWithFfmpegInEveryMatrixAndRange)
{
  const TemporaryFolder folder;
  const Bytes ramps =
      painted({64, 48}, [](int x, int y) { return Color{3 * x, 240 - 4 * y, 30 + x + 2 * y}; });
  save(folder / "a.png", DisplayImage({.size = ramps.size()}, ramps));
  for (const char *tags : {"bt709 -color_range tv", "bt601 -color_range tv", "bt709 -color_range pc"}) {
    tool(folder,
         fmt::format(
             "ffmpeg -v error -y -i a.png -vf scale=out_color_matrix={} -pix_fmt yuv420p -c:v ffv1 a.mkv",
             tags));
    // The outermost pixels have chroma on one side only.
    const Rect inside{int2(1), ramps.size() - int2(2)};
    EXPECT_LE(largest_difference(bytes_of(load(folder / "a.mkv")).over(inside), ramps.over(inside)), 3)
        << tags;
  }
}

TEST(Movies, NoColourLeaksAcrossTheSeam)
{
  const TemporaryFolder folder;
  const PerEye<Bytes> eyes{painted(int2(32), [](int, int) { return Color{192, 32, 32}; }),
                           painted(int2(32), [](int, int) { return Color{32, 32, 192}; })};
  for (const auto &[mode, codec] : {std::pair(SideBySide, Codec::H264), std::pair(TopBottom, Codec::H264),
                                    std::pair(CrossEyed, Codec::H265)}) {
    save(folder / "a.mkv", pair_of(eyes.left, eyes.right), {.display = {mode}, .codec = codec});
    const Frame back = load(folder / "a.mkv");
    for (const Eye eye : both_eyes) {
      EXPECT_LE(largest_difference(bytes_of(back, eye), eyes[eye]), 8) << name(mode);
    }
  }
}

TEST(Movies, AHalfSizeThatIsPaddedKeepsItsShape)
{
  const TemporaryFolder folder;
  const test::Warnings quiet;
  save(folder / "a.mp4", marked_pair(1, {64, 63}), {.display = {SideBySideHalf}});
  EXPECT_EQ(Source({folder / "a.mp4"}).clip().format, Format{.size = int2(64)});
}

TEST(Movies, TheUserIsToldOfATagThatCannotBeCarried)
{
  const TemporaryFolder folder;
  const test::Warnings warnings;
  save(folder / "a.mov", marked, 1, {.display = {Interlace}, .codec = Codec::ProRes});
  ASSERT_EQ(warnings.messages.size(), 1U);
  EXPECT_TRUE(warnings.messages.front().contains("cannot carry a tag for interlace"));
}

TEST(Movies, AnyOneTagIsEnough)
{
  const TemporaryFolder folder;
  make_by_ffmpeg(folder, 2,
                 "-pix_fmt yuv420p -x264-params frame-packing=3 sei.mp4 -pix_fmt yuv420p -metadata:s:v "
                 "stereo_mode=left_right mode.mkv "
                 "-pix_fmt yuv420p -x264-params frame-packing=4 -metadata:s:v stereo_mode=left_right "
                 "both.mkv -pix_fmt yuv420p none.mp4");
  tool(folder, "ffmpeg -v error -i mode.mkv -c copy -strict unofficial st3d.mp4");
  for (const char *name : {"sei.mp4", "mode.mkv", "st3d.mp4"}) {
    EXPECT_EQ(marks_of(load(folder / name)), "L1 R1") << name;
    EXPECT_EQ(Source({folder / name}).clip().format, Format{.size = int2(64, 32)}) << name;
  }
  EXPECT_EQ(eyes_of(load(folder / "none.mp4")), Eyes::Mono);
  EXPECT_TRUE(
      fails_with([&] { load(folder / "both.mkv"); }, {"both.mkv", "disagree", "side-by-side", "top-bottom"}));
  EXPECT_EQ(marks_of(load(folder / "both.mkv", {SideBySide})), "L1 R1");
}

TEST(Movies, OtherProgramsHalfSizesGetTheirShapeBack)
{
  const TemporaryFolder folder;
  const char *tagged = "-pix_fmt yuv420p -x264-params frame-packing=3";
  make_by_ffmpeg(folder, 1,
                 fmt::format("-vf scale=64:36,setsar=1 {0} square.mp4 -vf scale=64:36,setsar=2 {0} wide.mp4 "
                             "-vf scale=128:36,setsar=0.5 {0} thin.mp4",
                             tagged));
  for (const char *name : {"square.mp4", "wide.mp4"}) {
    EXPECT_EQ(Source({folder / name}).clip().format, Format{.size = int2(64, 36)}) << name;
  }
  for (const char *name : {"square.mp4", "wide.mp4", "thin.mp4"}) {
    EXPECT_EQ(Source({folder / name}, {SideBySideHalf}).clip().format, Format{.size = int2(64, 36)}) << name;
  }
}

TEST(Movies, AnyFrameCanBeReadAtAnyTime)
{
  const TemporaryFolder folder;
  const char *coding =
      "-pix_fmt yuv420p -c:v libx264 -x264-params frame-packing=3:keyint=12:scenecut=0:open-gop=1";
  make_by_ffmpeg(folder, 70, fmt::format("{0} a.mp4 {0} a.mkv {0} a.ts {0} a.avi", coding));
  for (const char *name : {"a.mp4", "a.mkv", "a.ts", "a.avi"}) {
    const Source source({folder / name});
    EXPECT_NEAR(source.clip().frame_rate, 29.97, 0.001) << name;
    for (const int frame : {41, 70, 2, 24, 23, 60, 12, 1}) {
      EXPECT_EQ(marks_of(source.frame(frame)), fmt::format("L{0} R{0}", frame)) << name;
    }
    EXPECT_TRUE(fails_with([&] { source.frame(71); }, {name, "71"}));
  }
}

TEST(Movies, PixelsThatOnlyMoveStayAsTheyAreDecoded)
{
  const TemporaryFolder folder;
  const test::Warnings quiet;
  make_by_ffmpeg(folder, 3,
                 "-vf scale=out_color_matrix=bt709,format=yuv420p -x264-params frame-packing=3 a.mp4");
  const Source source({folder / "a.mp4"});
  for (const DisplayMode mode : {SideBySide, CrossEyed, TopBottom, SideBySideHalf, Interlace}) {
    const bool is_moved = mode != SideBySideHalf && mode != Interlace;
    EXPECT_EQ(copy_movie(source, folder / "b.mp4", {mode}), is_moved ? 0 : 3) << name(mode);
    EXPECT_EQ(marks_of(load(folder / "b.mp4")), "L1 R1") << name(mode);
  }
  EXPECT_EQ(copy_movie(source, folder / "b.mp4", {.swap_eyes = true}), 0);
  EXPECT_EQ(marks_of(load(folder / "b.mp4")), "R1 L1");
  EXPECT_EQ(probe(folder, "b.mp4", "stream=chroma_location"), "left;");

  EXPECT_EQ(copy_movie(source, folder / "%V.mkv"), 0);
  EXPECT_EQ(copy_movie(Source({folder / "%V.mkv"}, {.swap_eyes = true}), folder / "c.mp4", {}, {2, 3}), 0);
  EXPECT_EQ(marks_of(load(folder / "c.mp4")), "R2 L2");
}

TEST(Movies, OtherColoursAreConvertedEvenIfPixelsOnlyMove)
{
  const TemporaryFolder folder;
  for (const char *tags : {"bt601 -color_range tv", "bt709 -color_range pc"}) {
    make_by_ffmpeg(folder, 1,
                   fmt::format("-vf scale=out_color_matrix={} -pix_fmt yuv420p -c:v ffv1 a.mkv", tags));
    EXPECT_EQ(copy_movie(Source({folder / "a.mkv"}, {SideBySide}), folder / "b.mp4", {TopBottom}), 1) << tags;
    EXPECT_NEAR(color_at(bytes_of(load(folder / "b.mp4")), 32, 6)[0], 200, 4) << tags;
  }
}

TEST(Movies, SoundAndFrameRateAreKept)
{
  const TemporaryFolder folder;
  const char *tagged = "-pix_fmt yuv420p -x264-params frame-packing=3";
  make_by_ffmpeg(
      folder, 30,
      fmt::format("-f lavfi -i sine=d=1.001:r=48000 {0} -c:a aac aac.mp4 {0} -c:a pcm_s24le pcm.mov",
                  tagged));
  const auto samples = [&](std::string_view file) {
    return tool(folder, fmt::format("ffmpeg -v error -i {} -f s16le -", file));
  };
  copy_movie(Source({folder / "aac.mp4"}), folder / "a.mp4");
  EXPECT_EQ(probe(folder, "a.mp4", "stream=codec_name,r_frame_rate"), "h264;30000/1001;aac;0/0;");
  EXPECT_TRUE(samples("a.mp4") == samples("aac.mp4"));
  copy_movie(Source({folder / "pcm.mov"}), folder / "b.mkv");
  EXPECT_TRUE(samples("b.mkv") == samples("pcm.mov"));
  copy_movie(Source({folder / "pcm.mov"}), folder / "c.mp4", {}, {11, 12, 13, 14, 15, 16, 17, 18, 19, 20});
  EXPECT_EQ(probe(folder, "c.mp4", "stream=codec_name"), "h264;aac;");
  EXPECT_NEAR(double(samples("c.mp4").size()) / 2 / 48000, 10 / 29.97, 0.05);
}

TEST(Movies, BadOnesAreRefused)
{
  const TemporaryFolder folder;
  make_by_ffmpeg(folder, 40,
                 "-qp 0 -g 4 a.mp4 -qp 0 -g 4 -movflags faststart fast.mp4 -qp 0 -g 4 a.mkv -c:v prores "
                 "-movflags faststart a.mov -frames:v 9 short.mp4");
  EXPECT_TRUE(fails_with([&] { const Source pair({folder / "a.mp4", folder / "short.mp4"}); },
                         {"short.mp4", "length", "40", "9"}));
  for (const char *name : {"a.mp4", "fast.mp4", "a.mkv", "a.mov"}) {
    const std::string whole = read_file(folder / name);
    write_file(folder / name, whole.substr(0, whole.size() * 3 / 4));
    EXPECT_TRUE(fails_with([&] { const Source cut({folder / name}); }, {name, "cut off"}));
  }
  write_file(folder / "list.mp4", "ffconcat version 1.0\nfile short.mp4\n");
  EXPECT_TRUE(fails_with([&] { const Source list({folder / "list.mp4"}); }, {"list.mp4"}));
}

TEST(Movies, APhonesRotationIsHonoured)
{
  const TemporaryFolder folder;
  save(folder / "a.mp4", marked_pair(), {.display = {Left}});
  tool(folder, "ffmpeg -v error -display_rotation 90 -i a.mp4 -c copy turned.mp4");
  const Bytes ours = bytes_of(load(folder / "turned.mp4"));
  EXPECT_NEAR(color_at(ours, 6, 30)[0], color_at(read_by_ffmpeg(folder, "turned.mp4", {32, 64}), 6, 30)[0],
              4);
}

TEST(RealMovies, OpenInStereo)
{
  SKIP_WITHOUT_SHARED_FILES();
  const Source room({test::shared_file("data/plates/testRoom1_1080Stereo.mp4")});
  EXPECT_EQ(room.layout(), "top-bottom");
  EXPECT_EQ(room.clip().format, (Format{.size = {1080, 540}, .lens = {optics::CameraType::Equirectangular}}));
  EXPECT_EQ(room.clip().frames.size(), 360U);
  const Source water({test::shared_file("data/plates/water_180_mvhevc_5frames.mov")});
  const Frame first = water.frame(1);
  EXPECT_EQ(format_of(first).size, int2(1934, 2160));
  EXPECT_GT(largest_difference(bytes_of(first, Eye::Left), bytes_of(first, Eye::Right)), 20);
}

} // namespace
} // namespace horopter::image
