#include "shots.hh"

namespace horopter::test {

namespace {

using image::Eye;

struct Preview : InFolder {
  Preview()
  {
    write_shot("ball.hshot", rolling_ball);
    // A red card before a blue sky.
    write_shot("card.hshot", R"(
        "render": {"resolution": [100, 50], "samples": 16, "denoise": false, "adaptive_threshold": 0},
        "camera": {"location": [0, 0, 0], "rotation": [0, 0, 0], "lens": 36,
                   "stereo": {"interocular_distance": 0.128, "convergence_distance": 4}},
        "world": {"color": [0, 0, 1]}, "materials": {"Red": {"surface": "unlit", "base_color": [1, 0, 0]}},
        "objects": {"Card": {"type": "shape", "shape": "plane", "material": "Red", "location": [0.3, 0, -2],
                             "rotation": [0, 0, 27], "scale": [0.3, 0.3, 1]}})");
  }
};

TEST_F(Preview, AgreesWithARenderInParallaxAndFloatingWindow)
{
  const std::string window = " card.hshot --set camera.stereo.floating_window_mode=left --set "
                             "camera.stereo.floating_window_distance=2";
  horopter("preview" + window + " -o drawn.exr");
  horopter("render" + window + " -o traced.exr");
  const image::Image drawn = picture("drawn.exr");
  const image::Image traced = picture("traced.exr");
  for (const Eye eye : image::both_eyes) {
    EXPECT_LT((centroid(drawn.eye(eye).color, 0) - centroid(traced.eye(eye).color, 0)).length(), 0.25f);
    // The window is 3.2 pixels wide.
    EXPECT_NEAR(drawn.eye(eye).color.at(3, 10)[2], eye == Eye::Left ? 0.8f : 1.0f, 0.002f);
    EXPECT_NEAR(drawn.eye(eye).color.at(3, 10)[2], traced.eye(eye).color.at(3, 10)[2], 0.002f);
  }
}

TEST_F(Preview, EachFrameOfARunIsTheSameAsThatFrameAlone)
{
  horopter("preview ball.hshot --frames 1-4 -o run/%V.####.png");
  horopter("preview ball.hshot --frames 3 -o alone/%V.####.png");
  EXPECT_TRUE(same_pixels(picture("run/%V.####.png", 3), picture("alone/%V.####.png", 3)));
  EXPECT_FALSE(same_pixels(picture("run/%V.####.png", 3), picture("run/%V.####.png", 4)));
}

TEST_F(Preview, WritesAMovieOneEyeAndADome)
{
  horopter("preview ball.hshot --frames 1-4 -o ball.mp4");
  const image::Clip movie = image::Source({folder / "ball.mp4"}).clip();
  EXPECT_EQ(movie.eyes, image::Eyes::Both);
  EXPECT_EQ(movie.frames.size(), 4);

  horopter("preview card.hshot --set scene.stereo.eye=right -o only/%V.png");
  EXPECT_TRUE(std::filesystem::exists(folder / "only/right.png"));
  EXPECT_FALSE(std::filesystem::exists(folder / "only/left.png"));

  horopter("preview card.hshot --set camera.type=fisheye --size 320x180 -o dome.exr");
  const image::Pixels dome = picture("dome.exr").eye(Eye::Left).color;
  EXPECT_EQ(dome.at(160 - 88, 90)[2], 1.0f);
  EXPECT_EQ(dome.at(160 - 92, 90)[2], 0.0f);
  EXPECT_EQ(dome.at(160, 1)[2], 1.0f);
}

TEST_F(Preview, APictureTooLargeToDrawIsRefusedAndLeavesNoFile)
{
  const std::vector<std::string> before = folder.files();
  const Outcome outcome =
      attempt("preview card.hshot --size 16000x16 --set preview.render_scale=4 -o wide.png");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.err.contains("too large")) << outcome.err;
  EXPECT_EQ(folder.files(), before);
}

} // namespace

} // namespace horopter::test
