#include "shots.hh"

namespace horopter::test {
namespace {

using image::Eye;
using rna::Json;

constexpr int red = 0;
constexpr int green = 1;
/// Pixels in a percent of the width.
constexpr float percent = 4.0f;

/// Glowing cards before a camera whose parallax is 6% * (1/3 - 1/depth): `near` is red and at -0.4%, and
/// `far` is green and at +1%.
struct Edit : InFolder {
  void write_card(const Path &name, float depth, const char *color, float share = 0.2f,
                  const char *more = "") const
  {
    write_shot(name, fmt::format(R"({3}
      "scene": {{"frame_end": 8}}, "world": {{"color": [0, 0, 0]}},
      "render": {{"resolution": [400, 60], "samples": 16, "denoise": false, "max_bounces": 0}},
      "camera": {{"location": [0, 0, 0], "rotation": [90, 0, 0], "lens": 36,
                  "stereo": {{"interocular_distance": 0.06, "convergence_distance": 3}}}},
      "objects": {{"Card": {{"type": "shape", "shape": "plane", "material": "Glow", "rotation": [90, 0, 0],
                             "location": [0, {0}, 0], "scale": [{1}, {1}, 1]}}}},
      "materials": {{"Glow": {{"base_color": [0, 0, 0], "specular": 0, "emission": [{2}]}}}})",
                                 depth, share * depth, color, more));
  }

  void cut_cards(float share = 0.2f) const
  {
    write_card("near.hshot", 2.5f, "1, 0, 0", share);
    write_card("far.hshot", 6.0f, "0, 1, 0", share);
    horopter("edit add film.hedit near.hshot far.hshot");
  }

  /// In percent, of what has this colour.
  float parallax(const Path &name, int frame, int channel) const
  {
    const image::Image pair = picture(name, frame);
    return (centroid(pair.eye(Eye::Right).color, channel).x -
            centroid(pair.eye(Eye::Left).color, channel).x) /
           percent;
  }

  static float row_sum(const image::Image &pair, Eye eye, int channel)
  {
    float sum = 0.0f;
    for (int x = 0; x < pair.size().x; x++) {
      sum += pair.eye(eye).color.at(x, pair.size().y / 2)[channel];
    }
    return sum;
  }

  Json check(const std::string &line = "film.hedit") const
  {
    return Json::parse(attempt("check --json " + line).out);
  }

