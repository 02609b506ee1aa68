#include "image/delivery.hh"
#include "shots.hh"

namespace horopter::test {

namespace {

using image::Eye;
using namespace std::literals;

std::string repeated(std::string_view text, int count)
{
  return std::views::repeat(text, count) | std::views::join | std::ranges::to<std::string>();
}

template<typename... Numbers> std::string little_endian(Numbers... numbers)
{
  return (std::string(reinterpret_cast<const char *>(&numbers), sizeof(numbers)) + ...);
}

/// Each command has 500 MB and 10 seconds of processor time.
struct Limits : InFolder {
  Limits()
  {
    wrapper = {"prlimit", "--cpu=10"};
    // A sanitizer reserves terabytes.
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
    wrapper.emplace_back("--data=500000000");
#endif
    write_file(folder / "a.ppm", "P6 2 2 255\n" + std::string(12, 'a'));
    write_shot("ball.hshot", rolling_ball);
  }

  /// The threads' stacks count as memory.
  void expect_limit(const std::string &line, const std::string &cause, int status = 1) const
  {
    expect_refusal(status, line + " --threads 2", cause);
  }

  /// A copy of a valid file, with the bytes at `offset` after `mark` replaced.
  void write_patched(const Path &name, std::string_view mark, size_t offset, const std::string &bytes) const
  {
    horopter("convert a.ppm --threads 2 -o", {name});
    std::string file = read_file(folder / name);
    write_file(folder / name, file.replace(file.find(mark) + mark.size() + offset, bytes.size(), bytes));
  }
};

TEST_F(Limits, OfAPicturesSize)
{
  const std::string limit = "600 million";
  write_file(folder / "wide.ppm", "P6 65510 1 255\n" + std::string(3 * 65510, 'a'));
  expect_limit("convert wide.ppm -o o.png", limit);
  write_patched("huge.png", "IHDR", 0, "\0\0\xea\x60\0\0\xea\x60"s);
  expect_limit("convert huge.png -o o.png", limit);
  expect_limit("render ball.hshot --set world.image=huge.png -o o.png", limit);
  write_patched("huge.jpg", "\xff\xc0", 3, "\xea\x60\xea\x60");
  expect_limit("convert huge.jpg -o o.png", limit);
  write_patched("huge.exr", "displayWindow\0box2i\0"sv, 12, little_endian(59999, 59999));
  expect_limit("convert huge.exr -o o.png", limit);

  expect_limit("convert a.ppm --size 30000x30000 -o o.png", limit);
  expect_limit("render ball.hshot --size 32768x32768 -o o.png", limit);
  expect_limit("render ball.hshot --size 40000x10 -o o.png", "32768", 2);
  expect_limit("dome grid --size 32768x32768 -o o.png", limit);
  write_shot("scale.hshot", R"("compositor": {"nodes": {"in": {"type": "image", "path": "a.ppm"},
      "big": {"type": "scale", "mode": "stretch", "size": [30000, 30000], "inputs": {"image": "in"}},
      "out": {"type": "composite", "inputs": {"image": "big"}}}})");
  expect_limit("composite scale.hshot -o o.png", "the whole at most");
}

