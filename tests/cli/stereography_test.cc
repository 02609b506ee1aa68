#include "image/delivery.hh"
#include "image/transform.hh"
#include "shots.hh"

namespace horopter::test {

namespace {

using image::Eye;
using image::Pixels;
using Kinds = std::set<std::string>;

struct Stereography : InFolder {
  /// A red card at 2 m and a green one at 20 m, with all lengths times `scale`.
  void write_cards(float scale = 1.0f) const
  {
    write_shot("cards.hshot", fmt::format(R"(
        "render": {{"resolution": [320, 180], "samples": 8, "denoise": false}}, "world": {{"color": [0, 0, 0]}},
        "camera": {{"lens": 36, "sensor_width": 36, "location": [0, 0, 0], "rotation": [90, 0, 0], "clip_start": {1}, "clip_end": {2}}},
        "materials": {{"Red": {{"surface": "unlit", "base_color": [1, 0, 0]}}, "Green": {{"surface": "unlit", "base_color": [0, 1, 0]}}}},
        "objects": {{"All": {{"type": "empty", "scale": [{0}, {0}, {0}]}},
          "Near": {{"type": "shape", "shape": "plane", "material": "Red", "parent": "All", "location": [-0.3, 2, 0], "rotation": [90, 0, 0], "scale": [0.3, 0.3, 1]}},
          "Far": {{"type": "shape", "shape": "plane", "material": "Green", "parent": "All", "location": [3, 20, 0], "rotation": [90, 0, 0], "scale": [3, 3, 1]}}}})",
                                          scale, 0.1f * scale, 100.0f * scale));
  }

  rna::Json check(const std::string &line) const
  {
    const Outcome outcome = attempt("check --json " + line);
    const rna::Json report = rna::Json::parse(outcome.out);
    EXPECT_EQ(outcome.status, report["faults"].array().empty() ? 0 : 1) << line;
    return report;
  }

  Kinds kinds(const std::string &line) const
  {
    Kinds found;
    for (const rna::Json &fault : check(line)["faults"].array()) {
      found.insert(fault["kind"].text());
    }
    return found;
  }

  /// The (near, far) parallax of the first frame.
  float2 range(const std::string &line) const
  {
    const rna::Json frame = check(line)["frames"].at(0);
    return {float(frame["near_px"].number()), float(frame["far_px"].number())};
  }

  rna::Json rig_of(const Path &shot) const
  {
    return rna::Json::parse(read_file(folder / shot))["objects"]["Camera"]["camera"]["stereo"];
  }

