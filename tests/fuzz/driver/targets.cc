#include "targets.hh"

#include "base/program.hh"
#include "image/pattern.hh"
#include "image/source.hh"
#include "image/warp_mesh.hh"
#include "io/edit_file.hh"
#include "io/edl.hh"
#include "io/shot_file.hh"
#include "kernel/snapshot.hh"
#include "movie/mp4_boxes.hh"
#include "render/frames.hh"
#include "still/deflate.hh"

#include <libdeflate.h>

namespace horopter::fuzz {

namespace {

void require(bool holds, const char *what)
{
  if (!holds) {
    throw std::logic_error(what);
  }
}

/// Holds the scene of the version 1 shots.
const Path &folder()
{
  static const ScratchFolder scratch;
  [[maybe_unused]] static const bool copied =
      std::filesystem::copy_file("tests/io/version_1/stage.gltf", scratch.path() / "stage.gltf");
  return scratch.path();
}

Path as_file(const char *name, std::string_view bytes)
{
  std::ofstream(folder() / name, std::ios::binary) << bytes;
  return folder() / name;
}

void require_round_trip(const dna::Shot &shot)
{
  try {
    io::write_shot(shot, folder() / "saved.hshot");
    io::read_shot(folder() / "saved.hshot");
  }
  catch (const Error &error) {
    require(false, error.what());
  }
}

void shot(std::string_view bytes)
{
  const dna::Shot read = io::read_shot(as_file("a.hshot", bytes)).shot;
  require_round_trip(read);
  kernel::Evaluator().evaluate(read, 2.5);
}

void require_round_trip(const dna::Edit &edit)
{
  try {
    io::write_edit(edit, folder() / "saved.hedit");
    io::read_edit(folder() / "saved.hedit");
  }
  catch (const Error &error) {
    require(false, error.what());
  }
}

void edl(std::string_view bytes)
{
  const io::Edl list = io::parse_edl(bytes);
  require_round_trip(io::edit_from_edl(list, list.likely_fps(),
                                       [](const io::EdlEvent &event) { return folder() / event.reel; }));
}

/// A line for each `--set`.
void assignments(std::string_view bytes)
{
  static const dna::Shot start =
      io::read_shot(as_file("start.hshot", read_file("tests/fuzz/inputs/shot/small"))).shot;
  dna::Shot changed = start;
  for (const auto line : std::views::split(bytes, '\n')) {
    if (!line.empty()) {
      kernel::assign(changed, kernel::Assignment::parse(std::string_view(line)));
    }
  }
  kernel::Evaluator().evaluate(changed, 2.5);
}

void pattern(std::string_view bytes)
{
  const image::Pattern parsed(folder() / Path(bytes).relative_path());
  require(parsed.has_frame() == (parsed.path(1) != parsed.path(-20)), "only a frame's piece shows the frame");
  require(parsed.has_eye() == (parsed.path(1, optics::Eye::Left) != parsed.path(1, optics::Eye::Right)),
          "only an eye's piece shows the eye");
  parsed.existing_frames();
  image::partner_name(bytes);
}

void frames(std::string_view bytes)
{
  require(std::ranges::is_sorted(render::parse_frames(bytes)), "frames are in order");
}

void warp_mesh(std::string_view bytes)
{
  const image::WarpMesh mesh = image::parse_warp_mesh(bytes, "a.data");
  const image::Format picture{.size = int2(16)};
  image::warped_size(mesh, picture);
  image::warp_lookup(mesh, picture, {16, 9});
}

void read_picture(const Path &path)
{
  const image::Source source({path});
  // Larger pictures are within the limits, but would only slow the search.
  if (const int2 size = source.clip().format.size; int64_t(size.x) * size.y <= 1 << 16) {
    require(source.image(1).size() == size, "a picture has the size that its header gives");
  }
}

void movie(std::string_view bytes)
{
  const Path path = as_file("a.mp4", bytes);
  image::read_video_box(path, "st3d");
  read_picture(path);
}

void gltf(std::string_view bytes)
{
  dna::Shot imported;
  io::add_source(imported, io::read_scene(as_file("a.glb", bytes)));
  require_round_trip(imported);
  kernel::Evaluator().evaluate(imported, 2.5);
}

/// Each pair of bytes is a value and the length of its run.
void deflate(std::string_view bytes)
{
  std::vector<uint8_t> plain;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const size_t count = uint8_t(bytes[at + 1]);
    plain.insert(plain.end(), count < 128 ? count % 4 : (count - 128) * (count - 128), uint8_t(bytes[at]));
  }
  plain.push_back(0);
  const image::Compressed packed = image::compress_residuals(plain);
  static libdeflate_decompressor *const inflater = libdeflate_alloc_decompressor();
  std::vector<uint8_t> unpacked(plain.size());
  require(libdeflate_zlib_decompress(inflater, packed.bytes.data(), packed.bytes.size(), unpacked.data(),
                                     unpacked.size(), nullptr) == LIBDEFLATE_SUCCESS &&
              unpacked == plain,
          "libdeflate reads back what was packed");
}

} // namespace

const std::map<std::string, Target> &targets()
{
  static const std::map<std::string, Target> all{
      {"deflate", deflate},
      {"edit", [](std::string_view bytes) { require_round_trip(io::parse_edit(bytes, folder())); }},
      {"edl", edl},
      {"exr", [](std::string_view bytes) { read_picture(as_file("a.exr", bytes)); }},
      {"frames", frames},
      {"gltf", gltf},
      {"jps", [](std::string_view bytes) { read_picture(as_file("a.jps", bytes)); }},
      {"mp4", movie},
      {"mpo", [](std::string_view bytes) { read_picture(as_file("a.mpo", bytes)); }},
      {"pattern", pattern},
      {"png", [](std::string_view bytes) { read_picture(as_file("a.png", bytes)); }},
      {"set", assignments},
      {"shot", shot},
      {"warp_mesh", warp_mesh},
  };
  return all;
}

bool accepts(Target target, std::string_view bytes)
{
  try {
    target(bytes);
    return true;
  }
  catch (const Error &) {
    return false;
  }
}

} // namespace horopter::fuzz
