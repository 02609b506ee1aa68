#include "shots.hh"

#include <bit>
#include <regex>
#include <sstream>

// Runs every `horopter` command in the code blocks of the README and the manual, page by page and in order,
// on small inputs, with fewer frames, pixels and samples.

namespace horopter::test {

namespace {

/// What follows the program's name, as the shell would be given it.
std::vector<std::string> commands_of(const Path &page)
{
  std::istringstream text(std::regex_replace(read_file(page), std::regex(R"(\\\n *)"), ""));
  const std::regex command(R"(( {4})?(?:build/bin/)?horopter(?: +([^ #].*?))??(?: +# .*)?)");
  std::vector<std::string> commands;
  for (std::string line; std::getline(text, line);) {
    if (std::smatch parts; std::regex_match(line, parts, command)) {
      commands.push_back(parts[2]);
    }
  }
  return commands;
}

/// The app needs a display, a farm needs Slurm, and scripts and the files of Blender and OpenVDB have tests
/// of their own. Of these commands, only the wording is checked.
bool is_only_parsed(const std::string &command)
{
  return std::regex_search(command, std::regex(R"(^$|^\S+\.\w+( |$)|^farm |^--python|\.blend |\.vdb )"));
}

std::string made_small(std::string command)
{
  command = std::regex_replace(command, std::regex(R"(--frames \d+-\d+)"), "--frames 1-2");
  command = std::regex_replace(command, std::regex(R"(--size \d+x\d+)"), "--size 64x36");
  if (std::regex_search(command, std::regex("^(render|preview|solve) "))) {
    command += " --set render.resolution=48,48";
  }
  if (command.starts_with("render ")) {
    command += " --set render.samples=1 --set render.denoise=false";
  }
  return command;
}

std::string glb_of_a_triangle()
{
  std::string json = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36,
                 "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})";
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto word = [](size_t value) {
    return std::string(std::bit_cast<std::array<char, 4>>(uint32_t(value)).data(), 4);
  };
  return "glTF" + word(2) + word(20 + json.size()) + word(json.size()) + "JSON" + json;
}

struct Manual : InFolder {
  void copy(const Path &from, std::initializer_list<const char *> names) const
  {
    for (const Path name : names) {
      std::filesystem::create_directories((folder / name).parent_path());
      std::filesystem::copy(from, folder / name, std::filesystem::copy_options::recursive);
    }
  }

  void make_inputs() const
  {
    copy("release/demo", {"release/demo"});
    for (const std::string name : {"demo", "light_shafts", "over_plate"}) {
      const std::string shot = "release/demo/" + name + ".hshot";
      horopter("save --set scene.frame_end=2 --set render.resolution=64,36 -o", {shot, shot});
    }
    write_file(folder / "scene.glb", glb_of_a_triangle());
    copy(folder / "scene.glb", {"room.glb", "sets/room.glb"});
    write_file(folder / "actor.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_shot("shot.hshot", rolling_ball);
    copy(folder / "shot.hshot", {"room.hshot", "garden.hshot", "hall.hshot", "shots/garden.hshot"});
    write_file(folder / "reel1.edl",
               "TITLE: Reel\n001  GARDEN V C 00:00:00:00 00:00:00:02 01:00:00:00 01:00:00:02\n");
    copy("release/demo/garden_plate.mpo", {"holiday.mpo"});

    horopter("render shot.hshot --size 96x64 -o plates/%V/shot.####.exr");
    const auto convert = [&](const std::string &how) { horopter("convert plates/%V/shot.####.exr " + how); };
    convert("-o %V.mov");
    convert("-o plate.mp4");
    convert("--frames 1 --to top-bottom -o packed.png");
    convert("--frames 1 --to left -o pano.jpg");
    convert("--frames 1 --to left -o sky.hdr");
    write_shot("mend.hshot", R"("compositor": {"nodes": {
        "plate": {"type": "image", "path": "plates/%V/shot.####.exr"},
        "out": {"type": "composite", "inputs": {"image": "plate"}}}})");
    horopter("dome mirror -o mirror.data");
  }

  /// With no display, and with no other program to be found.
  static Outcome run_in(const Path &place, const std::string &command)
  {
    return run({"/bin/sh", "-c", R"(unset DISPLAY WAYLAND_DISPLAY; PATH=/nonexistent; exec "$0" )" + command,
                horopter_program()},
               place);
  }

  /// What is wrong with the command, if anything.
  static std::string fault_of(const Path &place, const std::string &command)
  {
    if (is_only_parsed(command)) {
      const Outcome outcome = run_in(place, command.starts_with("--python") ? "--python -c pass" : command);
      return outcome.status <= 1 ? "" : outcome.err;
    }
    const Outcome outcome = run_in(place, made_small(command));
    const bool found_faults =
        command.starts_with("check ") && outcome.status == 1 && !outcome.err.contains("error");
    return outcome.status == 0 || found_faults ? ""
                                               : fmt::format("status {}: {}", outcome.status, outcome.err);
  }
};

TEST_F(Manual, ItsCommandsWork)
{
  make_inputs();
  std::vector<Path> pages{"README.md"};
  for (const Path &file : std::filesystem::directory_iterator("doc")) {
    // Its commands are races, which take minutes by design.
    if (file.extension() == ".md" && file.stem() != "performance") {
      pages.push_back(file);
    }
  }
  int count = 0;
  for (const Path &page : pages) {
    const TemporaryFolder place;
    std::filesystem::copy(folder.path(), place.path(), std::filesystem::copy_options::recursive);
    for (const std::string &command : commands_of(page)) {
      EXPECT_EQ(fault_of(place.path(), command), "") << page << ": horopter " << command;
      count++;
    }
  }
  EXPECT_GT(count, 50);
}

TEST_F(Manual, AStaleCommandWouldBeNoticed)
{
  write_shot("shot.hshot", rolling_ball);
  EXPECT_EQ(fault_of(folder.path(), "render shot.hshot -o a.png"), "");
  for (const char *command : {"render shot.hshot --gone -o a.png", "render shot.hshot --set gone=1 -o a.png",
                              "check gone.png", "farm submit shot.hshot --gone", "gone shot.hshot"}) {
    EXPECT_NE(fault_of(folder.path(), command), "") << command;
  }
}

TEST_F(Manual, ItsLinksAndPicturesExist)
{
  std::vector<Path> pages(std::filesystem::directory_iterator("doc"), {});
  pages.emplace_back("README.md");
  const std::regex link(R"(\]\(([\w./]+)[#)])");
  for (const Path &page : pages) {
    const std::string text = page.extension() == ".md" ? read_file(page) : "";
    for (std::sregex_iterator found(text.begin(), text.end(), link); found != std::sregex_iterator();
         ++found) {
      EXPECT_TRUE(std::filesystem::exists(page.parent_path() / found->str(1)))
          << page << ": " << found->str(1);
    }
  }
}

} // namespace

} // namespace horopter::test