  double rig(const std::string &shot, const char *distance) const
  {
    return info(shot)["camera"]["stereo"][distance].number();
  }
};

TEST_F(Edit, AJumpIsReportedAndOnceEasedIsGoneFromThePixels)
{
  cut_cards();
  EXPECT_EQ(attempt("check film.hedit").status, 1);
  const Json before = check();
  ASSERT_EQ(before["faults"].array().size(), 1U) << before["faults"].dump();
  EXPECT_EQ(before["faults"].at(0)["kind"], Json("jump"));
  EXPECT_EQ(before["faults"].at(0)["frame"], Json(9));
  EXPECT_NEAR(before["cuts"].at(0)["jump_percent"].number(), 1.4, 0.01);
  horopter("render film.hedit --frames 8-9 -o before.####.exr");
  EXPECT_NEAR(parallax("before.####.exr", 9, green) - parallax("before.####.exr", 8, red), 1.4f, 0.03f);

  horopter("edit ease film.hedit --length 4");
  const Outcome after = attempt("check film.hedit -o report.html");
  EXPECT_EQ(after.status, 0) << after.out;
  EXPECT_TRUE(read_file(folder / "report.html").contains("data:image/jpeg"));
  horopter("render film.hedit --frames 4,6,8,9,11,13 -o after.####.exr");
  for (const auto &[frame, expected] :
       std::map<int, float>{{4, -0.4}, {6, -0.05}, {8, 0.3}, {9, 0.3}, {11, 0.65}, {13, 1}}) {
    EXPECT_NEAR(parallax("after.####.exr", frame, frame < 9 ? red : green), expected, 0.03f) << frame;
  }
  EXPECT_TRUE(horopter("edit ease film.hedit").out.contains("No cut jumps"));
}

TEST_F(Edit, EasingMovesTheShotThatHasRoom)
{
  cut_cards();
  horopter("edit ease film.hedit --at 9 --set scene.screen.width=60");
  const Json frames = check("film.hedit --frames 8-9")["frames"];
  // On this screen the eyes diverge beyond 0.108%.
  EXPECT_NEAR(frames.at(0)["subject_percent"].number(), 0.108, 0.01);
  EXPECT_NEAR(frames.at(1)["subject_percent"].number(), 0.108, 0.01);
  horopter("edit trim film.hedit far --end 9 --set strips.near.shift=0 --set strips.far.shift=3");
  horopter("edit ease film.hedit");
  EXPECT_NEAR(check("film.hedit --frames 8")["frames"].at(0)["far_percent"].number(), 0.108, 0.01)
      << "beside a single frame too";
  EXPECT_TRUE(attempt("edit trim film.hedit far --end 8").err.contains("nothing would be left"));
  EXPECT_TRUE(attempt("edit ease film.hedit --at 3").err.contains("nearest is on frame 9"));
}

TEST_F(Edit, EasingSaysWhereItLeavesTheBudgetAwayFromTheCut)
{
  cut_cards();
  horopter("save near.hshot --set objects.Card.location@6=0,30,0 --set objects.Card.location@8=0,2.5,0 --set "
           "camera.clip_end=100 -o near.hshot");
  EXPECT_EQ(check()["faults"].array().size(), 1U) << "only the jump";
  // The card is at 16.25 m on frame 7, which gives 1.63%, and the ramp adds 0.59%.
  const std::string said = horopter("edit ease film.hedit --length 4").err;
  EXPECT_TRUE(said.contains("'near' is 0.22% out of budget on frame 7")) << said;
  EXPECT_FALSE(said.contains("'far'")) << said;
  EXPECT_NEAR(check("film.hedit --frames 7")["frames"].at(0)["far_percent"].number(), 2.22, 0.01);
}

TEST_F(Edit, ResumingSkipsOnlyFramesOfTheSameSettings)
{
  cut_cards();
  const auto finished = [&](const std::string &frames, const std::string &more = "") {
    const std::string said =
        horopter("render film.hedit --resume --set render.samples=1 -o %V.####.png --frames " + frames + more)
            .err;
    const size_t end = said.find(" frames are finished");
    return said.substr(end - 6, 6);
  };
  EXPECT_EQ(finished("7-8"), "0 of 2");
  const auto written = std::filesystem::last_write_time(folder / "left.0008.png");
  EXPECT_EQ(finished("7-10"), "2 of 4") << "whichever strips the other frames show";
  EXPECT_EQ(std::filesystem::last_write_time(folder / "left.0008.png"), written);
  std::filesystem::remove(folder / "right.0009.png");
  EXPECT_EQ(finished("7-10"), "3 of 4");
  horopter("save far.hshot --set camera.lens=50 -o far.hshot");
  EXPECT_EQ(finished("7-10"), "2 of 4");
  EXPECT_EQ(finished("7-10", " --set camera.shift_y@1=0.01"), "0 of 4");
  EXPECT_EQ(finished("7-10", " --set camera.shift_y@1=0.02"), "0 of 4");
  EXPECT_EQ(finished("7-10", " --set camera.shift_y@1=0.02 --set strips.near.shift=1"), "0 of 4");

  expect_refusal(2, "render film.hedit --frames 8-9 -o one.png", "####");
  expect_refusal(1, "render film.hedit --frames 1 --set scene.camera= -o one.png",
                 "near.hshot: has no camera");
}

TEST_F(Edit, ADissolveKeepsBothSubjectsAtOneGlidingDepth)
{
  cut_cards();
  horopter("edit transition film.hedit far --type dissolve --length 3");
  EXPECT_EQ(attempt("check film.hedit").status, 0);
  horopter("preview film.hedit --frames 8-12 -o mix.####.exr");
  const float whole = row_sum(picture("mix.####.exr", 8), Eye::Left, red);
  for (int step = 1; step <= 3; step++) {
    const float t = 0.25f * float(step);
    EXPECT_NEAR(parallax("mix.####.exr", 8 + step, red), -0.4f + 1.4f * t, 0.06f);
    EXPECT_NEAR(parallax("mix.####.exr", 8 + step, green), -0.4f + 1.4f * t, 0.06f);
    EXPECT_NEAR(row_sum(picture("mix.####.exr", 8 + step), Eye::Left, red) / whole, 1.0f - t, 0.01f);
    EXPECT_NEAR(row_sum(picture("mix.####.exr", 8 + step), Eye::Right, green) / whole, t, 0.01f);
  }
  const std::string plain = "film.hedit --set strips.far.transition.match_depth=false";
  horopter("preview " + plain + " --frames 10 -o plain.exr");
  EXPECT_NEAR(parallax("plain.exr", 1, green) - parallax("plain.exr", 1, red), 1.4f, 0.06f);
  EXPECT_EQ(check(plain)["faults"].at(0)["kind"], Json("jump"));
}

TEST_F(Edit, AWipesEdgeLiesInFrontOfBothShots)
{
  cut_cards(2.0f);
  horopter("edit transition film.hedit far --type wipe --length 3");
  for (const bool rightward : {true, false}) {
    horopter("render film.hedit --frames 9 -o wipe.exr --set render.samples=1 --set "
             "strips.far.transition.direction=" +
             std::string(rightward ? "right" : "left"));
    const image::Image pair = picture("wipe.exr");
    for (const Eye eye : image::both_eyes) {
      // A quarter of the way, 0.2% in front of the nearer card, and with a line 0.5% wide.
      const float travelled = 25.0f + (rightward ? 0.5f : -0.5f) * optics::side(eye) * -0.6f;
      EXPECT_NEAR(row_sum(pair, eye, green), (travelled - 0.25f) * percent, 0.1f);
      EXPECT_NEAR(row_sum(pair, eye, red), (100.0f - travelled - 0.25f) * percent, 0.2f);
      EXPECT_GT(pair.eye(eye).color.at(rightward ? 0 : 399, 0)[green], 0.9f);
    }
  }
}

TEST_F(Edit, PicturesTakeAKeyedShiftAndTheWindowComesForwardWithThem)
{
  write_card("card.hshot", 6.0f, "0, 1, 0");
  write_card("wall.hshot", 3.0f, "1, 0, 0", 2.0f);
  horopter("preview card.hshot --frames 1-3 -o %V/card.####.png");
  horopter("preview wall.hshot --frames 1 -o wall.pns");
  horopter("edit add film.hedit %V/card.####.png wall.pns");
  horopter("edit set film.hedit --set strips.card.shift@1=0 --set strips.card.shift@3=-1.5 --set "
           "strips.wall.shift=-2");
  horopter("preview film.hedit --frames 1-4 -o out.####.exr");
  EXPECT_NEAR(parallax("out.####.exr", 1, green), 1.0f, 0.06f);
  EXPECT_NEAR(parallax("out.####.exr", 2, green), 0.25f, 0.06f);
  EXPECT_NEAR(parallax("out.####.exr", 3, green), -0.5f, 0.06f);
  EXPECT_NEAR(parallax("out.####.exr", 4, red), -2.0f, 0.01f) << "of the window, which the wall fills";
}

TEST_F(Edit, PreviewGivesOneTaggedMovie)
{
  cut_cards();
  horopter("preview film.hedit --size 200x60 --set scene.fps=12 -o film.mp4");
  const Json movie = info("film.mp4");
  EXPECT_EQ(movie["layout"], Json("side-by-side"));
  EXPECT_EQ(movie["frames"], Json(16));
  EXPECT_EQ(movie["fps"], Json(12));
  EXPECT_NEAR(centroid(picture("film.mp4", 16).eye(Eye::Left).color, green).y, 30.0f, 0.5f);

  horopter("edit add again.hedit film.mp4 --frames 9-16");
  EXPECT_TRUE(attempt("preview again.hedit -o film.mp4").err.contains("film.mp4"))
      << "an input is never overwritten";
  EXPECT_TRUE(horopter("edit trim again.hedit film --end 99").err.contains("1 to 8"));
  horopter("render again.hedit -o again.mp4");
  EXPECT_GT(picture("again.mp4", 1).eye(Eye::Left).color.at(100, 30)[green], 0.8f);
}

TEST_F(Edit, AFinishedRenderIsUsedUntilItIsStale)
{
  write_card("card.hshot", 6.0f, "0, 1, 0");
  horopter("save card.hshot --set render.output=out/card.####.exr -o card.hshot");
  horopter("render card.hshot --frames 1-2");
  horopter("edit add film.hedit card.hshot");
  const auto uses = [&](const std::string &more = "") {
    const std::string said = horopter("preview film.hedit --frames 1-3 -o p.####.exr" + more).err;
    return said.contains("Finished renders were used on 2 of 3");
  };
  EXPECT_TRUE(uses());
  EXPECT_EQ(row_sum(picture("p.####.exr", 2), Eye::Left, green),
            row_sum(picture("out/card.####.exr", 2), Eye::Left, green));
  EXPECT_FALSE(uses(" --set render.use_renders=false"));

  horopter("edit tweak film.hedit card --interocular 0.12");
  EXPECT_FALSE(uses());
  EXPECT_NEAR(parallax("p.####.exr", 1, green), 2.0f, 0.06f);
  horopter("edit tweak film.hedit card --clear");
  EXPECT_TRUE(uses());
  horopter("save card.hshot --set objects.Card.location=0,3,0 -o card.hshot");
  EXPECT_FALSE(uses());
  EXPECT_NEAR(parallax("p.####.exr", 1, green), 0.0f, 0.06f);

  horopter("render card.hshot --frames 1-2 -o elsewhere/%V/####.png");
  EXPECT_TRUE(uses(" --set strips.card.renders=elsewhere/%V/####.png"));
}

TEST_F(Edit, SavingATweakLosesNeitherChange)
{
  cut_cards();
  horopter("edit tweak film.hedit far --interocular 0.03");
  horopter("edit split film.hedit far --at 12");
  horopter("save far.hshot --set camera.lens=50 --set camera.stereo.convergence_distance=4 -o far.hshot");
  horopter("edit save-tweak film.hedit far");
  EXPECT_EQ(info("far.hshot")["camera"]["lens"], Json(50));
  EXPECT_EQ(rig("far.hshot", "convergence_distance"), 4.0);
  EXPECT_EQ(rig("far.hshot", "interocular_distance"), 0.03);
  EXPECT_FALSE(horopter("info film.hedit").out.contains("tweaked"));

  horopter("edit set film.hedit --set strips.far.tweak.interocular_distance=0.015");
  horopter("save far.hshot --set camera.stereo.interocular_distance@1=0.08 --set "
           "camera.stereo.interocular_distance@8=0.04 -o far.hshot");
  const std::string files = read_file(folder / "far.hshot") + read_file(folder / "film.hedit");
  const Outcome refused = attempt("edit save-tweak film.hedit far");
  EXPECT_EQ(refused.status, 1);
  EXPECT_TRUE(refused.err.contains("from 0.03 m to 0.08 m")) << refused.err;
  EXPECT_EQ(read_file(folder / "far.hshot") + read_file(folder / "film.hedit"), files);
  horopter("edit save-tweak film.hedit far --combine");
  EXPECT_NEAR(rig("far.hshot", "interocular_distance"), 0.04, 1e-6);
  EXPECT_NEAR(
      info("far.hshot --frames 8")["frames"].at(0)["camera"]["stereo"]["interocular_distance"].number(), 0.02,
      1e-6);
}

TEST_F(Edit, AListFindsItsClipsAndNamesThoseThatAreMissing)
{
  write_card("shots/Near Card.hshot", 2.5f, "1, 0, 0");
  write_card("far.hshot", 6.0f, "0, 1, 0");
  horopter("preview far.hshot --frames 1001-1006 -o plates/B002.####.pns");
  write_file(folder / "reel.EDL", "\xef\xbb\xbfTITLE: reel\r\n"
                                  "001 AX V C 01:00:00:02 01:00:00:06 10:00:00:00 10:00:00:04\r\n"
                                  "* FROM CLIP NAME: NEAR CARD.mov\r\n"
                                  "002 B002 V C 00:00:00:01 00:00:00:05 10:00:00:04 10:00:00:08\r\n"
                                  "003 AX V C 00:00:00:00 00:00:00:04 10:00:00:08 10:00:00:12\r\n"
                                  "* FROM CLIP NAME: lost.mov\r\n");
  EXPECT_TRUE(horopter("edit import reel.EDL -o film.hedit").err.contains("lost.mov"));
  const Json strips = Json::parse(read_file(folder / "film.hedit"))["strips"];
  EXPECT_EQ(strips["NEAR CARD"]["path"], Json("shots/Near Card.hshot"));
  EXPECT_EQ(strips["NEAR CARD"]["source_start"], Json(3));
  EXPECT_EQ(strips["B002"]["path"], Json("plates/B002.####.pns"));
  EXPECT_EQ(strips["B002"]["source_start"], Json(1002));

  const Outcome outcome = attempt("preview film.hedit -o film.mp4");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.err.contains("strip 'lost'")) << outcome.err;
  EXPECT_FALSE(std::filesystem::exists(folder / "film.mp4"));
  EXPECT_EQ(check("film.hedit --frames 9")["faults"].at(0)["kind"], Json("missing"));
  horopter("preview reel.EDL --frames 5 -o five.exr");
  EXPECT_NEAR(parallax("five.exr", 1, green), 1.0f, 0.06f);
}

