#include "shots.hh"

namespace horopter::test {

namespace {

using image::Eye;

struct Render : InFolder {
  Render()
  {
    write_shot("ball.hshot", rolling_ball);
    // A red card 2 m away, and a green one on a black wall 20 m away.
    write_shot("cards.hshot", R"(
        "render": {"resolution": [320, 90], "samples": 16, "denoise": false, "adaptive_threshold": 0},
        "camera": {"location": [0, 0, 0], "rotation": [0, 0, 0], "lens": 36}, "world": {"color": [0, 0, 0]},
        "materials": {"Red": {"surface": "unlit", "base_color": [1, 0, 0]}, "Green": {"surface": "unlit", "base_color": [0, 1, 0]},
                      "Blue": {"surface": "unlit", "base_color": [0, 0, 1]}},
        "objects": {"Near": {"type": "shape", "shape": "plane", "material": "Red", "location": [-0.4, 0, -2], "scale": [0.2, 0.2, 1]},
                    "Far": {"type": "shape", "shape": "plane", "material": "Green", "location": [4, 0, -19.99], "scale": [2, 2, 1]},
                    "Wall": {"type": "shape", "shape": "plane", "material": "Blue", "location": [0, 0, -20], "scale": [99, 99, 1]}})");
    write_file(folder / "speck.obj",
               "v 0 0 0\nv 0.001 0 0\nv 0 0.001 0\nv 0 0 0.001\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n");
  }
};

TEST_F(Render, TheDefaultRigFillsATelevisionsBudget)
{
  horopter("render cards.hshot -o out/%V/cards.####.exr");
  const image::Image pair = picture("out/%V/cards.####.exr");
  const auto parallax = [&](int channel) {
    return centroid(pair.eye(Eye::Right).color, channel) - centroid(pair.eye(Eye::Left).color, channel);
  };
  EXPECT_NEAR(parallax(0).x, -3.2f, 0.05f);
  EXPECT_NEAR(parallax(1).x, 6.4f, 0.05f);
  EXPECT_NEAR(parallax(0).y, 0.0f, 0.05f);
}

TEST_F(Render, VerticalFitConvergesAtItsDistanceInLandscapeAndPortrait)
{
  for (const std::string size : {"96x54", "54x96"}) {
    horopter("render cards.hshot --set camera.sensor_fit=vertical --set camera.lens=18 --set "
             "camera.stereo.interocular_distance=0.3 --set camera.stereo.convergence_distance=2 --set "
             "render.samples=64 -o a.exr --size " +
             size);
    const image::Image pair = picture("a.exr");
    EXPECT_LT((centroid(pair.eye(Eye::Right).color, 0) - centroid(pair.eye(Eye::Left).color, 0)).length(),
              0.05f);
  }
}

TEST_F(Render, AShotWhoseSceneHasMovedOpensButRendersOnlyOnceItIsRelinked)
{
  write_shot("a.hshot", R"("sources": {"set": {"path": "speck.obj"}}, "camera": {"lens": 30},
      "render": {"resolution": [16, 16], "samples": 2, "denoise": false},
      "materials": {"DefaultMaterial": {"base_color": [1, 0, 0]}})");
  horopter("render a.hshot -o before.exr");
  std::filesystem::rename(folder / "speck.obj", folder / "moved.obj");
  for (const char *line : {"render a.hshot -o b.exr", "preview a.hshot -o b.exr", "check a.hshot"}) {
    expect_refusal(1, line, "--set sources.set.path=");
  }
  EXPECT_TRUE(horopter("info a.hshot").err.contains("speck.obj is missing"));
  horopter("save a.hshot -o shots/a.hshot");
  horopter("save shots/a.hshot --set sources.set.path=moved.obj -o shots/a.hshot");
  horopter("render shots/a.hshot -o after.exr");
  EXPECT_TRUE(same_pixels(picture("before.exr"), picture("after.exr")));
}

TEST_F(Render, EveryVerbsHelpHasAnExampleOfIt)
{
  std::deque<std::string> verbs{""};
  int count = 0;
  for (; !verbs.empty(); verbs.pop_front(), count++) {
    const std::string verb = verbs.front();
    const std::string help = horopter(verb + "--help").out;
    EXPECT_TRUE(verb.empty() || help.contains("Example:\n  horopter " + verb)) << help;
    std::istringstream lines(help.substr(std::min(help.find("SUBCOMMANDS:\n"), help.size())));
    for (std::string line; std::getline(lines, line) && !line.empty();) {
      if (line.starts_with("  ") && line[2] != ' ') {
        verbs.push_back(verb + line.substr(2, line.find(' ', 2) - 1));
      }
    }
  }
  EXPECT_GT(count, 15);
}

TEST(Pitfalls, NameTestsThatExist)
{
  std::string sources;
  for (const auto &entry : std::filesystem::recursive_directory_iterator("tests")) {
    sources += entry.path().extension() == ".cc" ? read_file(entry) : "";
  }
  const std::string table = read_file("tests/pitfalls.md");
  for (const auto row : std::views::split(std::string_view(table).substr(table.find("---|\n") + 5), '\n')) {
    const std::string_view cells(row);
    for (const auto quoted : std::views::split(cells.substr(cells.rfind("| `") + 1), '`') |
                                 std::views::drop(1) | std::views::stride(2)) {
      std::string name(std::from_range, quoted);
      EXPECT_TRUE(sources.contains("(" + name.replace(name.find('.'), 1, ", "))) << name;
    }
  }
}

TEST_F(Render, WithOneStereoDistanceTheOtherIsTheUsualOne)
{
  EXPECT_EQ(info("cards.hshot --set camera.stereo.convergence_distance=5")["camera"]["stereo"]
                                                                          ["interocular_distance"]
                                                                              .number(),
            0.065);
  EXPECT_EQ(info("cards.hshot --set camera.stereo.interocular_distance=0.01")["camera"]["stereo"]
                                                                             ["convergence_distance"]
                                                                                 .number(),
            1.95);
}

TEST_F(Render, AHandWrittenShotCanKeyACameraThatItDoesNotName)
{
  write_shot("keyed.hshot",
             R"("sources": {"speck": {"path": "speck.obj"}}, "camera": {"lens": 99, "shift_x": 0.5},
      "animation": {"camera.lens": [{"frame": 1, "value": 20, "interpolation": "linear"}, {"frame": 5, "value": 60}]})");
  const rna::Json shot = info("keyed.hshot --frames 2");
  EXPECT_EQ(shot["frames"].at(0)["camera"]["lens"].number(), 30.0);
  EXPECT_EQ(shot["camera"]["shift_x"].number(), 0.5);
  EXPECT_LT(shot["camera"]["location"].at(1).number(), 0.0);
  EXPECT_EQ(shot["scene"]["frame_end"].integer(), 5);
  expect_refusal(1, "info keyed.hshot --clip Run", "'Run'");
}

TEST_F(Render, APanoramaConvergesOnlyWhenAsked)
{
  horopter("save cards.hshot -o saved.hshot");
  const auto mode = [&](const std::string &line) {
    return info(line + " --set camera.type=fisheye")["camera"]["stereo"]["convergence_mode"].text();
  };
  EXPECT_EQ(mode("cards.hshot"), "parallel");
  EXPECT_EQ(mode("saved.hshot"), "parallel");
  EXPECT_EQ(mode("saved.hshot --set camera.stereo.convergence_distance=3"), "offaxis");
  EXPECT_EQ(mode("cards.hshot --set camera.stereo.convergence_mode=offaxis"), "offaxis");
}

TEST_F(Render, AMillimetreSceneGetsACameraASkyAndARig)
{
  horopter("render speck.obj --size 96x96 --set render.samples=4 --set render.denoise=false --set "
           "render.transparent_background=true -o speck.exr");
  const image::Image pair = picture("speck.exr");
  const image::Pixels &left = pair.eye(Eye::Left).color;
  const float2 middle = centroid(left, 3);
  const float *color = left.at(int(middle.x), int(middle.y));
  EXPECT_EQ(color[3], 1.0f);
  EXPECT_GT(color[0], 0.1f);
  EXPECT_EQ(color[0], color[2]);
  for (int i = 0; i < 96; i++) {
    EXPECT_EQ(left.at(i, 0)[3] + left.at(i, 95)[3] + left.at(0, i)[3] + left.at(95, i)[3], 0.0f);
  }
  const float parallax = centroid(pair.eye(Eye::Right).color, 3).x - middle.x;
  EXPECT_TRUE(parallax > -0.01f * 96 && parallax < 0.02f * 96 && parallax != 0.0f) << parallax;
}

TEST_F(Render, ALampOrAColourLeavesOutTheDefaultSky)
{
  EXPECT_EQ(info("ball.hshot")["world"]["color"].dump(), "[0, 0, 0]");
  horopter("save speck.obj -o speck.hshot");
  horopter(
      "render speck.hshot --size 8x8 --set render.denoise=false --set world.color=0.5,0.25,1 -o sky.exr");
  EXPECT_EQ(picture("sky.exr").eye(Eye::Left).color.at(0, 0)[1], 0.25f);
}

TEST_F(Render, EachEyeGoesWhereItIsAskedFor)
{
  horopter("render ball.hshot -o pair.exr");
  horopter("render ball.hshot --set render.output=a/one.exr --set render.output_right=b/two.exr");
  EXPECT_TRUE(
      same_pixels(image::Source({folder / "a/one.exr", folder / "b/two.exr"}).image(1), picture("pair.exr")));
  horopter("save ball.hshot --set render.output_right=final/right.png -o final.hshot");
  horopter("render final.hshot -o trial.png");
  horopter("render ball.hshot -o a/one.exr --set render.output_right=b/two.exr");
  horopter("render ball.hshot --set scene.stereo.eye=right --frames 2-4:2 -o c/%v.##.png");
  horopter("render ball.hshot --set scene.stereo.enabled=false -o d/mono.jpg");
  horopter("render ball.hshot --to anaglyph -o e/#.tif");
  std::vector<std::string> files = folder.files();
  std::erase_if(files, [](const std::string &name) { return !name.contains('/'); });
  EXPECT_EQ(files,
            words("a/one.exr b/two.exr c/r.02.png c/r.04.png d/mono.jpg e/1.tif e/2.tif e/3.tif e/4.tif"));
}

TEST_F(Render, TheFloatingWindowMasksAFractionOfAPixel)
{
  // 320 px * 0.06 m * (1/2 - 1/3) is 3.2 px.
  horopter("render cards.hshot -o window.exr --set camera.stereo.interocular_distance=0.06 --set "
           "camera.stereo.convergence_distance=3 "
           "--set camera.stereo.floating_window_mode=left --set camera.stereo.floating_window_distance=2");
  const image::Image pair = picture("window.exr");
  float hidden = 0.0f;
  for (int x = 0; x < 8; x++) {
    hidden += 1.0f - pair.eye(Eye::Left).color.at(x, 5)[2];
  }
  EXPECT_NEAR(hidden, 3.2f, 0.01f);
  EXPECT_EQ(pair.eye(Eye::Right).color.at(0, 5)[2], 1.0f);
}

TEST_F(Render, ASavedShotGivesTheSamePixelsAtAnyThreadCount)
{
  horopter("render ball.hshot speck.obj --set camera.lens@1=30 --set camera.lens@4=40 --frames 3 --threads 1 "
           "-o direct.exr");
  horopter("save ball.hshot speck.obj --set camera.lens@1=30 --set camera.lens@4=40 -o shots/saved.hshot");
  horopter("render shots/saved.hshot --frames 3 --threads 3 -o saved.exr");
  EXPECT_TRUE(same_pixels(picture("direct.exr"), picture("saved.exr")));
}

TEST_F(Render, MistakesAreRefusedBeforeAnyRendering)
{
  const std::string endless = "render ball.hshot --size 2000x2000 --set render.samples=100000 ";
  expect_refusal(2, "rendr ball.hshot", "'render'");
  expect_refusal(2, "render", "inputs");
  expect_refusal(2, endless + "--sample 3", "--sample");
  expect_refusal(2, endless + "--frames 1", "-o");
  expect_refusal(2, endless + "-o a.png --set camera.lense=3", "camera.lens");
  expect_refusal(2, endless + "-o a.png --to anaglif", "'anaglyph'");
  expect_refusal(2, endless + "-o #.png --frames 5-1", "1-48");
  expect_refusal(2, endless + "-o a.png --frames 1-2", "a.png");
  expect_refusal(2, "save ball.hshot -o speck.obj", ".hshot");
  expect_refusal(1, endless + "gone.glb -o a.png", "gone.glb");
  expect_refusal(1, endless + "-o a.png --set world.image=gone.hdr", "gone.hdr");
  expect_refusal(1, endless + "-o speck.obj/a.png", "speck.obj");
}

TEST_F(Render, ResumingTrustsOnlyFramesOfTheSameSettingsAndInputs)
{
  const auto resume = [&](const std::string &more) {
    return horopter("render ball.hshot speck.obj --resume -o %V/#.png --frames " + more).err;
  };
  horopter("render ball.hshot speck.obj -o %V/#.png --frames 1-3");
  std::filesystem::remove(folder / "right/2.png");
  const auto made = std::filesystem::last_write_time(folder / "left/1.png");
  EXPECT_TRUE(resume("1-4").contains("2 of 4 frames"));
  EXPECT_TRUE(resume("1-4").contains("4 of 4 frames"));
  EXPECT_TRUE(std::filesystem::last_write_time(folder / "left/1.png") == made);
  EXPECT_TRUE(resume("1 --set render.seed=1").contains("0 of 1 frames"));
  EXPECT_TRUE(resume("2 --set objects.Ball.location@2=0,0,1").contains("0 of 1 frames"));
  write_file(folder / "speck.obj", read_file(folder / "speck.obj") + "\n");
  EXPECT_TRUE(resume("3").contains("0 of 1 frames"));
  horopter("render ball.hshot -o one.exr --frames 1");
  EXPECT_TRUE(horopter("render ball.hshot -o one.exr --frames 2 --resume").err.contains("0 of 1 frames"));
}

TEST_F(Render, ResumingTrustsNoFileInThePlaceOfAnotherEyeOrFrame)
{
  const std::string render = "render ball.hshot --resume -o %V/#.png --frames 1-3";
  horopter(render);
  const std::string right = read_file(folder / "right/1.png");
  write_file(folder / "right/1.png", read_file(folder / "left/1.png"));
  write_file(folder / "left/3.png", read_file(folder / "left/2.png"));
  EXPECT_TRUE(horopter(render).err.contains("1 of 3 frames"));
  EXPECT_TRUE(read_file(folder / "right/1.png") == right);
}

TEST_F(Render, APreviewLeavesTheShotsFinishedFramesAlone)
{
  horopter("save ball.hshot -o own.hshot --set render.output=final/%V.#.png");
  horopter("render own.hshot --frames 1");
  const std::string finished = read_file(folder / "final/left.1.png");
  expect_refusal(2, "preview own.hshot --frames 1", "give -o");
  EXPECT_TRUE(read_file(folder / "final/left.1.png") == finished);
}

TEST_F(Render, TheFrameRateReachesAMovieThroughStills)
{
  for (const auto &[type, rate, fraction] : {std::tuple("exr", "23.976", "24000/1001"),
                                             {"png", "60", "60/1"},
                                             {"jpg", "29.97", "30000/1001"},
                                             {"tif", "25", "25/1"}}) {
    horopter(fmt::format("render ball.hshot --frames 1-3 --set scene.fps={} -o %V.#.{}", rate, type));
    EXPECT_FALSE(horopter(fmt::format("convert %V.#.{} -o a.mp4", type)).err.contains("no frame rate"));
    EXPECT_EQ(run(words("ffprobe -v error -show_entries stream=r_frame_rate -of default=nw=1:nk=1 a.mp4"),
                  folder.path())
                  .out,
              fmt::format("{}\n", fraction));
  }
  horopter("convert %V.#.png -o %V.#.bmp");
  EXPECT_TRUE(horopter("convert %V.#.bmp -o a.mp4").err.contains("no frame rate"));
}

TEST_F(Render, TheDemoShotsRender)
{
  for (const char *shot : {"release/demo/demo.hshot", "release/demo/light_shafts.hshot"}) {
    const Outcome outcome = horopter(
        "render --frames 1 --size 48x27 --set render.samples=2 --set render.denoise=false -o demo.exr",
        {std::filesystem::absolute(shot)});
    EXPECT_FALSE(outcome.err.contains("warning")) << outcome.err;
    EXPECT_NEAR(centroid(picture("demo.exr").eye(Eye::Left).color, 1).x, 24.0f, 12.0f);
  }
}

TEST_F(Render, ThePropertyReferenceIsCurrent)
{
  EXPECT_TRUE(horopter("info --properties").out == read_file("doc/properties.md"))
      << "run: build/bin/horopter info --properties > doc/properties.md";
}

TEST_F(Render, ABlackRenderIsWarnedOfOnceWithItsCause)
{
  const std::string render =
      "render ball.hshot --frames 1-3 -o %V.#.png --set camera.rotation=90,0,0 --set camera.location=0,-6,0";
  EXPECT_FALSE(horopter(render).err.contains("black"));
  for (const auto &[change, cause] : {std::pair("objects.Lamp.light.strength=0", "no lamp and no sky"),
                                      {"objects.Lamp.location=0,9000,0", "too little light"},
                                      {"camera.rotation=90,0,180", "sees no surface"},
                                      {"camera.location=0,2,0", "inside 'Cube'"},
                                      {"output.color.exposure=-20", "exposure is -20"}}) {
    const std::string said = horopter(render + " --set " + change).err;
    EXPECT_TRUE(said.contains("warning: frame 1 renders black") && said.contains(cause)) << said;
    EXPECT_FALSE(said.contains("frame 2 renders black")) << said;
  }
  const std::string graph =
      R"(, "compositor": {"nodes": {"Render": {"type": "render_layers"}, "Out": {"type": "composite", "inputs": {"image": "Render"}}}})";
  write_shot("graph.hshot", rolling_ball + graph);
  EXPECT_TRUE(
      horopter("render graph.hshot --set objects.Lamp.light.strength=0 -o a.png").err.contains("no lamp"));
}

} // namespace

} // namespace horopter::test