TEST_F(Limits, AFewBytesThatPromiseGigabytesAreRefusedUnread)
{
  write_patched("a.png", "IHDR", 0, "\0\0\x4e\x20\0\0\x4e\x20"s);
  write_patched("a.jpg", "\xff\xc0", 3, "\x4e\x20\x4e\x20");
  write_patched("a.exr", "dataWindow\0box2i\0"sv, 12, little_endian(19999, 19999));
  for (const std::string name : {"a.png", "a.jpg", "a.exr"}) {
    expect_limit("convert " + name + " -o o.tif", name + ": the file is cut off or damaged");
  }

  std::string tiff = "II*\0"s + little_endian(8, uint16_t(7));
  for (const auto &[tag, value] : std::map<uint16_t, int>{
           {256, 20000}, {257, 20000}, {258, 8}, {262, 1}, {273, 8}, {277, 1000}, {279, 10}}) {
    tiff += little_endian(tag, uint16_t(4), 1, value);
  }
  write_file(folder / "channels.tif", tiff + little_endian(0));
  expect_limit("convert channels.tif -o o.png", "channels.tif");

  write_file(folder / "a.data", "2\n4000 4000\n0 0 0 0 1\n");
  expect_limit("convert a.ppm --warp a.data -o o.png", "a.data: line");
  write_file(folder / "a.ply",
             "ply\nformat ascii 1.0\nelement vertex 2000000000\nproperty float x\nend_header\n1\n");
  expect_limit("info a.ply", "cut off");
  write_file(
      folder / "a.gltf",
      R"({"asset": {"version": "2.0"}, "accessors": [{"type": "VEC3", "componentType": 5126, "count": 5000000}],
                 "nodes": [{"mesh": 0}], "meshes": [{"primitives": [)" +
          repeated(R"({"attributes": {"POSITION": 0}}, )", 1000) + "{}]}]}");
  expect_limit("info a.gltf", "unpack");
}

TEST_F(Limits, OfFrames)
{
  expect_limit("render ball.hshot --frames 1-2000000000 -o #.png", "1000000", 2);
  expect_limit("render ball.hshot --set scene.frame_end=2000000 -o #.png", "1000000", 2);
  expect_limit("render ball.hshot --set camera.lens@1e30=20 -o #.png", "1000000", 2);
  for (const char *name : {"f.1.ppm", "f.2000000000.ppm"}) {
    std::filesystem::copy(folder / "a.ppm", folder / name);
  }
  expect_limit("convert f.#.ppm -o o.mp4", "the limit is 10000000");
}

TEST_F(Limits, OfAShotsSizeNodesAndNesting)
{
  write_file(folder / "large.hshot", "");
  std::filesystem::resize_file(folder / "large.hshot", uintmax_t(20) << 30);
  expect_limit("info large.hshot", "256 MB");

  const auto write_chain = [&](int count) {
    std::string nodes = R"("0": {"type": "image", "path": "a.ppm"})";
    for (int i = 1; i < count; i++) {
      nodes += fmt::format(R"(, "{}": {{"type": "{}", "inputs": {{"image": "{}"}}}})", i,
                           i + 1 < count ? "exposure" : "composite", i - 1);
    }
    write_shot("chain.hshot", R"("compositor": {"nodes": {)" + nodes + "}}");
  };
  write_chain(10'001);
  expect_limit("info chain.hshot", "10000 nodes");
  write_chain(10'000);
  expect_limit("composite chain.hshot -o o.png", "500 nodes in a row");

  write_shot("deep.hshot", R"("camera": )" + repeated(R"({"a": )", 1'000'000));
  write_file(folder / "deep.gltf", repeated("[", 1'000'000));
  expect_limit("info deep.hshot", "nested more than 64");
  expect_limit("info deep.gltf", "nested more than 64");
}

TEST_F(Limits, ALongLineOfParentsAndALongWordTakeLittleTime)
{
  std::string nodes;
  for (int i = 1; i < 5000; i++) {
    nodes += fmt::format(R"({{"children": [{}]}}, )", i);
  }
  write_file(folder / "line.gltf", R"({"asset": {"version": "2.0"}, "nodes": [)" + nodes + "{}]}");
  horopter("save line.gltf --threads 2 -o line.hshot");
  write_shot("word.hshot", fmt::format(R"("objects": {{"{0}a": {{}}}}, "animation": {{"objects.{0}b": []}})",
                                       repeated("x.", 500'000)));
  expect_limit("info word.hshot", "word.hshot");
}

struct BadInput : InFolder {
  const std::string small = " --size 32x24 --set render.samples=4 --set render.denoise=false --frames 1 ";
};

TEST_F(BadInput, ANanPixelIsReportedAndSpreadsNowhere)
{
  const image::Format format{{64, 32}};
  image::Pixels color = image::Pixels::zeros(format.window(), 4);
  std::ranges::fill(color.samples(), 1.0f);
  std::fill_n(color.at(5, 5), 4, std::nanf(""));
  std::fill_n(color.at(9, 5), 3, -infinity);
  *color.at(7, 7) = infinity;
  for (const std::string type : {"exr", "tif"}) {
    image::Delivery delivery({folder / ("bad." + type)}, {.bit_depth = 32},
                             {.format = format, .frames = {1}});
    delivery.write(1, image::Image(format, image::View{color}));
    delivery.finish();
    write_shot("blur.hshot",
               R"("compositor": {"nodes": {"in": {"type": "image", "path": "bad.)" + type + R"("},
        "soft": {"type": "blur", "sigma": 4, "inputs": {"image": "in"}},
        "out": {"type": "composite", "inputs": {"image": "soft"}}}})");
    const Warnings none;
    EXPECT_TRUE(horopter("composite blur.hshot -o out.exr")
                    .err.contains("bad." + type + ": has colours that are NaN"));
    EXPECT_NEAR(picture("out.exr").views().front().color.at(55, 25)[1], 1.0f, 0.01f);
    EXPECT_TRUE(none.messages.empty());
  }
}

TEST_F(BadInput, EmptyScenesAndDegenerateTrianglesShowTheSky)
{
  write_file(folder / "empty.hshot", R"({"format": "horopter-shot"})");
  write_file(folder / "empty.gltf", R"({"asset": {"version": "2.0"}})");
  write_file(folder / "flat.obj", "v 0 0 0\nv 0 0 0\nv 1 1 1\nv nan 0 0\nf 1 2 3\nf 1 1 1\nf 1 3 4\n");
  const Warnings none;
  for (const std::string scene : {"empty.hshot", "empty.gltf", "flat.obj"}) {
    for (const std::string verb : {"render ", "preview "}) {
      horopter(verb + scene + small + "--set world.color=0.25 -o a.exr");
      for (const Eye eye : image::both_eyes) {
        EXPECT_NEAR(picture("a.exr").eye(eye).color.at(16, 12)[1], 0.25f, 0.01f) << verb << scene;
      }
    }
    EXPECT_TRUE(horopter("check " + scene).out.contains("sees no surface"));
    expect_refusal(1, "solve " + scene + " -o a.hshot", "no depth to fit");
  }
  EXPECT_TRUE(none.messages.empty());
}

TEST_F(BadInput, ZeroInterocularGivesTwoLikeEyesAndIsCalledFlat)
{
  write_shot("ball.hshot", rolling_ball);
  const std::string zero = "ball.hshot --set camera.stereo.interocular_distance=0";
  const Warnings none;
  for (const std::string verb : {"render ", "preview "}) {
    for (const char *type : {"perspective", "fisheye"}) {
      horopter(verb + zero + small + "-o a.exr --set camera.type=" + type);
      const image::Image pair = picture("a.exr");
      EXPECT_GT(std::ranges::max(pair.eye(Eye::Left).color.samples() | std::views::stride(4)), 0.01f);
      EXPECT_TRUE(
          std::ranges::equal(pair.eye(Eye::Left).color.samples(), pair.eye(Eye::Right).color.samples()))
          << verb << type;
    }
  }
  EXPECT_TRUE(none.messages.empty());
  const Outcome checked = attempt("check " + zero);
  EXPECT_TRUE(checked.status == 1 && checked.out.contains("flat")) << checked.out;
}

TEST_F(BadInput, ASceneThatIsCutOffIsRefusedByName)
{
  std::map<std::string, std::string> files;
  const auto ply = [](const char *format) {
    return fmt::format(
        "ply\nformat {} 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 40\nproperty list uchar int vertex_indices\nend_header\n",
        format);
  };
  const std::string corners = little_endian(0.0f, 0.0f, 0.0f, 1.0f, 0.0f, 0.0f, 0.0f, 1.0f, 0.0f);
  files["text.ply"] = ply("ascii") + "0 0 0\n1 0 0\n0 1 0\n" + repeated("3 0 1 2\n", 40);
  files["binary.ply"] = ply("binary_little_endian") + corners + repeated(little_endian('\3', 0, 1, 2), 40);
  files["text.stl"] =
      "solid a\n" +
      repeated(
          "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n",
          10) +
      "endsolid a\n";
  files["binary.stl"] =
      std::string(80, ' ') + little_endian(10) + repeated(std::string(12, '\0') + corners + "  ", 10);
  files["a.gltf"] = read_file("tests/fuzz/inputs/gltf/text");
  files["a.glb"] = read_file("tests/fuzz/inputs/gltf/binary");
  files["a.hshot"] = R"({"format": "horopter-shot", )" + rolling_ball + "}";
  for (const Path real : {"scenes/fbx/maya_camera_light_axes_y_up_7700_ascii.fbx",
                          "scenes/fbx/maya_camera_light_axes_y_up_7700_binary.fbx", "volumes/sphere.vdb"}) {
    if (std::filesystem::exists(shared_file("data") / real)) {
      files[real.filename()] = read_file(shared_file("data") / real);
    }
  }
  for (const auto &[name, bytes] : files) {
    write_file(folder / name, bytes);
    horopter("info " + name);
    for (const size_t percent : {0, 15, 40, 90}) {
      write_file(folder / name, bytes.substr(0, bytes.size() * percent / 100));
      expect_refusal(1, "info " + name, name + ": ");
    }
  }
  write_file(folder / "a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2");
  EXPECT_TRUE(horopter("info a.obj").err.contains("a.obj: its last line has no end"));
}

} // namespace

} // namespace horopter::test
