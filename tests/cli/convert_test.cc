#include "image/color.hh"
#include "shots.hh"

namespace horopter::test {
namespace {

struct Convert : InFolder {
  /// A plain picture whose left half has one colour and whose right half another.
  void write_halves(const Path &name, std::string_view left, std::string_view right,
                    int2 size = {16, 8}) const
  {
    std::string bytes = fmt::format("P6 {} {} 255\n", size.x, size.y);
    for (int pixel = 0; pixel < size.x * size.y; pixel++) {
      bytes += pixel % size.x < size.x / 2 ? left : right;
    }
    write_file(folder / name, bytes);
  }

  std::array<int, 3> color(const Path &name, int2 at, size_t view = 0) const
  {
    const image::Bytes bytes = image::to_display(picture(name)).views()[view];
    const uint8_t *pixel = bytes.at(at.x, at.y);
    return {pixel[0], pixel[1], pixel[2]};
  }

  static constexpr std::string_view orange = "\xc8\x64\x32";
  static constexpr std::string_view sky = "\x28\xa0\xdc";
};

TEST_F(Convert, TakesALayoutToAnAnaglyph)
{
  write_halves("both.ppm", orange, sky);
  horopter("convert both.ppm --from side-by-side --to anaglyph --anaglyph color -o a.png");
  EXPECT_EQ(color("a.png", {1, 1}), (std::array{200, 160, 220}));
  horopter("convert both.ppm --from side-by-side --to anaglyph --anaglyph color --glasses green-magenta "
           "--swap -o a.png");
  EXPECT_EQ(color("a.png", {1, 1}), (std::array{200, 160, 50}));
  horopter("convert both.ppm --from side-by-side --set scene.stereo.eye=right -o a.png");
  EXPECT_EQ(color("a.png", {1, 1}), (std::array{40, 160, 220}));
}

TEST_F(Convert, ASequenceBecomesAMovieAndBack)
{
  for (const char *name : {"f.0007.ppm", "f.0008.ppm", "f.0009.ppm"}) {
    write_halves(name, orange, sky, {64, 32});
  }
  horopter("convert f.####.ppm --from cross-eyed --fps 23.976 --to top-bottom-half -o a.mkv");
  const rna::Json movie = info("a.mkv");
  EXPECT_EQ(movie["layout"].text(), "top-bottom-half");
  EXPECT_EQ(movie["frames"].integer(), 3);
  EXPECT_NEAR(movie["fps"].number(), 23.976, 0.001);
  horopter("convert a.mkv --frames 2-3 -o %V/p.##.png");
  EXPECT_NEAR(color("right/p.03.png", {9, 9})[0], 200, 4);
  EXPECT_TRUE(horopter("info %V/p.##.png").out.contains("2 to 3"));
}

TEST_F(Convert, ACircleInHalfSideBySideComesBackRound)
{
  std::string bytes = "P6 128 32 255\n";
  for (int pixel = 0; pixel < 128 * 32; pixel++) {
    const int2 place(pixel % 64, pixel / 128);
    bytes.append(3, (float2(place) - float2(31.5f, 15.5f)).length() < 12.0f ? '\xff' : '\0');
  }
  write_file(folder / "circles.ppm", bytes);
  for (const std::string half : {"a.jps", "a.mp4", "a.mkv", "a.png"}) {
    horopter("convert circles.ppm --from side-by-side --to side-by-side-half -o " + half);
    horopter("convert -o back.exr " + half + (half == "a.png" ? " --from side-by-side-half" : ""));
    const image::Image pair = picture("back.exr");
    for (const image::View &eye : pair.views()) {
      int2 lit(0);
      for (int i = 0; i < pair.size().x; i++) {
        lit += int2(*eye.color.at(i, 16) > 0.5f, i < 32 && *eye.color.at(pair.size().x / 2, i) > 0.5f);
      }
      EXPECT_NEAR(float(lit.x) * pair.format.pixel_aspect, 24.0f, 1.0f) << half;
      EXPECT_EQ(lit.y, 24) << half;
    }
  }
}

TEST_F(Convert, RefusesWithTheCauseAndWritesNothing)
{
  write_halves("a_L.ppm", orange, sky);
  write_halves("a_R.ppm", sky, orange);
  write_halves("f.1.ppm", sky, orange);
  write_halves("f.3.ppm", sky, orange);
  const std::vector<std::string> before = folder.files();
  for (const auto &[line, status, words] :
       {std::tuple("f.1.ppm --to anaglyph -o o.png", 1, "--from"),
        std::tuple("f.1.ppm -o %V.png", 1, "f.1.ppm"), std::tuple("a_L.ppm -o o.mpo", 1, "a_R.ppm"),
        std::tuple("a_L.ppm a_L.ppm -o o.mpo", 1, "both eyes"),
        std::tuple("a_L.ppm a_R.ppm -o a.ppm", 1, "input"), std::tuple("f.#.ppm -o o.mp4", 1, "f.2.ppm"),
        std::tuple("f.1.ppm --to-projection fisheye -o o.png", 1, "--from-projection"),
        std::tuple("f.1.ppm --to anaglyf -o o.png", 2, "anaglyph"),
        std::tuple("f.1.ppm --from anaglyph -o o.png", 2, "both eyes")}) {
    const Outcome outcome = attempt(std::string("convert ") + line);
    EXPECT_EQ(outcome.status, status) << line;
    EXPECT_TRUE(outcome.err.contains(words)) << outcome.err;
  }
  EXPECT_EQ(folder.files(), before);
}

TEST_F(Convert, ADomesSettingsDescribeTheSideThatIsAFisheye)
{
  write_halves("master.ppm", orange, sky, int2(64));
  horopter("convert master.ppm --from-projection fisheye --to-projection equirectangular --set "
           "camera.dome.angle=240 --size 72x36 -o pano.png");
  EXPECT_EQ(color("pano.png", {36 + 22, 18}), (std::array{40, 160, 220}));
  EXPECT_EQ(color("pano.png", {36 + 25, 18}), (std::array{0, 0, 0}));
  // Its tag now says what it is.
  horopter("convert pano.png --to-projection fisheye -o dome.png");
  EXPECT_EQ(picture("dome.png").size(), int2(36));
  EXPECT_EQ(color("dome.png", {4, 18}), (std::array{200, 100, 50}));
}

TEST_F(Convert, AMirrorMeshWarpsPicturesAndRenders)
{
  horopter("dome mirror --set resolution=800,600 -o mirror.data");
  write_halves("master.ppm", orange, sky, int2(48));
  horopter("convert master.ppm --warp mirror.data -o a.png");
  EXPECT_EQ(picture("a.png").size(), int2(64, 48));
  // The projector faces the audience, so its left is their right.
  EXPECT_GT(color("a.png", {20, 36})[2], color("a.png", {20, 36})[0]);
  expect_refusal(1, "convert a.png --warp mirror.data -o twice.png", "a.png: is warped");
  EXPECT_TRUE(horopter("dome grid --warp mirror.data --size 64x36 -o grid.png").err.contains("aspect ratio"));

  write_shot("ball.hshot", rolling_ball);
  horopter("render ball.hshot --preset dome-1k --size 24x24 --frames 1 --warp mirror.data -o r.exr");
  EXPECT_EQ(picture("r.exr").size(), int2(32, 24));
  EXPECT_TRUE(picture("r.exr").is_stereo());
}

} // namespace
} // namespace horopter::test
