#include "shots.hh"

namespace horopter::test {

namespace {

struct Blender : InFolder {
  void SetUp() override
  {
    if (run({"sh", "-c", "command -v blender"}).status != 0) {
      GTEST_SKIP() << "needs Blender";
    }
  }

  void blender(const std::string &task, const char *script = "tests/cli/blender_scenes.py") const
  {
    std::filesystem::create_directory(folder / "scripts");
    const Outcome outcome = run(words("env BLENDER_USER_SCRIPTS=scripts blender --background "
                                      "--factory-startup -noaudio --python-exit-code 1 --python",
                                      {std::filesystem::absolute(script), "--", task, horopter_program()}),
                                folder.path());
    if (outcome.status != 0) {
      throw Error("Blender failed: {}{}", outcome.out, outcome.err);
    }
  }

  void expect_markers_agree(const std::string &input, const std::string &cycles) const
  {
    horopter("render --frames 4 --set render.denoise=false --set render.adaptive_threshold=0 -o ours.exr",
             {input});
    const image::Image ours = picture("ours.exr");
    const image::Image theirs =
        image::Source({folder / (cycles + "_L.exr"), folder / (cycles + "_R.exr")}).image(1);
    for (const image::Eye eye : image::both_eyes) {
      for (int channel = 0; channel < 3; channel++) {
        EXPECT_LT(
            (centroid(ours.eye(eye).color, channel) - centroid(theirs.eye(eye).color, channel)).length(),
            0.1f)
            << input << ", " << name(eye) << " eye, marker " << channel;
      }
    }
  }
};

TEST_F(Blender, ARigGoesThereAndBackWithinATenthOfAPixel)
{
  blender("markers");
  horopter("save -o plain.hshot", {"scene é.blend"});
  EXPECT_FALSE(std::filesystem::exists(folder / "trap")) << "the file's script ran";
  const rna::Json shot = rna::Json::parse(read_file(folder / "plain.hshot"));
  EXPECT_EQ(shot["scene"]["frame_start"].integer(), 2);
  EXPECT_EQ(shot["scene"]["frame_end"].integer(), 9);
  EXPECT_EQ(shot["scene"]["fps"].integer(), 30);
  expect_markers_agree("plain.hshot", "cycles");

  horopter("save plain.hshot -o rig.hshot --set camera.stereo.convergence_distance=8 --set "
           "camera.stereo.pivot=center "
           "--set camera.stereo.interocular_distance=0.3 --set camera.stereo.interocular_distance@2=0.4 "
           "--set camera.stereo.interocular_distance@9=0.1");
  blender("round_trip");
  expect_markers_agree("rig.hshot", "returned");
  expect_markers_agree("sent.glb", "returned");
}

TEST_F(Blender, LightsSkyAndFogAreAsBrightAsInCycles)
{
  blender("lights");
  horopter("render lights.blend --set scene.stereo.enabled=false --set render.denoise=false --set "
           "render.samples=16 -o ours.exr");
  const auto totals = [&](const char *name) {
    const image::Image image = picture(name);
    float3 sum(0.0f);
    for (const auto pixel : std::views::chunk(image.views()[0].color.samples(), 4)) {
      sum += float3(pixel[0], pixel[1], pixel[2]);
    }
    return sum;
  };
  const float3 ratio = totals("ours.exr") / totals("cycles.exr");
  EXPECT_TRUE(ratio.equalWithAbsError(float3(1.0f), 0.03f)) << ratio;
}

TEST_F(Blender, ScenesAsArtistsBuildThemLookAsInCycles)
{
  blender("", "tests/cli/blender_habits.py");
  horopter("save habits.blend -o habits.hshot");
  const Outcome rendered =
      attempt("render habits.hshot --frames 3 --set scene.stereo.enabled=false --set render.denoise=false "
              "--set render.samples=16 -o ours.exr");
  EXPECT_FALSE(rendered.err.contains("warning")) << rendered.err;
  const image::Image ours = picture("ours.exr");
  const image::Image theirs = picture("cycles.exr");
  constexpr int side = 32;
  const auto mean = [](const image::Image &image, int cell) {
    float3 sum(0.0f);
    for (int index = 0; index < side * side; index++) {
      const float *pixel =
          image.views()[0].color.at(cell % 6 * side + index % side, cell / 6 * side + index / side);
      sum += float3(pixel[0], pixel[1], pixel[2]);
    }
    return sum / float(side * side);
  };
  for (int cell = 0; cell < 24; cell++) {
    EXPECT_TRUE(mean(ours, cell).equalWithAbsError(mean(theirs, cell), 0.015f))
        << "cell " << cell << ": " << mean(ours, cell) << " against " << mean(theirs, cell);
  }

  const Outcome lacking = attempt("info lacking.blend");
  for (const char *named : {"gone.png is missing", "holdout", "Ray Visibility", "Ripple", "drivers"}) {
    EXPECT_TRUE(lacking.err.contains(named)) << named << " in " << lacking.err;
  }
}

TEST_F(Blender, FbxBringsBlendShapesAndAreaLights)
{
  blender("fbx");
  const auto seen = [&](const std::string &file, int frame) {
    horopter(
        fmt::format("render {} --frames {} --size 8x8 --set render.passes=true --set render.denoise=false "
                    "--set output.bit_depth=32 -o seen.exr",
                    file, frame));
    return picture("seen.exr").eye(image::Eye::Left);
  };
  const auto depth = [&](const std::string &file, int frame) {
    return *seen(file, frame).find("depth")->at(4, 4);
  };
  EXPECT_NEAR(depth("lift.fbx", 1), 8.0f, 0.01f);
  EXPECT_NEAR(depth("lift.fbx", 13), 7.5f, 0.01f);
  EXPECT_NEAR(depth("lift.fbx", 25), 7.0f, 0.01f);

  const Outcome info = attempt("info half.fbx --json");
  EXPECT_TRUE(info.out.contains(R"("type": "area")") && info.err.contains("no size")) << info.err;
  EXPECT_TRUE(info.err.contains("blend shapes")) << info.err;
  // What Cycles makes of 10 W, from 5 m, on an albedo of 0.8.
  EXPECT_NEAR(*seen("half.fbx", 1).color.at(4, 4), 0.8f * 10.0f / (4.0f * pi * 25.0f), 0.005f);
}

TEST_F(Blender, TiledBumpedAndOverriddenMaterialsLookAsInCycles)
{
  blender("materials");
  const auto difference = [&](const std::string &file, const std::string &cycles) {
    horopter("render " + file +
             " --size 32x32 --set scene.stereo.enabled=false --set render.denoise=false --set "
             "render.samples=256 --set render.adaptive_threshold=0 --set world.color=1,1,1 --set "
             "camera.location=0,0,4 --set camera.rotation=0,0,0 "
             "--set camera.lens=100 -o ours.exr");
    const image::Pixels ours = picture("ours.exr").views()[0].color;
    const image::Pixels theirs = picture(cycles).views()[0].color;
    float sum = 0.0f;
    for (const auto [a, b] : std::views::zip(ours.samples(), theirs.samples())) {
      sum += std::abs(a - b);
    }
    return sum / float(ours.sample_count());
  };
  for (const char *file : {"tiled.blend", "tiled.fbx", "tiled.obj"}) {
    EXPECT_LT(difference(file, "tiled.exr"), 0.025f) << file;
  }
  EXPECT_LT(difference("overridden.blend", "overridden.exr"), 0.025f);

  EXPECT_TRUE(
      horopter("render bumped.blend --set render.passes=true -o bumped.exr").err.contains("Bump node"));
  EXPECT_NEAR(picture("bumped.exr").views()[0].find("normal")->at(16, 16)[2], 1.0f, 0.01f);
}

TEST_F(Blender, OpeningAFileRunsNoneOfItsScripts)
{
  blender("scripted");
  horopter("info scripted.blend");
  EXPECT_FALSE(std::filesystem::exists(folder / "script_ran") ||
               std::filesystem::exists(folder / "driver_ran"));
  // The traps are real: Blender springs them when it is told to trust the file.
  run(words("blender --background --factory-startup -noaudio --enable-autoexec", {folder / "scripted.blend"}),
      folder.path());
  EXPECT_TRUE(std::filesystem::exists(folder / "script_ran") &&
              std::filesystem::exists(folder / "driver_ran"));

  std::filesystem::resize_file(folder / "scripted.blend",
                               std::filesystem::file_size(folder / "scripted.blend") / 2);
  expect_refusal(1, "info scripted.blend", "scripted.blend: Blender could not read it");
}

TEST_F(Blender, AFileThatItCannotReadIsNamed)
{
  write_file(folder / "junk.blend", "junk");
  const Outcome junk = attempt("info junk.blend");
  EXPECT_EQ(junk.status, 1);
  EXPECT_TRUE(junk.err.contains("junk.blend") && junk.err.contains("Blender could not read it")) << junk.err;
  const Outcome without =
      run({"env", "HOROPTER_BLENDER=./none", horopter_program(), "info", "junk.blend"}, folder.path());
  EXPECT_TRUE(without.err.contains("Blender 3.4 or later")) << without.err;
}

} // namespace

} // namespace horopter::test
