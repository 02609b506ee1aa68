#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "shots.hh"

namespace horopter::test {

namespace {

namespace fs = std::filesystem;

const std::string tetrahedron =
    "v 0 0 0\nv 1.5 0 0\nv 0 1.5 0\nv 0 0 1.5\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n";
const std::string half_mesh = "2\n2 2\n-1 -1 0 0 0.5\n1 -1 1 0 0.5\n-1 1 0 1 0.5\n1 1 1 1 0.5\n";

struct UsersFiles : InFolder {
  /// A shot with a scene, its material file and a warp mesh, whose names all start with `stem`.
  void write_project(const Path &stem, const std::function<std::string(std::string)> &saved_as) const
  {
    const std::string name = stem.filename();
    const auto write = [&](const char *extension, const std::string &text) {
      write_file(folder / (stem.native() + extension), saved_as(text));
    };
    write(".mtl", "newmtl Paint\nKd 0.75 0.25 0.125\n");
    write(".obj", fmt::format("mtllib {}.mtl\nusemtl Paint\n{}", name, tetrahedron));
    write(".data", half_mesh);
    write(".hshot", fmt::format(R"({{
"format": "horopter-shot",
"sources": {{"set": {{"path": {}}}}},
"render": {{"resolution": [24, 24], "samples": 2, "denoise": false}},
"camera": {{"lens": 35.5, "dome": {{"warp_mesh": {}}}}}
}}
)",
                                rna::Json(name + ".obj").dump(), rna::Json(name + ".data").dump()));
  }

  void SetUp() override
  {
    write_project("clean", std::identity());
    horopter("render clean.hshot -o clean.exr");
  }
};

std::string with_line_ends(const std::string &text, std::string_view ending)
{
  return std::views::split(text, '\n') | std::views::join_with(ending) | std::ranges::to<std::string>();
}

TEST_F(UsersFiles, ReadTheSameHoweverAnEditorSavedThem)
{
  for (const auto &[start, ending] : {std::pair("", "\r\n"), std::pair("\xef\xbb\xbf", "\r\n"),
                                      std::pair("\n\n", "\n\n"), std::pair("", " \t \n")}) {
    write_project("saved", [&](const std::string &text) { return start + with_line_ends(text, ending); });
    const Outcome outcome = horopter("render saved.hshot -o saved.exr");
    EXPECT_FALSE(outcome.err.contains("warning")) << outcome.err;
    EXPECT_TRUE(same_pixels(picture("saved.exr"), picture("clean.exr"))) << rna::Json(ending).dump();
  }
  write_file(folder / "wide.hshot", std::string("\xff\xfe{\0}\0", 6));
  expect_refusal(1, "info wide.hshot", "UTF-16");
}

TEST_F(UsersFiles, PathsMayStartAtHomeOrHaveBackslashes)
{
  write_project("home/set/room", std::identity());
  wrapper = {"env", "HOME=" + (folder / "home").string()};
  horopter("render ~/set/room.hshot -o ~/a.exr");
  horopter("render clean.hshot --set render.output=~/b.exr");
  for (const char *name : {"home/a.exr", "home/b.exr"}) {
    EXPECT_TRUE(same_pixels(picture(name), picture("clean.exr")));
  }
  write_shot("typed.hshot", R"("sources": {"set": {"path": "home\\set\\room.obj"}},
      "render": {"output": "out\\typed.exr"})");
  horopter("render typed.hshot --size 8x8");
  EXPECT_TRUE(picture("out/typed.exr").is_stereo());
}

TEST_F(UsersFiles, TwoFramesOfOneEyeAreNotSilentlyAPair)
{
  horopter("render clean.hshot --frames 1-2 -o %V/a.#.png");
  EXPECT_TRUE(horopter("convert left/a.1.png left/a.2.png -o b.mpo").err.contains("both named as left eyes"));
  EXPECT_FALSE(horopter("convert left/a.1.png right/a.1.png -o b.mpo").err.contains("warning"));
}

