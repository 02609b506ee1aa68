#include "image/delivery.hh"
#include "shots.hh"

namespace horopter::test {

namespace {

using image::Eye;

struct Composite : InFolder {
  /// Two frames of a dot at x = 20 whose brightness is the frame, with depth 1 in the left eye and 2 in the
  /// right.
  void SetUp() override
  {
    const image::Format format{{64, 32}};
    image::Delivery delivery({folder / "plates/%V/a.####.exr"}, {},
                             {.format = format, .eyes = image::Eyes::Both, .frames = {1, 2}});
    for (const int frame : {1, 2}) {
      const auto view = [&](float depth) {
        image::Pixels color = image::Pixels::zeros(format.window(), 4);
        std::fill_n(color.at(20, 9), 3, float(frame));
        return image::View{color,
                           {{"depth", {image::Pixels::adopt(format.size, std::vector(64 * 32, depth))}}}};
      };
      delivery.write(frame, image::Image(format, image::PerEye<image::View>{view(1.0f), view(2.0f)}));
    }
    delivery.finish();
    write_graph(R"("out": {"type": "composite", "inputs": {"image": "push"}})");
  }

  void write_graph(const std::string &outputs) const
  {
    write_shot("a.hshot", R"("compositor": {"nodes": {
        "left": {"type": "image", "path": "plates/left/a.####.exr"},
        "right": {"type": "image", "path": "plates/right/a.####.exr"},
        "pair": {"type": "join", "inputs": {"left": "left", "right": "right"}},
        "push": {"type": "stereo_adjust", "parallax": 12.5, "inputs": {"image": "pair"}},
        "eyes": {"type": "split", "inputs": {"image": "push"}}, )" +
                              outputs + "}}");
  }
};

TEST_F(Composite, EveryFrameAndPassKeepsItsEyeEvenWithStereoOff)
{
  horopter("composite a.hshot --set scene.stereo.enabled=false -o out/b.####.exr");
  const image::Image second = picture("out/b.####.exr", 2);
  EXPECT_FLOAT_EQ(centroid(second.eye(Eye::Left).color, 0).x, 20.5f - 6.25f);
  EXPECT_FLOAT_EQ(centroid(second.eye(Eye::Right).color, 0).x, 20.5f + 6.25f);
  EXPECT_FLOAT_EQ(*second.eye(Eye::Right).color.at(26, 9), 1.5f);
  EXPECT_EQ(*second.eye(Eye::Left).find("depth")->at(5, 5), 1.0f);
  EXPECT_EQ(*second.eye(Eye::Right).find("depth")->at(5, 5), 2.0f);
}

TEST_F(Composite, WhatAViewportShowsChangesNoFile)
{
  horopter("composite a.hshot --frames 1 -o plain.exr");
  std::vector<std::string> views{R"("eye": "left")"};
  for (const auto &mode : image::display_mode_choices()) {
    views.push_back(fmt::format(R"("display": {{"mode": "{}", "swap_eyes": true}})", mode.name));
  }
  for (const std::string &view : views) {
    std::string shot = read_file(folder / "a.hshot");
    write_file(folder / "b.hshot",
               shot.insert(1, fmt::format(R"("viewports": {{"View": {{"stereo": {{{}}}}}}}, )", view)));
    horopter("composite b.hshot --frames 1 -o viewed.exr");
    EXPECT_TRUE(same_pixels(picture("plain.exr"), picture("viewed.exr"))) << view;
  }
}

TEST_F(Composite, FollowsTheScenesEyeAndWritesFileOutputs)
{
  write_graph(R"("out": {"type": "composite", "inputs": {"image": "push"}},
                 "one": {"type": "file_output", "path": "one/#.exr", "inputs": {"image": "eyes.left"}})");
  horopter("composite a.hshot --frames 2 --set scene.stereo.eye=right --size 32x16 -o out/%V.exr");
  EXPECT_FALSE(std::filesystem::exists(folder / "out/left.exr"));
  EXPECT_NEAR(centroid(picture("out/right.exr").views()[0].color, 0).x, 26.75f / 2.0f, 0.05f);
  EXPECT_FLOAT_EQ(centroid(picture("one/2.exr").views()[0].color, 0).x, 14.25f);
  horopter("composite a.hshot");
  EXPECT_TRUE(std::filesystem::exists(folder / "one/1.exr"));
}

TEST_F(Composite, AMissingPlateIsNamedBeforeAnythingIsWrittenAndNoPlateIsOverwritten)
{
  const std::vector<std::string> before = folder.files();
  const Outcome over = attempt("composite a.hshot -o plates/%V/a.####.exr");
  EXPECT_NE(over.status, 0);
  EXPECT_FLOAT_EQ(centroid(picture("plates/left/a.0001.exr").views()[0].color, 0).x, 20.5f);

  std::filesystem::remove(folder / "plates/right/a.0002.exr");
  const Outcome outcome = attempt("composite a.hshot -o b.####.exr");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.err.contains("node 'right'") && outcome.err.contains("a.0002.exr")) << outcome.err;
  EXPECT_EQ(folder.files().size(), before.size() - 1);
}