  void write_pair(const Path &name, const Pixels &left, const Pixels &right) const
  {
    const image::Image pair({left.size()}, image::PerEye<image::View>{{left}, {right}});
    image::Delivery delivery({folder / name}, {}, {.format = pair.format, .eyes = pair.eyes()});
    delivery.write(1, pair);
    delivery.finish();
  }
};

TEST_F(Stereography, TheSolvedRigIsTheOneOnPaperAtAnyScale)
{
  for (const float scale : {0.001f, 1000.0f, 1.0f}) {
    write_cards(scale);
    horopter("solve cards.hshot --set camera.stereo.interocular_distance=1 -o solved.hshot");
    EXPECT_NEAR(rig_of("solved.hshot")["interocular_distance"].number() / scale, 0.06667, 1e-5);
    EXPECT_NEAR(rig_of("solved.hshot")["convergence_distance"].number() / scale, 2.857, 1e-3);
  }
  horopter("render solved.hshot -o solved.exr");
  const image::Image pair = picture("solved.exr");
  const auto parallax = [&](int channel) {
    return centroid(pair.eye(Eye::Right).color, channel).x - centroid(pair.eye(Eye::Left).color, channel).x;
  };
  EXPECT_NEAR(parallax(0), -3.2f, 0.05f);
  EXPECT_NEAR(parallax(1), 6.4f, 0.05f);
  EXPECT_EQ(kinds("solved.hshot"), Kinds());
  EXPECT_EQ(kinds("solved.exr"), Kinds());
  EXPECT_EQ(kinds("solved.hshot --screen cinema"), (Kinds{"budget", "divergence"}));
}

TEST_F(Stereography, HoldsAnObjectAndKeepsToEachScreen)
{
  write_cards();
  horopter("solve cards.hshot --hold Near --screen cinema -o held.hshot");
  EXPECT_LT((range("held.hshot") - float2(0.0f, 0.006f * 320)).length(), 0.01f);
  horopter("solve cards.hshot --screen console -o console.hshot");
  const rna::Json rig = rig_of("console.hshot");
  EXPECT_NEAR(rig["interocular_distance"].number() / rig["convergence_distance"].number(), 1.0 / 30.0, 1e-5);
  horopter("solve cards.hshot --set camera.stereo.convergence_mode=toe -o toe.hshot");
  EXPECT_EQ(kinds("toe.hshot"), Kinds());
  const Outcome typo = attempt("solve cards.hshot --hold Naer -o no.hshot");
  EXPECT_TRUE(typo.status == 2 && typo.err.contains("Near")) << typo.err;
}

TEST_F(Stereography, AGroupsOwnRigIsNarrowedIntoTheBudget)
{
  write_cards();
  horopter(
      "solve cards.hshot --set rigs.Wide.interocular_distance=0.3 --set rigs.Wide.convergence_distance=4 "
      "--set objects.Far.rig=Wide -o two.hshot");
  EXPECT_EQ(kinds("two.hshot"), Kinds());
  // The far card is at 0.3 * (1/4 - 1/20) = 6%, and may be at 2%.
  const rna::Json rig = info("two.hshot")["rigs"]["Wide"];
  EXPECT_NEAR(rig["interocular_distance"].number(), 0.1, 0.002);
  EXPECT_EQ(rig["convergence_distance"].number(), 4.0);
}

TEST_F(Stereography, AMirrorLeavesRoomForAnythingThatItShows)
{
  write_cards();
  horopter("solve cards.hshot --set materials.Red.surface=principled --set materials.Red.metallic=1 --set "
           "materials.Red.roughness=0 -o mirror.hshot");
  const rna::Json rig = rig_of("mirror.hshot");
  EXPECT_NEAR(rig["interocular_distance"].number() / rig["convergence_distance"].number(), 0.02, 1e-5);
}

TEST_F(Stereography, ParallaxIsAPropertyThatSetsTheRig)
{
  write_cards();
  EXPECT_LT((range("cards.hshot --set camera.parallax.near=-0.5 --set camera.parallax.far_px=10") -
             float2(-1.6f, 10.0f))
                .length(),
            0.01f);
  EXPECT_LT((range("cards.hshot --set camera.stereo.interocular_distance=0.01 --set camera.parallax.near=3 "
                   "--set camera.parallax.infinity=4") -
             float2(9.6f, 12.48f))
                .length(),
            0.01f);
  EXPECT_EQ(attempt("check cards.hshot --set camera.parallax.infinity=-2").status, 2);
}

TEST_F(Stereography, AnAnimationIsSmoothInBudgetAndClearOfTheWindow)
{
  write_cards();
  horopter("save cards.hshot --set render.resolution=160,90 --set objects.Far.location=3,20,4.5 --set "
           "camera.stereo.interocular_distance=0.1 "
           "--set objects.Near.location@1=-0.3,4,0 "
           "--set objects.Near.location@20=-0.5,1,0 --set objects.Near.location@48=2.5,3,0 -o moving.hshot");
  EXPECT_EQ(kinds("moving.hshot"), (Kinds{"budget", "window"}));
  horopter("solve moving.hshot -o solved.hshot");
  const rna::Json report = check("solved.hshot");
  EXPECT_TRUE(report["faults"].array().empty()) << report["faults"].dump();
  ASSERT_EQ(report["frames"].array().size(), 48U);
  double nearest = 0.0;
  for (const auto [frame, next] : std::views::pairwise(report["frames"].array())) {
    nearest = std::min(nearest, frame["near_percent"].number());
    EXPECT_NEAR(frame["far_percent"].number(), next["far_percent"].number(), 0.2) << frame.dump();
  }
  EXPECT_NEAR(nearest, -0.95, 0.05);
}

TEST_F(Stereography, APanoramaIsSolvedAndCheckedInDegrees)
{
  write_cards();
  horopter("solve cards.hshot --set camera.type=equirectangular -o round.hshot");
  const rna::Json frame = check("round.hshot")["frames"].at(0);
  EXPECT_NEAR(frame["near_degrees"].number(), -2.0, 0.01);
  EXPECT_LT(frame["far_degrees"].number(), 0.0);
  EXPECT_EQ(kinds("round.hshot --set camera.stereo.interocular_distance=0.2"), Kinds{"budget"});
}

TEST_F(Stereography, ASmallObjectIsFoundInADomeOfAnyTilt)
{
  // A ball 2.3 degrees across at 2 m, and a ring of large ones at 12 m, in a room that is 100 m wide.
  std::string ring;
  for (int index = 0; index < 36; index++) {
    const float3 place = 12.0f * normalize(float3(std::sin(index * 0.1745f), std::cos(index * 0.1745f),
                                                  0.1f + 0.22f * (index % 4)));
    ring += fmt::format(
        R"(, "Ball{}": {{"type": "shape", "shape": "sphere", "material": "Green", "location": [{}, {}, {}], "scale": [{}, 1, 1]}})",
        index, place.x, place.y, place.z, 0.8f + 0.2f * (index % 5));
  }
  write_shot("dome.hshot", R"(
      "render": {"resolution": [720, 720]}, "world": {"color": [0, 0, 0]},
      "camera": {"type": "fisheye", "location": [0, 0, 0], "rotation": [90, 0, 0],
                 "stereo": {"convergence_mode": "parallel", "interocular_distance": 0.1}},
      "materials": {"Red": {"surface": "unlit", "base_color": [1, 0.5, 0.5]}, "Green": {"surface": "unlit", "base_color": [0, 1, 0]},
                    "Blue": {"surface": "unlit", "base_color": [0, 0, 0.2]}},
      "objects": {"Room": {"type": "shape", "shape": "sphere", "material": "Blue", "scale": [100, 100, 100]},
                  "Near": {"type": "shape", "shape": "sphere", "material": "Red", "location": [0.1, 1.414, 1.414], "scale": [0.08, 0.08, 0.08]})" +
                               ring + "}");
  const double expected = -degrees(0.1f / 2.0f);
  for (const std::string tilt : {"0", "55", "90"}) {
    const std::string shot = "dome.hshot --set camera.dome.tilt=" + tilt;
    horopter("preview -o master.exr " + shot);
    for (const std::string &input : {shot, std::string("master.exr")}) {
      const rna::Json report = check(input);
      EXPECT_NEAR(report["frames"].at(0)["near_degrees"].number(), expected, 0.2) << input << " at " << tilt;
      EXPECT_EQ(report["faults"].array().size(), 1U) << report["faults"].dump();
    }
  }
}

TEST_F(Stereography, ADomesStillsSayWhatTheyAre)
{
  write_cards();
  horopter("save cards.hshot --set camera.type=fisheye --set camera.dome.angle=210.5 --set "
           "render.resolution=32,32 -o dome.hshot");
  for (const std::string extension : {".png", ".jpg", ".tif", ".exr"}) {
    horopter("render dome.hshot -o %V" + extension);
    const image::Lens lens = picture("%V" + extension).format.lens;
    EXPECT_EQ(lens.type, optics::CameraType::Fisheye) << extension;
    EXPECT_EQ(lens.dome.angle, 210.5f) << extension;
  }
  EXPECT_TRUE(attempt("check --json %V.png").out.contains("near_degrees"));
}

TEST_F(Stereography, ARigThatWouldLookWrongIsNotSolvedInSilence)
{
  write_cards();
  EXPECT_FALSE(horopter("solve cards.hshot -o a.hshot").err.contains("stretched"));
  const std::string said = horopter("solve cards.hshot --set objects.Far.location=0.4,2.3,0 --set "
                                    "objects.Far.scale=0.3,0.3,1 -o a.hshot")
                               .err;
  ASSERT_TRUE(said.contains("stretched")) << said;
  const std::string advice = said.substr(said.find("camera.stereo."));
  const rna::Json frame = check("a.hshot --set " + words(advice).front())["frames"].at(0);
  EXPECT_NEAR(frame["roundness"].number(), 1.0, 0.01);

  expect_refusal(1, "solve cards.hshot --hold Far --set scene.screen.in_front=0 -o b.hshot",
                 "the budget is zero");
  expect_refusal(
      1, "render cards.hshot --set camera.type=equirectangular --set camera.dome.latitude=90,-90 -o b.png",
      "from less to more");
}

TEST_F(Stereography, AShotsOwnFaultsAreFound)
{
  write_cards();
  EXPECT_EQ(kinds("cards.hshot --set camera.stereo.interocular_distance=0"), Kinds{"flat"});
  EXPECT_EQ(kinds("cards.hshot --set scene.stereo.enabled=false"), Kinds{"missing"});
  EXPECT_TRUE(kinds("cards.hshot --set camera.stereo.convergence_mode=toe --set "
                    "camera.stereo.interocular_distance=1 --set objects.Far.location=8,20,4")
                  .contains("vertical"));
  EXPECT_EQ(kinds("cards.hshot --set rigs.Wide.interocular_distance=0.3 --set objects.Far.rig=Wide"),
            (Kinds{"budget", "divergence"}));
}

TEST_F(Stereography, EachFaultPlantedInARealPlateIsFound)
{
  SKIP_WITHOUT_SHARED_FILES();
  const image::Image plate =
      image::Source({shared_file("data/plates/motorcycle/motorcycle_%V.png")}).image(1);
  const auto cut = [&](Eye eye, float x, float y = 0.0f) {
    return transform(plate.eye(eye).color, image::translation({x, y}), {660, 480}, image::Filter::Bicubic,
                     image::Edge::Extend);
  };
  // Cut 62 px apart, it lies from 2 to 55 px behind a small screen.
  const std::string screen =
      " --set scene.screen.width=0.5 --set scene.screen.in_front=-5 --set scene.screen.behind=9";
  const Pixels left = cut(Eye::Left, 62.0f);
  const Pixels right = cut(Eye::Right, 0.0f);
  Pixels tinted = right.clone();
  for (size_t red = 0; red < tinted.sample_count(); red += 4) {
    tinted.samples()[red] *= 1.2f;
  }
  const std::vector<std::tuple<Kinds, Pixels, Pixels>> cases{
      {{}, left, right},
      {{"budget"}, cut(Eye::Left, 75.0f), right},
      {{"window"}, cut(Eye::Left, 35.0f), right},
      {{"vertical"}, left, cut(Eye::Right, 0.0f, 2.0f)},
      {{"colour"}, left, tinted},
      {{"flat"}, left, left},
      {{"swapped", "budget", "window"}, right, left},
      {{"missing"}, left, Pixels::zeros(left.window(), 4)}};
  for (const auto &[expected, first, second] : cases) {
    write_pair("planted.exr", first, second);
    EXPECT_EQ(kinds("planted.exr" + screen), expected);
  }
  write_pair("lossy.jpg", left, left);
  write_pair("exact.png", left, left);
  EXPECT_EQ(kinds("exact_L.png lossy_R.jpg"), Kinds{"flat"});
  // A few plain objects in front of a grid that has no parallax.
  horopter("convert --frames 19-20 --size 1920x1080 -o room/%V.#.png",
           {shared_file("data/plates/testRoom1_1080Stereo.mp4")});
  EXPECT_FALSE(kinds("room/%V.#.png").contains("flat"));
  write_pair("planted.exr", left, cut(Eye::Right, 0.0f, 6.0f));
  EXPECT_NEAR(check("planted.exr")["frames"].at(0)["vertical_px"].number(), 6.0, 0.3);
  EXPECT_TRUE(kinds("planted.exr").contains("divergence"));
}

TEST_F(Stereography, SwappedEyesShowEvenWhereStepsInDepthAreSmall)
{
  SKIP_WITHOUT_SHARED_FILES();
  const std::string inside =
      " --set camera.location=5.5,0.35,2.95 --set camera.rotation=93,0,90 --set camera.lens=20"
      " --set world.color=1";
  for (const auto &[scene, view] : {std::pair("sponza/sponza.gltf", inside), {"gltf/chess-board.glb", ""}}) {
    horopter("preview --size 960x540 -o %V.png" + view, {shared_file("data/scenes") / scene});
    EXPECT_FALSE(kinds("left.png right.png").contains("swapped")) << scene;
    EXPECT_TRUE(kinds("right.png left.png").contains("swapped")) << scene;
  }
}

TEST_F(Stereography, SwappedEyesShowInThePerspectiveOfPlainBoxes)
{
  SKIP_WITHOUT_SHARED_FILES();
  horopter("preview --size 960x540 -o %V.png --set world.color=1",
           {shared_file("data/scenes/gltf/MorphStressTest.glb")});
  EXPECT_FALSE(kinds("left.png right.png").contains("swapped"));
  EXPECT_TRUE(kinds("right.png left.png").contains("swapped"));
}

TEST_F(Stereography, ACameraWithOffsetSensorsHasANarrowRangeFarBehind)
{
  SKIP_WITHOUT_SHARED_FILES();
  horopter("convert -o a.exr", {shared_file("data/plates/sugarshack.mpo")});
  // Plain cross-correlation along whole rows puts 125 of 126 patches from 100 to 105 px, and 2 px apart.
  EXPECT_NEAR(range("a.exr").x, 100.0f, 1.5f);
  EXPECT_NEAR(range("a.exr").y, 105.0f, 1.5f);
}

TEST_F(Stereography, ABlankPairIsNotJudgedAndALostFileIsAFault)
{
  const Pixels grey = Pixels::adopt(int2(64, 48), std::vector(64 * 48, float4(0.5f)));
  write_pair("a<b>_%V.png", grey, grey);
  const rna::Json blank = check("a<b>_%V.png -o report.html");
  EXPECT_TRUE(blank["faults"].array().empty() && blank["frames"].at(0)["near_px"].is_null());
  EXPECT_TRUE(horopter("check a<b>_%V.png").out.contains("too little detail"));
  const std::string page = read_file(folder / "report.html");
  EXPECT_TRUE(page.contains("data:image/jpeg;base64,/9j/") && !page.contains("a<b>") &&
              !page.contains("http"));

  EXPECT_EQ(kinds("a<b>_left.png a<b>_left.png"), Kinds{"flat"});
  std::filesystem::remove(folder / "a<b>_right.png");
  EXPECT_EQ(kinds("a<b>_%V.png"), Kinds{"missing"});
  EXPECT_TRUE(attempt("check gone_%V.png").err.contains("gone_left.png"));
}

TEST_F(Stereography, WarpedPicturesSaySoAndTheirDepthIsNotJudged)
{
  horopter("dome mirror -o mirror.data");
  horopter("preview --preset dome-1k --size 512x512 --frames 1 --set camera.dome.tilt=60 -o master.mp4",
           {std::filesystem::absolute("release/demo/demo.hshot")});
  EXPECT_EQ(picture("master.mp4").format.lens.type, optics::CameraType::Fisheye);
  EXPECT_EQ(info("master.mp4")["layout"].text(), "side-by-side");
  for (const std::string name : {"%V.mp4", "%V.mov", "both.mkv", "%V.png", "%V.jpg", "%V.tif", "both.exr"}) {
    horopter("convert master.mp4 --warp mirror.data --size 640x360 -o " + name);
    EXPECT_EQ(info(name)["projection"]["type"].text(), "warped") << name;
    const rna::Json report = check(name + " --screen cinema");
    EXPECT_TRUE(report["faults"].array().empty()) << report["faults"].dump();
    EXPECT_TRUE(report["frames"].at(0)["near_px"].is_null()) << name;
  }
  horopter("convert %V.png --size 320x180 -o smaller.mp4");
  EXPECT_TRUE(horopter("check smaller.mp4").out.contains("warped for a projector"));
  std::filesystem::copy_file(folder / "left.png", folder / "copy.png");
  EXPECT_EQ(kinds("left.png copy.png"), Kinds{"flat"});
}

} // namespace

} // namespace horopter::test