TEST_F(UsersFiles, ATextureThatIsCutOffIsNamedOnceAndCountsAsMissing)
{
  horopter("convert clean.exr --to left --size 256x256 -o whole.jpg");
  const std::string whole = read_file(folder / "whole.jpg");
  write_file(folder / "clean.mtl", "newmtl Paint\nKd 0.1 0.8 0.1\nmap_Kd paint.jpg\nmap_Ke paint.jpg\n");
  const std::array corners{0.0f, 0.0f, 0.0f, 1.0f, 0.0f, 0.0f, 0.0f, 1.0f, 0.0f};
  write_file(folder / "clean.bin", {reinterpret_cast<const char *>(corners.data()), sizeof(corners)});
  write_file(folder / "clean.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
      "buffers": [{"uri": "clean.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
                    {"bufferView": 0, "componentType": 5126, "type": "VEC2", "count": 3, "byteOffset": 12}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
      "images": [{"uri": "paint.jpg"}], "textures": [{"source": 0}],
      "materials": [{"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]})");
  for (const std::string job : {"render clean.obj", "render clean.gltf", "preview clean.gltf"}) {
    const std::string line =
        job + " --size 24x24 --set render.samples=2 --set render.denoise=false --frames 1-2";
    fs::remove(folder / "paint.jpg");
    horopter(line + " -o missing.#.exr");
    write_file(folder / "paint.jpg", whole.substr(0, whole.size() * 3 / 4));
    const std::string said = horopter(line + " -o cut.#.exr").err;
    EXPECT_TRUE(said.contains("paint.jpg")) << said;
    EXPECT_EQ(said.find("a texture is left out"), said.rfind("a texture is left out")) << said;
    EXPECT_TRUE(same_pixels(picture("cut.1.exr"), picture("missing.1.exr"))) << job;
  }
}

TEST_F(UsersFiles, MayHaveAnyNameInAnyLocale)
{
  std::vector<std::string> german{"env"};
  for (const auto &[name, value] : german_locale(folder.path())) {
    german.push_back(fmt::format("{}={}", name, value));
  }
  std::vector<std::string> control = german;
  control.append_range(words("locale decimal_point"));
  ASSERT_EQ(run(control).out, ",\n");

  // The second has its accent in Latin-1, as an old archive leaves it.
  for (const auto &[locale, name] : {std::pair(words("env LC_ALL=C"), "l'été \"à\" 100% #2 $x; 立体"),
                                     std::pair(german, "gr\xfcn: 50%V take ## [1]")}) {
    wrapper = locale;
    const Path inside = Path(name) / "l'\xe9 \"é\" 5% #2";
    write_project(inside, std::identity());
    const auto named = [&](const char *ending) { return inside.native() + ending; };
    horopter("save --set camera.lens=35.5", {named(".hshot"), "-o", named(" saved.HSHOT")});
    horopter("render", {named(" saved.HSHOT"), "-o", named(".EXR")});
    EXPECT_TRUE(same_pixels(picture(named(".EXR")), picture("clean.exr"))) << name;
    for (const char *ending : {".%V.####.png", ".mp4", ".tif", ".mpo"}) {
      horopter("convert", {named(".EXR"), "-o", named(ending)});
      EXPECT_TRUE(picture(named(ending)).is_stereo()) << name << ending;
    }
    horopter("dome mirror --set dome_radius=2.5", {"-o", named(" mirror.data")});
    EXPECT_FALSE(read_file(folder / named(" mirror.data")).contains(','));
  }
}

TEST_F(UsersFiles, TheirNamesStayTextInAReport)
{
  const std::string name = "<img src=x onerror=alert(1)>&\"";
  write_shot(name + ".hshot", fmt::format(R"("scene": {{"camera": {0}}}, "objects": {{
      {0}: {{"type": "camera", "location": [0, 0, 2], "camera": {{"stereo": {{"interocular_distance": 1}}}}}},
      {1}: {{"type": "shape"}}}})",
                                          rna::Json(name).dump(), rna::Json(name + "!").dump()));
  fs::copy(folder / "clean.exr", folder / (name + ".exr"));
  for (const char *extension : {".hshot", ".exr"}) {
    attempt("check -o report.html", {name + extension});
    const std::string page = read_file(folder / "report.html");
    EXPECT_TRUE(page.contains("&#60;img src=x onerror=alert(1)&#62;&#38;&#34;"));
    EXPECT_FALSE(page.contains("<img src=x") || page.contains("<script") || page.contains("=\"http"));
    fs::remove(folder / "report.html");
  }
}

/// Counts connections to a port of its own on loopback, and hangs up on them.
class Listener {
public:
  Listener()
  {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    auto *plain = reinterpret_cast<sockaddr *>(&address);
    if (bind(socket_, plain, size) != 0 || listen(socket_, 8) != 0 ||
        getsockname(socket_, plain, &size) != 0) {
      throw Error("cannot listen on loopback");
    }
    url = fmt::format("http://127.0.0.1:{}/", ntohs(address.sin_port));
    thread_ = std::jthread([this] {
      for (int caller = 0; (caller = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0; close(caller)) {
        calls++;
      }
    });
  }

  ~Listener()
  {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  std::string url;
  std::atomic<int> calls = 0;

private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::jthread thread_;
};

TEST_F(UsersFiles, OpeningOneReachesNoNetwork)
{
  const Listener listener;
  const std::string &url = listener.url;
  // A proxy would take the calls instead.
  wrapper = words("env -u http_proxy");

  write_file(folder / "buffer.gltf",
             R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": 4, "uri": ")" + url +
                 R"(a.bin"}]})");
  expect_refusal(1, "info buffer.gltf", "is missing");
  write_file(folder / "image.gltf", R"({"asset": {"version": "2.0"}, "textures": [{"source": 0}],
      "materials": [{"emissiveTexture": {"index": 0}}], "images": [{"uri": ")" +
                                        url + R"(a.png"}]})");
  write_file(folder / "a.obj", fmt::format("mtllib {}a.mtl\n{}", url, tetrahedron));
  for (const std::string scene : {"image.gltf", "a.obj"}) {
    EXPECT_TRUE(horopter("info " + scene).err.contains("is missing"));
  }
  write_shot("a.hshot", R"("compositor": {"nodes": {"out": {"type": "composite", "inputs": {"image": "in"}},
      "in": {"type": "image", "path": ")" +
                            url + R"(a.mp4"}}})");
  expect_refusal(1, "composite a.hshot -o o.png", "a.mp4");
  expect_refusal(1, "info " + url + "a.mp4", "a.mp4");

  const std::string playlist =
      fmt::format("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}a.ts\n#EXT-X-ENDLIST\n", url);
  for (const std::string &list : {playlist, fmt::format("ffconcat version 1.0\nfile '{}a.mp4'\n", url)}) {
    for (const std::string name : {"a.mp4", "a.mkv", "a.ts", "a.avi", "a.gif", "a.tif", "a.m3u8"}) {
      write_file(folder / name, list);
      expect_refusal(1, "convert " + name + " -o o.png", name);
      expect_refusal(1, "render clean.hshot -o o.png --set world.image=" + name, name);
    }
  }
  EXPECT_EQ(listener.calls, 0);

  // The listener does hear a program that follows the list.
  write_file(folder / "a.m3u8", playlist);
  run(words("env -u http_proxy ffprobe -protocol_whitelist file,http,tcp a.m3u8"), folder.path());
  EXPECT_GT(listener.calls, 0);
}

// CMake pads a library path that it must rewrite on installing, and an empty entry means the current folder.
TEST_F(UsersFiles, NoLibraryIsLoadedFromTheirFolder)
{
  write_file(folder / "a.obj", tetrahedron);
  for (const char *name : {"libc.so.6", "libm.so.6", "libEGL_mesa.so.0"}) {
    write_file(folder / name, "not a library");
  }
  EXPECT_EQ(attempt("preview a.obj --set render.resolution=16,16 -o a.png").status, 0);
}

} // namespace

} // namespace horopter::test