TEST_F(Edit, OneEyeIsNeverDoubledUnasked)
{
  write_card("card.hshot", 6.0f, "0, 1, 0");
  horopter("preview card.hshot --frames 1 --to left -o title.png");
  const Outcome refused = attempt("edit add film.hedit title.png");
  EXPECT_TRUE(refused.status == 1 && refused.err.contains("title.png: has only one view")) << refused.err;
  horopter("edit add film.hedit title.png --flat");
  horopter("preview film.hedit --frames 1 -o out.exr");
  EXPECT_EQ(parallax("out.exr", 1, green), 0.0f);
  EXPECT_EQ(attempt("check film.hedit --frames 1").status, 0);
}

TEST_F(Edit, APanoramaShowsItsFront)
{
  write_card("card.hshot", 6.0f, "0, 1, 0");
  horopter(
      "save card.hshot --set camera.type=equirectangular --set render.resolution=512,256 -o round.hshot");
  EXPECT_TRUE(attempt("edit add film.hedit round.hshot").err.contains("flat screen"));
  horopter("render round.hshot --frames 1 --set render.samples=2 -o round.exr");
  EXPECT_TRUE(horopter("edit add film.hedit round.exr").err.contains("front"));
  horopter("preview film.hedit --frames 1 -o out.exr");
  // The card is a fifth of its distance wide, and the view twice.
  const image::Image pair = picture("out.exr");
  EXPECT_NEAR(row_sum(pair, Eye::Left, green) / float(pair.size().x), 0.1f, 0.01f);
}

TEST_F(Edit, TheDemoHasNoFaultAtItsCuts)
{
  const std::string demo = std::filesystem::absolute("release/demo/demo.hedit");
  const Json cuts = Json::parse(horopter("info --json", {demo}).out)["cuts"];
  ASSERT_GE(cuts.array().size(), 2U);
  std::string frames = "1";
  for (const Json &cut : cuts.array()) {
    frames += fmt::format(",{},{}", cut["frame"].integer() - 1, cut["frame"].integer());
  }
  const Outcome outcome = attempt("check --frames " + frames, {demo});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
}

} // namespace
} // namespace horopter::test