TEST_F(Composite, OnePlateForBothEyesMustBeMeant)
{
  const std::string twice =
      "composite a.hshot --set compositor.nodes.right.path=plates/left/a.####.exr -o b.####.exr";
  const Outcome outcome = attempt(twice);
  EXPECT_TRUE(outcome.status == 1 && outcome.err.contains("node 'pair'") &&
              outcome.err.contains("left/a.####.exr"))
      << outcome.err;
  horopter(twice + " --set compositor.nodes.pair.same_picture=true");
  const std::string one_node =
      "composite a.hshot --set compositor.nodes.pair.inputs.right=left -o c.####.exr";
  const Outcome doubled = attempt(one_node);
  EXPECT_TRUE(doubled.status == 1 && doubled.err.contains("both eyes")) << doubled.err;
  EXPECT_FALSE(std::filesystem::exists(folder / "c.0001.exr"));
  horopter(one_node + " --set compositor.nodes.pair.same_picture=true");
}

TEST_F(Composite, StereoFromDepthIsCloseToTwoRenderedEyes)
{
  const std::string scene = R"(
      "render": {"resolution": [160, 90], "samples": 16, "denoise": false},
      "camera": {"lens": 36, "location": [0, 0, 0], "rotation": [90, 0, 0],
                 "stereo": {"interocular_distance": 0.2, "convergence_distance": 4}},
      "materials": {"Red": {"surface": "unlit", "base_color": [1, 0, 0]}, "Green": {"surface": "unlit", "base_color": [0, 1, 0]},
                    "Blue": {"surface": "unlit", "base_color": [0, 0, 1]}},
      "objects": {"Ball": {"type": "shape", "shape": "sphere", "material": "Red", "location": [0, 2.5, 0], "scale": [0.7, 0.7, 0.7]},
                  "Box": {"type": "shape", "material": "Green", "location": [1.5, 9, 0], "scale": [3, 1, 2]},
                  "Wall": {"type": "shape", "material": "Blue", "location": [0, 20, 0], "scale": [50, 1, 50]}})";
  write_shot("true.hshot", scene);
  write_shot("made.hshot", scene + R"(, "scene": {"stereo": {"enabled": false}}, "compositor": {"nodes": {
      "render": {"type": "render_layers"}, "pair": {"type": "stereo_from_depth", "inputs": {"image": "render"}},
      "out": {"type": "composite", "inputs": {"image": "pair"}}}})");
  horopter("render true.hshot -o true.exr");
  horopter("render made.hshot -o made.exr");
  const auto difference = [](const image::Pixels &a, const image::Pixels &b) {
    return std::transform_reduce(a.samples().begin(), a.samples().end(), b.samples().begin(), 0.0f,
                                 std::plus(), [](float x, float y) { return std::abs(x - y); });
  };
  const image::Image truth = picture("true.exr");
  const image::Image made = picture("made.exr");
  for (const Eye eye : image::both_eyes) {
    EXPECT_NEAR(centroid(made.eye(eye).color, 0).x, centroid(truth.eye(eye).color, 0).x, 0.3f);
    EXPECT_LT(difference(made.eye(eye).color, truth.eye(eye).color),
              0.2f * difference(truth.eye(other(eye)).color, truth.eye(eye).color));
  }
  EXPECT_TRUE(made.eye(Eye::Left).passes.empty());
  EXPECT_TRUE(attempt("composite made.hshot -o none.exr").err.contains("node 'render'"));
}

} // namespace

} // namespace horopter::test
