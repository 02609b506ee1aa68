#include "bench.hh"

#include "image/delivery.hh"

namespace horopter::compositor {

namespace {

using test::fails_with;

bool same(const Pixels &a, const Pixels &b)
{
  return std::ranges::equal(a.samples(), b.samples());
}

void write(const Path &pattern, int frame, float light, int2 size = {8, 4})
{
  const image::Image picture(
      {size}, image::View{painted(size, [&](int, int) { return float4(light, light, light, 1); })});
  image::Delivery delivery({pattern}, {}, {.format = picture.format, .frames = {frame}});
  delivery.write(frame, picture);
  delivery.finish();
}

constexpr const char *chain = "'a': {'type': 'exposure', 'stops': 1, 'inputs': {'image': 'in'}},"
                              "'soft': {'type': 'blur', 'inputs': {'image': 'a'}},"
                              "'b': {'type': 'hue_saturation', 'hue': 20, 'inputs': {'image': 'soft'}},"
                              "'c': {'type': 'color_balance', 'inputs': {'image': 'b'}},"
                              "'d': {'type': 'exposure', 'inputs': {'image': 'c'}}";

TEST(Engine, RunsOfPixelNodesMakeOnePass)
{
  Bench bench;
  bench.add(chain).run("d", 1, dna::EyeChoice::Left);
  EXPECT_EQ(bench.work(), (Names{"a", "b+c+d", "in", "soft"}));
}

TEST(Engine, ATweakRecomputesOnlyWhatLiesAfterIt)
{
  Bench bench;
  bench.add(chain).run("d");
  bench.set("soft.sigma=2");
  bench.run("d");
  EXPECT_EQ(bench.work(), (Names{"b+c+d", "b+c+d", "soft", "soft"}));
  // The first tweak inside a run cuts it there.
  bench.set("d.stops=1");
  bench.run("d");
  EXPECT_EQ(bench.work(), (Names{"b+c", "b+c", "d", "d"}));
  bench.set("d.stops=2");
  bench.run("d");
  EXPECT_EQ(bench.work(), (Names{"d", "d"}));
  bench.set("d.position=5,5");
  bench.run("d", 7);
  EXPECT_EQ(bench.work(), Names());
}

TEST(Engine, AMonoBranchIsComputedOnce)
{
  Bench bench;
  bench.add("'mask': {'type': 'ellipse_mask'}, 'soft': {'type': 'blur', 'inputs': {'image': 'mask'}},"
            "'cut': {'type': 'set_alpha', 'inputs': {'image': 'in', 'alpha': 'soft'}}");
  EXPECT_TRUE(bench.run("cut").is_stereo());
  EXPECT_EQ(bench.work(), (Names{"cut", "cut", "in", "in", "mask", "soft"}));
  EXPECT_EQ(bench.run("soft").eyes(), image::Eyes::Mono);
}

TEST(Engine, AnyBudgetAndAnyHistoryOfTweaksGiveTheSamePixels)
{
  EXPECT_TRUE(rc::check([] {
    const auto budget = *rc::gen::element<size_t>(0, 100'000, 1 << 30);
    Bench edited(marked_pair(), budget);
    edited.add(chain);
    for (int tweak = 0; tweak < 4; tweak++) {
      edited.set(fmt::format(
          "{}={}", *rc::gen::element("a.stops", "soft.sigma", "b.hue", "c.factor", "d.right_eye.stops"),
          *rc::gen::element(0.0, 0.5, 1.0)));
      edited.run(*rc::gen::element("b", "d"), 1,
                 *rc::gen::element(dna::EyeChoice::Left, dna::EyeChoice::Both));
      RC_ASSERT(edited.compositor.memory_used() <= budget);
    }
    Bench fresh;
    fresh.shot = edited.shot;
    for (const Eye eye : image::both_eyes) {
      RC_ASSERT(same(edited.run("d").eye(eye).color, fresh.run("d").eye(eye).color));
    }
  }));
}

TEST(Engine, OneEyeAloneKnowsWhichItIsAndStillReadsTheOther)
{
  Bench bench;
  bench.add("'swap': {'type': 'swap_eyes', 'inputs': {'image': 'in'}}");
  const image::Image left = bench.run("swap", 1, dna::EyeChoice::Left);
  EXPECT_EQ(left.eyes(), image::Eyes::Left);
  EXPECT_TRUE(same(left.eye(Eye::Left).color, marked_pair().eye(Eye::Right).color));
  EXPECT_EQ(bench.compositor.outline(bench.shot, {}, "swap", dna::EyeChoice::Left).rendered,
            (image::PerEye<bool>{false, true}));
}

TEST(Engine, ParametersAreKeyframedAndSplitPerEye)
{
  Bench bench(painted({4, 4}, [](int, int) { return float4(1.0f); }));
  bench.add("'gain': {'type': 'exposure', 'right_eye': {'stops': -1}, 'inputs': {'image': 'in'}}");
  bench.set("gain.stops@1=0");
  bench.set("gain.stops@3=2");
  const image::Image middle = bench.run("gain", 2);
  EXPECT_FLOAT_EQ(*middle.eye(Eye::Left).color.at(0, 0), 2.0f);
  EXPECT_FLOAT_EQ(*middle.eye(Eye::Right).color.at(0, 0), 0.5f);
}

TEST(Engine, AMutedNodePassesItsFirstInput)
{
  Bench bench;
  bench.add("'gain': {'type': 'exposure', 'stops': 3, 'muted': true, 'inputs': {'image': 'in'}}");
  EXPECT_TRUE(same(bench.run("gain").eye(Eye::Right).color, marked_pair().eye(Eye::Right).color));
}

TEST(Engine, FaultsNameTheirNode)
{
  Bench bench;
  bench.add(
      "'a': {'type': 'blur', 'inputs': {'image': 'b'}}, 'b': {'type': 'blur', 'inputs': {'image': 'a'}},"
      "'lone': {'type': 'blur'}, 'typo': {'type': 'blur', 'inputs': {'image': 'lon'}},"
      "'socket': {'type': 'blur', 'inputs': {'imag': 'in'}}, 'plate': {'type': 'image', 'path': 'gone.exr'},"
      "'after': {'type': 'blur', 'inputs': {'image': 'plate'}}, 'normal': {'type': 'viewer', 'inputs': "
      "{'image': 'in.normal'}},"
      "'huge': {'type': 'scale', 'factor': [1000, 1000], 'inputs': {'image': 'in'}}");
  EXPECT_TRUE(fails_with([&] { bench.run("a"); }, {"node 'a'", "cycle: a -> b -> a"}));
  EXPECT_TRUE(fails_with([&] { bench.run("lone"); }, {"node 'lone'", "'image'"}));
  EXPECT_TRUE(fails_with([&] { bench.run("typo"); }, {"node 'typo'", "'lon'", "'lone'"}));
  EXPECT_TRUE(fails_with([&] { bench.run("socket"); }, {"node 'socket'", "'imag'"}));
  EXPECT_TRUE(fails_with([&] { bench.run("after"); }, {"node 'plate'", "gone.exr"}));
  EXPECT_TRUE(fails_with([&] { bench.run("normal"); }, {"node 'in'", "no normal pass"}));
  EXPECT_TRUE(fails_with([&] { bench.run("huge"); }, {"node 'huge'", "64000x32000"}));
  const auto faults = bench.compositor.faults(bench.shot, 1);
  EXPECT_EQ(std::ranges::to<Names>(std::views::keys(faults)),
            (Names{"a", "b", "huge", "lone", "plate", "socket", "typo"}));
}

TEST(Engine, AChainOfDiamondsTakesLinearTimeAndALongerOneIsRefused)
{
  Bench bench(marked_pair(), 0);
  for (int link = 0; link < 600; link++) {
    bench.add(fmt::format("'n{0}': {{'type': 'mix', 'inputs': {{'a': '{1}', 'b': '{1}'}}}}", link,
                          link == 0 ? "in" : fmt::format("n{}", link - 1)));
  }
  bench.run("n450");
  EXPECT_EQ(bench.work().size(), 2U * 452);
  EXPECT_TRUE(fails_with([&] { bench.run("n599"); }, {"500 nodes in a row"}));
}

TEST(Engine, PlatesFollowTheirFilesAndGiveTheFrames)
{
  const test::TemporaryFolder folder;
  const Path pattern = folder / "p.####.exr";
  write(pattern, 11, 1.0f);
  write(pattern, 12, 2.0f);
  Bench bench;
  bench.add(fmt::format("'p': {{'type': 'image', 'path': '{}', 'frame_offset': 10}}", pattern));
  EXPECT_EQ(bench.compositor.outline(bench.shot, {}, "p", dna::EyeChoice::Both).clip.frames,
            (std::vector{1, 2}));
  EXPECT_EQ(*bench.color("p", 2).at(0, 0), 2.0f);
  EXPECT_TRUE(fails_with([&] { bench.run("p", 3); }, {"node 'p'", "p.0013.exr"}));

  write(pattern, 13, 3.0f);
  EXPECT_EQ(*bench.color("p", 3).at(0, 0), 3.0f);
  write(pattern, 13, 4.0f);
  std::filesystem::last_write_time(folder / "p.0013.exr",
                                   std::filesystem::file_time_type::clock::now() + std::chrono::seconds(1));
  EXPECT_EQ(*bench.color("p", 3).at(0, 0), 4.0f);
  bench.set("p.hold=true");
  EXPECT_EQ(*bench.color("p", 50).at(0, 0), 4.0f);
}

TEST(Engine, AMovieThatIsReplacedShowsInFramesNotSeenBefore)
{
  const test::TemporaryFolder folder;
  const auto write_movie = [&](float light, int2 size) {
    const image::Image picture(
        {size}, image::View{painted(size, [&](int, int) { return float4(light, light, light, 1); })});
    image::Delivery delivery({folder / "m.mp4"}, {}, {.format = picture.format, .frames = {1, 2}});
    delivery.write(1, picture);
    delivery.write(2, picture);
    delivery.finish();
  };
  write_movie(0.1f, int2(16));
  Bench bench;
  bench.add(fmt::format("'p': {{'type': 'image', 'path': '{}'}}", folder / "m.mp4"));
  EXPECT_NEAR(*bench.color("p", 1).at(0, 0), 0.1f, 0.02f);
  write_movie(0.8f, int2(32));
  EXPECT_NEAR(*bench.color("p", 2).at(0, 0), 0.8f, 0.02f);
}

TEST(Engine, ABatchKeepsOnlyWhatItsNextFrameStartsFrom)
{
  const test::TemporaryFolder folder;
  const Path pattern = folder / "p.####.exr";
  const std::vector frames{1, 3, 5};
  for (const int frame : frames) {
    write(pattern, frame, float(frame));
  }
  Bench bench;
  bench.add(fmt::format("'p': {{'type': 'image', 'path': '{}'}}", pattern))
      .add("'soft': {'type': 'blur', 'inputs': {'image': 'p'}}, 'mask': {'type': 'box_mask'},"
           "'once': {'type': 'blur', 'inputs': {'image': 'mask'}}, 'twice': {'type': 'blur', 'inputs': "
           "{'image': 'once'}},"
           "'cut': {'type': 'set_alpha', 'inputs': {'image': 'soft', 'alpha': 'twice'}}");
  Compositor batch(Compositor::Use::Batch);
  batch.outline(bench.shot, frames, "cut", dna::EyeChoice::Both);
  for (const int frame : frames) {
    EXPECT_TRUE(same(batch.evaluate(bench.shot, frame, "cut").views()[0].color,
                     Compositor().evaluate(bench.shot, frame, "cut").views()[0].color));
    EXPECT_EQ(batch.last_work().size(), frame == 1 ? 6U : 3U);
    EXPECT_EQ(batch.memory_used(), frame == 5 ? 0 : 8 * 4 * sizeof(float));
  }
}

TEST(Graph, LinksRefuseCyclesAndRemovalUnlinks)
{
  dna::Shot shot;
  const std::string first = add_node(shot, "split");
  const std::string second = add_node(shot, "split");
  link(shot, {first, "right"}, {second, "image"});
  EXPECT_EQ(resolve_link(shot.compositor, shot.compositor.nodes.at(second).inputs.at("image")),
            (Port{first, "right"}));
  EXPECT_TRUE(fails_with([&] { link(shot, {second, "left"}, {first, "image"}); }, {"cycle"}));
  EXPECT_TRUE(fails_with([&] { add_node(shot, "blurr"); }, {"'blur'"}));
  remove_nodes(shot, Names{first});
  EXPECT_TRUE(shot.compositor.nodes.at(second).inputs.empty());
}

TEST(Graph, CopiesKeepTheirKeyframesAndInnerLinks)
{
  Bench bench;
  bench.add(chain).set("soft.sigma@5=9");
  const Names copies = paste_nodes(bench.shot, copy_nodes(bench.shot, Names{"a", "soft"}));
  ASSERT_EQ(copies, (Names{"a.001", "soft.001"}));
  EXPECT_TRUE(bench.shot.compositor.nodes.at("a.001").inputs.empty());
  link(bench.shot, {"in", "image"}, {"a.001", "image"});
  EXPECT_NE(bench.shot.animation.find("compositor.nodes.soft.001.sigma"), nullptr);
  EXPECT_TRUE(same(bench.color("soft.001"), bench.color("soft")));
  EXPECT_TRUE(fails_with([&] { paste_nodes(bench.shot, "a shopping list"); }, {"no nodes"}));
}

} // namespace

} // namespace horopter::compositor
