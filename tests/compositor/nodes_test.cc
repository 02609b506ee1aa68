#include "bench.hh"

#include "image/delivery.hh"
#include "kernel/properties.hh"

namespace horopter::compositor {

namespace {

using test::fails_with;

/// Of the red channel: (weight, x, y, variance of x).
float4 moments(const Pixels &pixels)
{
  Imath::V4d sums(0.0);
  for (int y = 0; y < pixels.size().y; y++) {
    for (int x = 0; x < pixels.size().x; x++) {
      sums += Imath::V4d(1.0, x + 0.5, y + 0.5, square(x + 0.5)) * double(*pixels.at(x, y));
    }
  }
  return {float(sums.x), float(sums.y / sums.x), float(sums.z / sums.x),
          float(sums.w / sums.x - square(sums.y / sums.x))};
}

Pixels dot_at(int2 place, int2 size = {64, 32})
{
  return painted(size, [&](int x, int y) { return float4(int2(x, y) == place ? 1.0f : 0.0f); });
}

image::Image pair_of(const Pixels &left, const Pixels &right)
{
  return {{left.size()}, image::PerEye<image::View>{{left}, {right}}};
}

/// What a node of one input makes of a colour.
float4 through(const std::string &node, const float4 &color, const std::string &socket = "image")
{
  Bench bench(painted({2, 2}, [&](int, int) { return color; }));
  bench.add("'b': {'type': 'color', 'color': [0.5, 0.25, 2], 'alpha': 0.5}, 'node': {" + node + "}");
  link(bench.shot, {"in", "image"}, {"node", socket});
  return pixel(bench.color("node"), 1, 1);
}

/// Positive if the mark is on the left.
float leaning(const Pixels &color)
{
  return *color.at(12, 16) - *color.at(52, 16);
}

TEST(Nodes, EveryNodeKeepsBothEyesOfTheMarkedPair)
{
  const test::TemporaryFolder folder;
  const test::Warnings quiet;
  image::Delivery delivery({folder / "pair.exr"}, {},
                           {.format = marked_pair().format, .eyes = image::Eyes::Both});
  delivery.write(1, marked_pair());
  delivery.finish();

  for (const NodeType &type : node_types()) {
    SCOPED_TRACE(type.name());
    Bench bench;
    std::string last = add_node(bench.shot, type.name());
    for (const Socket &socket : type.inputs) {
      if (!socket.is_optional || &socket == type.inputs.data()) {
        link(bench.shot, {"in", "image"}, {last, socket.name});
      }
    }
    // Those that do not simply pass a pair on get what turns their result back into one.
    const std::map<std::string, std::string> helpers{
        {"split", "{'type': 'join', 'inputs': {'left': 'split.left', 'right': 'split.right'}}"},
        {"swap_eyes", "{'type': 'swap_eyes', 'inputs': {'image': 'swap_eyes'}}"},
        {"color", "{'type': 'mix', 'inputs': {'a': 'in', 'b': 'color'}}"},
        {"value", "{'type': 'exposure', 'inputs': {'image': 'in', 'stops': 'value'}}"}};
    if (helpers.contains(last)) {
      bench.add("'after': " + helpers.at(last));
      last = "after";
    }
    else if (last == "image") {
      bench.set(fmt::format("image.path={}", folder / "pair.exr"));
    }
    else if (last == "disparity") {
      // Brighter counts as farther.
      link(bench.shot, {"in", "image"}, {last, "depth"});
    }
    else if (last == "display_mode") {
      bench.set("display_mode.mode=top-bottom");
      const Pixels packed = bench.color(last);
      EXPECT_GT(leaning(packed), 0.1f);
      EXPECT_LT(leaning(packed.moved_by({0, -32})), -0.1f);
      continue;
    }
    const image::Image result = bench.run(last);
    ASSERT_TRUE(result.is_stereo());
    EXPECT_GT(leaning(result.eye(Eye::Left).color), 0.1f);
    EXPECT_LT(leaning(result.eye(Eye::Right).color), -0.1f);
  }
}

TEST(Nodes, EveryNodeAndParameterIsExplained)
{
  for (const NodeType &type : node_types()) {
    EXPECT_FALSE(type.parameters->help.empty()) << type.name();
    for (const rna::Property &property : type.parameters->properties()) {
      EXPECT_FALSE(property.help.empty()) << type.name() << "." << property.name;
      EXPECT_EQ(rna::type_of<dna::Node>().find(property.name), nullptr) << property.name;
    }
  }
}

TEST(StereoNodes, PassesKeepTheirEyeThroughSplitAndJoin)
{
  Bench bench;
  bench.add("'eyes': {'type': 'split', 'inputs': {'image': 'in'}}, 'gain': {'type': 'exposure', 'inputs': "
            "{'image': 'eyes.right'}},"
            "'pair': {'type': 'join', 'inputs': {'left': 'eyes.left', 'right': 'gain'}},"
            "'depths': {'type': 'split', 'inputs': {'image': 'in.depth'}},"
            "'depth': {'type': 'join', 'inputs': {'left': 'depths.left', 'right': 'depths.right'}}");
  for (const auto &[eye, depth] : {std::pair(Eye::Left, 1.0f), std::pair(Eye::Right, 2.0f)}) {
    EXPECT_EQ(*bench.run("pair").eye(eye).find("depth")->at(5, 5), depth);
    EXPECT_EQ(*bench.run("depth").eye(eye).color.at(5, 5), depth);
  }
  EXPECT_EQ(bench.run("gain").eyes(), image::Eyes::Mono);
}

TEST(StereoNodes, AdjustmentMovesEachEyeByHalfToAnyFraction)
{
  EXPECT_TRUE(rc::check([] {
    const float parallax = float(*rc::gen::inRange(-4000, 4000)) / 100.0f;
    Bench bench(pair_of(dot_at({30, 9}), dot_at({30, 9})));
    const image::Image moved =
        bench
            .add(fmt::format(
                "'push': {{'type': 'stereo_adjust', 'parallax': {}, 'inputs': {{'image': 'in'}}}}", parallax))
            .run("push");
    for (const Eye eye : image::both_eyes) {
      RC_ASSERT((xyz(moments(moved.eye(eye).color)) - float3(1.0f, 30.5f + 0.5f * side(eye) * parallax, 9.5f))
                    .length() < 1e-4f);
    }
  }));
}

TEST(StereoNodes, AdjustmentFillsTheEdgeAsAskedAndRefusesMono)
{
  const Pixels ramp = painted({64, 2}, [](int x, int) { return float4(float(x), 0, 0, 1); });
  Bench bench(pair_of(ramp, ramp));
  bench.add("'push': {'type': 'stereo_adjust', 'parallax': 8, 'inputs': {'image': 'in'}}");
  const std::map<std::string, float4> first_pixels{{"transparent", float4(0.0f)},
                                                   {"extend", {0, 0, 0, 1}},
                                                   {"mirror", {3, 0, 0, 1}},
                                                   {"wrap", {60, 0, 0, 1}},
                                                   {"zoom", {0, 0, 0, 1}}};
  for (const auto &[edge, expected] : first_pixels) {
    bench.set("push.edge=" + edge);
    EXPECT_TRUE(is_near(pixel(bench.run("push").eye(Eye::Right).color, 0, 0), expected)) << edge;
  }
  EXPECT_NEAR(*bench.run("push").eye(Eye::Right).color.at(63, 0), 55.06f, 0.01f);
  bench.compositor.set_render(image::Image({ramp.size()}, image::View{ramp}));
  EXPECT_TRUE(fails_with([&] { bench.run("push"); }, {"node 'push'", "mono"}));
}

TEST(StereoNodes, AFloatingWindowKeepsItsFractionOfAPixel)
{
  Bench bench(painted({64, 2}, [](int, int) { return float4(1.0f); }));
  const image::Image masked =
      bench.add("'w': {'type': 'floating_window', 'left': -3.2, 'right': -1.5, 'inputs': {'image': 'in'}}")
          .run("w");
  EXPECT_NEAR(moments(masked.eye(Eye::Left).color).x / 2.0f, 64.0f - 3.2f, 1e-3f);
  EXPECT_NEAR(*masked.eye(Eye::Left).color.at(3, 0), 0.8f, 1e-4f);
  EXPECT_NEAR(*masked.eye(Eye::Right).color.at(62, 0), 0.5f, 1e-4f);
}

TEST(StereoNodes, ParallaxIsLinearInTheInverseOfDepth)
{
  Bench bench(painted({100, 1}, [](int x, int) { return float4(x < 10 ? 2.0f : x < 20 ? 4.0f : 20.0f); }));
  bench.add("'d': {'type': 'disparity', 'inputs': {'depth': 'in'}}");
  EXPECT_NEAR(*bench.color("d").at(0, 0), -1.0f, 1e-5f);
  EXPECT_NEAR(*bench.color("d").at(10, 0), -1.0f + 3.0f * 0.25f / 0.45f, 1e-5f);
  EXPECT_NEAR(*bench.color("d").at(99, 0), 2.0f, 1e-5f);

  dna::Object camera{.type = dna::ObjectType::Camera};
  camera.camera.lens = 36.0f;
  camera.camera.stereo = {.interocular_distance = 0.1f, .convergence_distance = 4.0f};
  bench.shot.scene.camera = bench.shot.objects.add("Camera", camera);
  bench.set("d.rig=camera");
  EXPECT_NEAR(*bench.color("d").at(0, 0), -2.5f, 1e-5f);
  EXPECT_NEAR(*bench.color("d").at(10, 0), 0.0f, 1e-5f);
}

TEST(StereoNodes, ChangeInterocularScalesParallax)
{
  image::Image pair = pair_of(dot_at({26, 9}), dot_at({34, 9}));
  for (image::View &view : pair.views()) {
    view.passes["disparity"] = {Pixels::adopt(pair.size(), std::vector(64 * 32, 8.0f))};
  }
  Bench bench(pair);
  bench.add("'n': {'type': 'change_interocular', 'factor': 0.25, 'inputs': {'image': 'in', 'disparity': "
            "'in.disparity'}}");
  EXPECT_FLOAT_EQ(moments(bench.run("n").eye(Eye::Left).color).y, 29.5f);
  EXPECT_FLOAT_EQ(moments(bench.run("n").eye(Eye::Right).color).y, 31.5f);
  EXPECT_FLOAT_EQ(*bench.run("n").eye(Eye::Right).find("disparity")->at(9, 9), 2.0f);
  bench.set("n.pivot=left");
  bench.set("n.factor=2");
  EXPECT_FLOAT_EQ(moments(bench.run("n").eye(Eye::Left).color).y, 26.5f);
  EXPECT_FLOAT_EQ(moments(bench.run("n").eye(Eye::Right).color).y, 42.5f);
}

TEST(StereoNodes, AlignEyesHoldsSteadyThroughABlankFrame)
{
  const test::TemporaryFolder folder;
  const int2 size(128, 96);
  image::Delivery delivery({folder / "p.#.exr"}, {},
                           {.format = {size}, .eyes = image::Eyes::Both, .frames = {1, 2, 3}});
  for (const int frame : {1, 2, 3}) {
    const auto eye = [&](int down) {
      return painted(size, [&](int x, int y) {
        const auto row = float(y - down);
        const float waves =
            std::sin(0.004f * x * x + 0.3f * row) * std::sin(0.005f * row * row - 0.2f * x + frame);
        return float4(frame == 2 ? 0.01f * row : 0.5f + 0.4f * waves);
      });
    };
    delivery.write(frame, pair_of(eye(0), eye(3)));
  }
  delivery.finish();
  Bench bench;
  bench.add(fmt::format(
      "'p': {{'type': 'image', 'path': '{}'}}, 'a': {{'type': 'align_eyes', 'inputs': {{'image': 'p'}}}}",
      folder / "p.#.exr"));
  EXPECT_NEAR(*bench.run("a", 2).eye(Eye::Right).color.at(64, 48), 0.48f, 0.001f);
  bench.run("a", 3);
  EXPECT_EQ(bench.work(), Names{"a"}) << "the frames are measured once";
}

TEST(ColorNodes, GiveTheirFormulas)
{
  const float4 c(0.4f, 0.2f, 0.1f, 1.0f);
  const float4 half = c * 0.5f;
  EXPECT_TRUE(is_near(through("'type': 'exposure', 'stops': 2", half), {0.8f, 0.4f, 0.2f, 0.5f}));
  EXPECT_TRUE(is_near(through("'type': 'hue_saturation', 'hue': 120", half), {0.05f, 0.2f, 0.1f, 0.5f}));
  EXPECT_TRUE(is_near(through("'type': 'hue_saturation', 'saturation': 0, 'factor': 0.5", c),
                      {0.4f, 0.3f, 0.25f, 1}));
  EXPECT_TRUE(is_near(
      through("'type': 'color_balance', 'lift': [0.5, 0, 0], 'gain': [1, 2, 2.5], 'gamma': [1, 1, 2]", c),
      {0.7f, 0.4f, 0.5f, 1}));
  EXPECT_TRUE(is_near(
      through("'type': 'curves', 'red': [[0, 0], [0.4, 0.9], [1, 1]], 'blue': [[0.5, 1], [1, 0]]", half),
      {0.45f, 0.1f, 0.9f, 0.5f}));
  EXPECT_TRUE(is_near(through("'type': 'color_space', 'to': 'ACEScg'", {1, 0, 0, 1}),
                      {0.6131f, 0.0702f, 0.0206f, 1}, 1e-3f));
  EXPECT_TRUE(is_near(through("'type': 'premultiply', 'inverse': true", half), {0.4f, 0.2f, 0.1f, 0.5f}));
  EXPECT_TRUE(is_near(through("'type': 'set_alpha', 'alpha': 0.5", c), half));
  EXPECT_TRUE(
      is_near(through("'type': 'separate_color', 'model': 'hsv'", c), {1 / 18.0f, 1 / 18.0f, 1 / 18.0f, 1}));
  EXPECT_TRUE(is_near(through("'type': 'combine_color', 'blue': 3", float4(0.5f), "green"), {0, 0.5f, 3, 1}));
  EXPECT_TRUE(
      is_near(through("'type': 'math', 'operation': 'power', 'b': 2", float4(3.0f), "a"), {9, 9, 9, 1}));
  EXPECT_TRUE(is_near(through("'type': 'math', 'operation': 'divide'", c, "a"), {0, 0, 0, 1}));
  EXPECT_TRUE(is_near(through("'type': 'alpha_over', 'inputs': {'foreground': 'b'}", c, "background"),
                      {0.45f, 0.225f, 1.05f, 1}));
  EXPECT_TRUE(
      is_near(through("'type': 'mix', 'blend': 'multiply', 'factor': 1, 'inputs': {'b': 'b'}", c, "a"),
              {0.1f, 0.025f, 0.1f, 1}));
}

TEST(ColorNodes, AThirdOfATurnOfHueMovesEachChannelOn)
{
  // Every order of three channels, and every tie.
  const auto paint = [](int x, int) {
    const auto level = [&](int unit) { return 0.1f + 0.4f * float(x / unit % 3); };
    return float4(level(1), level(3), level(9), 1.0f);
  };
  Bench bench(painted({27, 1}, paint));
  const Pixels turned =
      bench.add("'h': {'type': 'hue_saturation', 'hue': 120, 'inputs': {'image': 'in'}}").color("h");
  for (int x = 0; x < 27; x++) {
    const float4 c = paint(x, 0);
    EXPECT_TRUE(is_near(pixel(turned, x, 0), {c.z, c.x, c.y, 1.0f})) << x;
  }
}

TEST(MatteNodes, KeyingRecoversAHalfTransparentSubject)
{
  const std::string keyer = "'type': 'keying', 'key_color': [0.1, 0.7, 0.1]";
  const float4 screen(0.1f, 0.7f, 0.1f, 1.0f);
  const float4 subject(0.5f, 0.4f, 0.3f, 1.0f);
  EXPECT_TRUE(is_near(through(keyer, screen), float4(0.0f)));
  EXPECT_TRUE(is_near(through(keyer, subject), subject));
  EXPECT_TRUE(is_near(through(keyer, mix(screen, subject, 0.3f)), subject * 0.3f));

  Bench bench(painted(int2(2), [&](int, int) { return subject; }));
  bench.add("'two': {'type': 'value', 'value': 2}, 'key': {" + keyer +
            ", 'inputs': {'image': 'in', 'core': 'two'}}");
  EXPECT_TRUE(is_near(pixel(bench.color("key"), 0, 0), subject));
}

TEST(MatteNodes, MasksHaveTheirShapesAreas)
{
  Bench bench(dot_at({0, 0}, {200, 100}));
  bench.add("'box': {'type': 'box_mask', 'size': [0.3, 0.255], 'center': [0.25, 0.75]}, 'oval': {'type': "
            "'ellipse_mask', 'rotation': 30}");
  EXPECT_TRUE(
      is_near(moments(bench.color("box")) * float4(1, 1, 1, 0), {60.0f * 25.5f, 50.0f, 25.0f, 0.0f}, 0.1f));
  EXPECT_NEAR(moments(bench.color("oval")).x, pi * 50.0f * 25.0f, 2.0f);
  EXPECT_EQ(*bench.color("oval").at(138, 28), 1.0f);
}

TEST(MixNodes, ZCombineShowsTheNearerInEachEye)
{
  Bench bench;
  bench.add("'card': {'type': 'color', 'color': [7, 7, 7]}, 'z': {'type': 'value', 'value': 1.5},"
            "'both': {'type': 'z_combine', 'inputs': {'a': 'in', 'b': 'card', 'depth_b': 'z'}}");
  EXPECT_EQ(*bench.run("both").eye(Eye::Left).color.at(0, 0), 0.2f);
  EXPECT_EQ(*bench.run("both").eye(Eye::Right).color.at(0, 0), 7.0f);
  EXPECT_EQ(*bench.run("both").eye(Eye::Right).find("depth")->at(0, 0), 1.5f);
}

TEST(FilterNodes, BlurIsAGaussianAtAnyWidth)
{
  Bench bench(painted({501, 3}, [](int x, int) { return float4(x == 247 ? 1.0f : 0.0f, 1, x < 3, 1); }));
  bench.add("'soft': {'type': 'blur', 'inputs': {'image': 'in'}}");
  for (const float sigma : {1.0f, 2.9f, 3.0f, 8.0f, 17.3f, 50.0f}) {
    bench.set(fmt::format("soft.sigma={}", sigma));
    const Pixels soft = bench.color("soft");
    const float peak = 1.0f / (sigma * std::sqrt(2.0f * pi));
    EXPECT_NEAR(std::sqrt(moments(soft).w), sigma, 0.005f * sigma);
    for (int x = 0; x < 501; x++) {
      ASSERT_NEAR(soft.at(x, 1)[0], peak * std::exp(-0.5f * square((x - 247) / sigma)), 0.01f * peak)
          << sigma;
      ASSERT_NEAR(soft.at(x, 1)[1], 1.0f, 1e-5f) << sigma;
      ASSERT_NEAR(soft.at(x, 1)[2], 0.5f * std::erfc((x - 2.5f) / (sigma * std::sqrt(2.0f))), 0.015f)
          << sigma;
    }
  }
}

TEST(FilterNodes, GlareAddsItsShareOfTheLightAboveTheThreshold)
{
  Bench bench(
      painted({200, 100}, [](int x, int y) { return float4(int2(x, y) == int2(100, 50) ? 11.0f : 0.0f); }));
  bench.add("'g': {'type': 'glare', 'shape': 'cross', 'inputs': {'image': 'in'}}");
  EXPECT_NEAR(moments(bench.color("g")).x, 11.0f + 0.5f * 10.0f, 0.01f);
  EXPECT_GT(*bench.color("g").at(106, 50), 100.0f * *bench.color("g").at(104, 54));
}

TEST(TransformNodes, PutADotWhereGeometrySays)
{
  const std::vector<std::tuple<std::string, int2, float2>> cases{
      {"'type': 'transform', 'x': 2.25, 'y': 3", {64, 32}, {42.75f, 13.5f}},
      {"'type': 'transform', 'angle': 90", {64, 32}, {32.5f, 7.5f}},
      {"'type': 'transform', 'scale': 2", {64, 32}, {49.0f, 17.0f}},
      {"'type': 'scale', 'factor': [2, 3]", {128, 96}, {81.0f, 49.5f}},
      {"'type': 'scale', 'mode': 'fit', 'size': [128, 128]", {128, 128}, {81.0f, 65.0f}},
      {"'type': 'scale', 'mode': 'fill', 'size': [64, 64]", {64, 64}, {49.0f, 33.0f}},
      {"'type': 'crop', 'left': 10, 'top': 2, 'bottom': 4", {54, 26}, {30.5f, 14.5f}},
      {"'type': 'crop', 'left': 10, 'keep_frame': true", {64, 32}, {40.5f, 16.5f}},
      {"'type': 'flip', 'horizontal': true, 'vertical': true", {64, 32}, {23.5f, 15.5f}}};
  for (const auto &[node, size, place] : cases) {
    Bench bench(dot_at({40, 16}));
    const image::Image result = bench.add("'n': {" + node + ", 'inputs': {'image': 'in'}}").run("n");
    const float4 found = moments(result.views()[0].color);
    EXPECT_EQ(result.size(), size) << node;
    EXPECT_LT((float2(found.y, found.z) - place).length(), 1e-3f) << node;
  }
}

TEST(TransformNodes, AMirroredPairKeepsItsDepth)
{
  Bench bench(pair_of(dot_at({20, 9}), dot_at({26, 9})));
  const image::Image flipped =
      bench.add("'f': {'type': 'flip', 'horizontal': true, 'inputs': {'image': 'in'}}").run("f");
  EXPECT_EQ(moments(flipped.eye(Eye::Right).color).y - moments(flipped.eye(Eye::Left).color).y, 6.0f);
}

} // namespace

} // namespace horopter::compositor
