#include "dome/geometry.hh"
#include "image/dome.hh"
#include "image/remap.hh"
#include "pictures.hh"

namespace horopter::image {
namespace {

using enum optics::CameraType;

const Format panorama{.size = {128, 64}, .lens = {Equirectangular}};

/// Each pixel holds the direction that it looks in.
View directions(const Format &format)
{
  const optics::Projection projection = projection_of(format);
  View view{Pixels::zeros(format.window(), 4)};
  for (int y = 0; y < format.size.y; y++) {
    for (int x = 0; x < format.size.x; x++) {
      if (const auto d = projection.direction({x + 0.5f, y + 0.5f})) {
        std::ranges::copy(std::array{d->x, d->y, d->z, 1.0f}, view.color.at(x, y));
      }
    }
  }
  return view;
}

Bytes grey(int2 size, int value)
{
  return painted(size, [&](int, int) { return Color{value, value, value}; });
}

WarpMesh mesh_of(std::string_view text)
{
  return parse_warp_mesh(text, "m.data");
}

constexpr std::string_view identity = "2\n2 2\n-2 -1 0 0 1\n2 -1 1 0 1\n-2 1 0 1 1\n2 1 1 1 1\n";

TEST(Reprojection, EveryPairKeepsDirections)
{
  const std::vector<Format> formats{
      panorama,
      {.size = {96, 96}, .lens = {.type = Equirectangular, .dome = {.longitude = {-90, 90}}}},
      {.size = {120, 90}, .lens = {.type = Fisheye, .dome = {.angle = 220, .tilt = -20}}},
      {.size = {100, 70}, .lens = {FisheyeFront}},
      {.size = {100, 70}, .lens = {FisheyeRear}},
      {.size = {144, 96}, .lens = {CubeMap}},
      {.size = {80, 50}}};
  for (const Format &from : formats) {
    for (const Format &to : formats) {
      const Pixels result = Remap(from, to).apply(directions(from), Blank::Transparent).color;
      const Pixels expected = directions(to).color;
      double sum = 0.0;
      float worst = 0.0f;
      int count = 0;
      for (size_t at = 0; at < result.sample_count(); at += 4) {
        const float *ours = &result.samples()[at];
        const float *exact = &expected.samples()[at];
        if (ours[3] > 0.0f) {
          const float error = length(float3(ours[0] - exact[0], ours[1] - exact[1], ours[2] - exact[2]));
          sum += error;
          worst = std::max(worst, error);
          count++;
        }
      }
      SCOPED_TRACE(fmt::format("from {} to {}", int(from.lens.type), int(to.lens.type)));
      // A source pixel spans about 0.04. Only at a rim, where there is no neighbour, may it be a pixel off.
      EXPECT_GT(count, 500);
      EXPECT_LT(sum / count, 0.002);
      EXPECT_LT(worst, from == panorama || from.lens.type == CubeMap ? 0.02f : 0.05f);
    }
  }
}

TEST(Reprojection, AgreesWithFfmpeg)
{
  const TemporaryFolder folder;
  const Pixels exact = directions(panorama).color;
  const Bytes source = painted(panorama.size, [&](int x, int y) {
    const float *d = exact.at(x, y);
    return Color{int(128 + 120 * d[0]), int(128 + 120 * d[1]), int(128 + 120 * d[2])};
  });
  save(folder / "a.png", DisplayImage(panorama, source));
  const Format fisheye{.size = int2(64), .lens = {.type = Fisheye, .dome = {.angle = 200, .tilt = 30}}};
  const Rect inside{int2(12), int2(40)};
  const Bytes theirs =
      read_by_ffmpeg(folder, "a.png", int2(64), 3, "v360=e:fisheye:h_fov=200:v_fov=200:pitch=30:w=64:h=64");
  EXPECT_LE(largest_difference(Remap(panorama, fisheye).apply(source).over(inside), theirs.over(inside)), 5);
  const Bytes cube = read_by_ffmpeg(folder, "a.png", {96, 64}, 3, "v360=e:c3x2:out_forder=lbrduf:w=96:h=64");
  EXPECT_LE(largest_difference(Remap(panorama, {.size = {96, 64}, .lens = {CubeMap}}).apply(source), cube),
            5);
}

TEST(Reprojection, AFisheyeIsRoundInAnyFrameAndHasNoDarkRim)
{
  const Format wide{.size = {320, 180}, .lens = {Fisheye}};
  const Bytes circle = Remap(panorama, wide).apply(grey(panorama.size, 255));
  EXPECT_NEAR(double(std::ranges::count(circle.samples(), 255)) / 3.0, pi * 90 * 90, 40.0);
  EXPECT_EQ(color_at(circle, 70, 90)[0], 255);
  EXPECT_EQ(color_at(circle, 69, 90)[0], 0);
  const Bytes back = Remap(wide, panorama).apply(circle);
  EXPECT_TRUE(std::ranges::all_of(back.samples(), [](int value) { return value == 0 || value == 255; }));
}

TEST(Reprojection, FineDetailBecomesItsMeanLight)
{
  const Format fine{.size = {768, 384}, .lens = {Equirectangular}};
  const Bytes checks =
      painted(fine.size, [](int x, int y) { return (x + y) % 2 == 0 ? Color{255, 255, 255} : Color{}; });
  const Remap remap(fine, {.size = int2(40), .lens = {Fisheye}});
  const Rect inside{int2(10), int2(20)};
  EXPECT_LE(
      largest_difference(to_bytes(remap.apply(View{to_pixels(checks)}).color, int2(40), {}, 3).over(inside),
                         grey(int2(20), 188)),
      6);
  EXPECT_LE(largest_difference(remap.apply(checks).over(inside), grey(int2(20), 188)), 6);
}

TEST(Reprojection, DepthIsNeverBlendedAndKeepsItsMeaning)
{
  View view = directions(panorama);
  view.passes[pass::depth] = {filled(panorama.window(), {2.0f})};
  const View flat = Remap(panorama, {.size = int2(31)}).apply(view);
  EXPECT_FLOAT_EQ(*flat.find(pass::depth)->at(15, 15), 2.0f);
  EXPECT_NEAR(*flat.find(pass::depth)->at(30, 15), 2.0f / std::hypot(1.0f, 15.0f / 15.5f), 1e-4f);
}

TEST(Panoramas, KeepTheirExtentInEveryFile)
{
  const TemporaryFolder folder;
  DisplayImage vr180 = marked_pair(1, int2(64));
  vr180.format.lens = {.type = Equirectangular, .dome = {.longitude = {-90, 90}}};
  DisplayImage whole = marked_pair();
  whole.format.lens = {Equirectangular};
  for (const DisplayImage &pair : {whole, vr180}) {
    for (const char *name : {"a.jpg", "a.png", "a.tif", "a.exr", "a.mpo", "a.mp4", "a.mov", "a.mkv"}) {
      save(folder / name, pair);
      EXPECT_EQ(Source({folder / name}).clip().format, pair.format) << name;
    }
  }
  const std::string one = "equirectangular\n128\n64\n32\n";
  EXPECT_EQ(tool(folder, "exiftool -q -s3 -ProjectionType -FullPanoWidthPixels -CroppedAreaImageWidthPixels "
                         "-CroppedAreaLeftPixels a_L.jpg a_R.png a_L.tif"),
            one + one + one);
  EXPECT_EQ(tool(folder, "exiftool -s3 -Stereoscopic3D -ProjectionBoundsLeft -ProjectionBoundsRight a.mp4"),
            "Stereoscopic Left-Right\n0.25\n0.25\n");
  EXPECT_TRUE(
      tool(folder, "ffprobe -v error -show_streams a.mkv").contains("projection=tiled equirectangular"));
}

TEST(WarpMesh, IdentityChangesNothing)
{
  const Bytes picture = noise({70, 35}, 3, 1);
  const Format format{.size = picture.size()};
  const WarpMesh mesh = mesh_of(identity);
  EXPECT_EQ(largest_difference(Remap(format, mesh, warped_size(mesh, format)).apply(picture), picture), 0);
  EXPECT_EQ(
      largest_difference(
          Remap({.size = format.size, .lens = {FisheyeFront}}, mesh, format.size).apply(picture), picture),
      0);
}

TEST(WarpMesh, AScrambledOneIsRefused)
{
  WarpMesh mesh{.counts = int2(17), .name = "m.data"};
  for (int y = 0; y < 17; y++) {
    for (int x = 0; x < 17; x++) {
      mesh.nodes.push_back({float2(x - 8, y - 8) / 8.0f, float2(x % 2, y % 2)});
    }
  }
  EXPECT_TRUE(fails_with([&] { Remap({.size = int2(128)}, mesh, int2(128)); }, {"m.data", "16 times over"}));
}

TEST(WarpMesh, InterpolatesAndDropsCells)
{
  const WarpMesh mesh =
      mesh_of("2\n3 2\n-2 -1 0 0 1\n0 -1 0.25 0 1\n2 -1 1 0 -1\n-2 1 0 1 0.5\n0 1 0.25 1 0.5\n2 1 1 1 0.5\n");
  const Format format{.size = int2(8)};
  const Pixels lookup = warp_lookup(mesh, format, {400, 200});
  EXPECT_NEAR(lookup.at(100, 50)[0], 0.125f, 0.001f);
  EXPECT_NEAR(lookup.at(100, 50)[1], 1.0f - 0.75f, 0.003f);
  EXPECT_NEAR(lookup.at(100, 50)[2], 0.625f, 0.002f);
  const Remap remap(format, mesh, {400, 200});
  const Bytes warped = remap.apply(grey(int2(8), 200));
  EXPECT_EQ(color_at(warped, 100, 50)[0], 125);
  EXPECT_EQ(largest_difference(warped.over({{200, 0}, int2(200)}), grey(int2(200), 0)), 0);
  EXPECT_LE(largest_difference(
                to_bytes(remap.apply(View{to_pixels(grey(int2(8), 200))}).color, {400, 200}, {}, 3), warped),
            1);
}

TEST(WarpMesh, ASeamClosesOnlyWhereItsEndsMeet)
{
  WarpMesh ring{.is_polar = true, .counts = {12, 2}};
  for (int index = 0; index < 24; index++) {
    const float2 position = float2(std::cos(radians(30.0f * index)), std::sin(radians(30.0f * index))) *
                            (index < 12 ? 0.2f : 1.0f);
    ring.nodes.push_back({position, position * 0.5f + float2(0.5f)});
  }
  const auto covers_seam = [&] {
    return warp_lookup(ring, {.size = int2(8)}, int2(100)).at(85, 58)[3] == 1.0f;
  };
  EXPECT_TRUE(covers_seam());
  ring.is_polar = false;
  EXPECT_FALSE(covers_seam());
  // A cell from the last column back to the first would fill the dropped half.
  const WarpMesh grid = mesh_of("1 4 2  -1 -1 0 0 1  0 -1 .5 0 1  .5 -1 .7 0 -1  1 -1 1 0 1  -1 1 0 1 1  0 1 "
                                ".5 1 1  .5 1 .7 1 -1  1 1 1 1 1");
  EXPECT_EQ(warp_lookup(grid, {.size = int2(8)}, int2(10)).at(8, 5)[3], 0.0f);
}

TEST(WarpMesh, AnyWhiteSpaceReadsTheSame)
{
  for (const char *text : {"\xef\xbb\xbf"
                           "2\r\n2\t2\r\n\r\n-2\t-1 0 0 1 \r\n+2 -1 1 0 1\r\n-2 1 0 1 1\r\n2. 1e0 1 1 1",
                           "2\r2 2\r-2 -1 0 0 1\r2 -1 1 0 1\r-2 1 0 1 1\r2 1 1 1 1\r",
                           "2 2 2 -2 -1 0 0 1 2 -1 1 0 1 -2 1 0 1 1 2 1 1 1 1"}) {
    EXPECT_TRUE(
        std::ranges::equal(mesh_of(text).nodes, mesh_of(identity).nodes, [](const auto &a, const auto &b) {
          return a.position == b.position && a.source == b.source && a.intensity == b.intensity;
        }));
  }
}

TEST(WarpMesh, ABrokenOneGetsItsLineNumber)
{
  for (const auto &[text, line] :
       {std::pair("2\n2 2\n-2 -1 0 0 1\n2 -1 1 0 1\n", "line 4"),
        std::pair("2\r\n2 2\r\n-2 -1 0 0 1\r\n2 -1 0,5 0 1\r\n", "line 4"),
        std::pair("2\n2 2\n-2 -1 0 0\n2 -1 1 0 1\n-2 1 0 1 1\n2 1 1 1 1\n", "line 3"),
        std::pair("2\n2 2\n-2 -1 0 0 nan\n", "line 3"), std::pair("2\n99999 99999\n", "line 2"),
        std::pair("", "line 1"), std::pair("\xff\xfe", "UTF-16")}) {
    EXPECT_TRUE(fails_with([&] { mesh_of(text); }, {"m.data", line})) << text;
  }
}

TEST(WarpMesh, AnotherAspectRatioIsReported)
{
  const test::Warnings warnings;
  report_misfit(mesh_of(identity), {200, 100});
  EXPECT_TRUE(warnings.messages.empty());
  report_misfit(mesh_of(identity), {400, 300});
  ASSERT_EQ(warnings.messages.size(), 1U);
  EXPECT_TRUE(warnings.messages.front().contains("aspect ratio of 2.000"));
}

/// Where a pixel's light lands, found by marching and not by the generator's closed forms. The projector is
/// level with the mirror's centre, or else pitched so as to be level.
float3 trace_to_dome(const MirrorRig &rig, float2 pixel)
{
  using Vector = Imath::V3d;
  const Vector mirror(rig.mirror_position);
  Vector point(rig.projector_position);
  const Vector forward = Vector(mirror.x - point.x, mirror.y - point.y, 0.0).normalized();
  const Vector up(0.0, 0.0, 1.0);
  const double across = pixel.x - 0.5 * rig.resolution.x;
  const double above = (0.5 + rig.lens_shift) * rig.resolution.y - pixel.y;
  Vector ray =
      (forward * double(rig.throw_ratio * rig.resolution.x) + forward.cross(up) * across + up * above)
          .normalized();
  for (int step = 0; step < 300; step++) {
    point += ray * ((point - mirror).length() - rig.mirror_radius);
  }
  const Vector normal = (point - mirror).normalized();
  ray -= normal * (2.0 * ray.dot(normal));
  point += ray * (3.0 * rig.dome_radius);
  for (int step = 0; step < 300; step++) {
    point -= ray * (point.length() - rig.dome_radius);
  }
  return normalize(float3(point));
}

TEST(MirrorMesh, LandsWithinATenthOfADegree)
{
  const std::vector<MirrorRig> rigs{{.resolution = {640, 360}},
                                    {.dome_radius = 6,
                                     .mirror_radius = 0.4f,
                                     .mirror_position = {0, -5.5f, 0},
                                     .projector_position = {0, -3.5f, 0.2f},
                                     .projector_pitch = degrees(std::atan(0.1f)),
                                     .throw_ratio = 2.4f,
                                     .lens_shift = 0.2f,
                                     .resolution = {480, 360}},
                                    {.dome_radius = 4,
                                     .mirror_position = {1.5f, -3, -0.3f},
                                     .projector_position = {1, -2, -0.3f},
                                     .throw_ratio = 1.9f,
                                     .resolution = {576, 360}}};
  const TemporaryFolder folder;
  for (const MirrorRig &rig : rigs) {
    write_warp_mesh(folder / "m.data", mirror_mesh(rig));
    const Format master{.size = int2(1000), .lens = {Fisheye}};
    const Pixels lookup = warp_lookup(read_warp_mesh(folder / "m.data"), master, rig.resolution);
    std::set<std::pair<int, int>> cells_lit;
    for (int y = 0; y < rig.resolution.y; y += 5) {
      for (int x = 0; x < rig.resolution.x; x += 5) {
        const float *place = lookup.at(x, y);
        const auto shown = projection_of(master).direction(float2(place[0], place[1]) * 1000.0f);
        if (place[3] > 0.0f && shown) {
          // The camera looks at the zenith, with the front at the bottom of its picture.
          const float3 meant(shown->x, -shown->y, -shown->z);
          ASSERT_LT(degrees(length(meant - trace_to_dome(rig, {x + 0.5f, y + 0.5f}))), 0.1f)
              << x << ", " << y;
          cells_lit.emplace(int(degrees(std::acos(std::min(meant.z, 1.0f))) / 10),
                            int(degrees(std::atan2(meant.x, meant.y)) / 10 + 18));
        }
      }
    }
    EXPECT_GT(cells_lit.size(), 9 * 36 * 2 / 3U);
  }
  EXPECT_TRUE(fails_with([] { mirror_mesh({.projector_pitch = 80}); }, {"misses the mirror"}));
}

TEST(AlignmentGrid, HasItsLinesAtWholeTensOfDegrees)
{
  const Bytes grid = alignment_grid(361, 180.5f).views().front();
  EXPECT_EQ(color_at(grid, 180, 330), (Color{0, 255, 0}));
  EXPECT_EQ(color_at(grid, 330, 180), (Color{255, 0, 0}));
  // 50 degrees from the zenith, and 55.
  EXPECT_EQ(color_at(grid, 180 + 60, 180 + 80)[2], 255);
  EXPECT_LT(color_at(grid, 180 + 66, 180 + 88)[2], 70);
}

TEST(RealMeshes, FillMostOfTheirFrame)
{
  SKIP_WITHOUT_SHARED_FILES();
  for (const char *name :
       {"standard_16x9.data", "16x9sampleidomewarpfile.mesh", "16x9perspectivewarpexample.mesh"}) {
    const Pixels lookup =
        warp_lookup(read_warp_mesh(test::shared_file("data/dome") / name), {.size = int2(8)}, {160, 90});
    EXPECT_GT(std::ranges::count(lookup.samples() | std::views::drop(3) | std::views::stride(4), 1.0f),
              160 * 90 / 2)
        << name;
  }
}

} // namespace
} // namespace horopter::image
