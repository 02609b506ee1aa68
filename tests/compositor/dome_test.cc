#include "base/files.hh"
#include "bench.hh"

namespace horopter::compositor {
namespace {

TEST(DomeNodes, APanoramasMiddleBecomesTheFisheyesCentre)
{
  Bench bench(painted({72, 36},
                      [](int x, int y) { return float4(5.0f * x - 177.5f, 87.5f - 5.0f * y, 0.0f, 1.0f); }));
  bench.add("'dome': {'type': 'reproject', 'from': {'type': 'equirectangular'}, 'to': {'type': 'fisheye', "
            "'dome': {'tilt': 20}},"
            " 'size': [45, 45], 'inputs': {'image': 'in'}}");
  const image::Image dome = bench.run("dome");
  EXPECT_EQ(dome.format.lens.type, optics::CameraType::Fisheye);
  // Red is the longitude and green the latitude, and a pixel is four degrees.
  EXPECT_TRUE(is_near(pixel(dome.views()[0].color, 22, 22), {0.0f, 20.0f, 0.0f, 1.0f}, 0.1f));
  EXPECT_TRUE(is_near(pixel(dome.views()[0].color, 22, 32), {0.0f, -20.0f, 0.0f, 1.0f}, 0.1f));
  EXPECT_TRUE(is_near(pixel(dome.views()[0].color, 0, 0), float4(0.0f)));
}

TEST(DomeNodes, AWarpFollowsItsMeshFile)
{
  const test::TemporaryFolder folder;
  write_file(folder / "m.data", "2 2 2  -2 -1 0 0 1  2 -1 1 0 1  -2 1 0 1 1  2 1 1 1 1");
  Bench bench(painted({8, 4}, [](int x, int) { return float4(float(x), 0.0f, 0.0f, 1.0f); }));
  bench.add(fmt::format("'warp': {{'type': 'warp', 'mesh': '{}', 'inputs': {{'image': 'in'}}}}",
                        folder / "m.data"));
  EXPECT_EQ(pixel(bench.color("warp"), 1, 1).x, 1.0f);
  write_file(folder / "m.data", "2 2 2  -2 -1 1 0 1  2 -1 0 0 1  -2 1 1 1 1  2 1 0 1 1\n");
  EXPECT_EQ(pixel(bench.color("warp"), 1, 1).x, 6.0f);
}

} // namespace
} // namespace horopter::compositor
