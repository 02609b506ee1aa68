#include "base/files.hh"
#include "base/program.hh"
#include "base/text.hh"

#include "importers.hh"

namespace horopter::io {

namespace {

/// Their names and texts.
constexpr std::initializer_list<std::pair<std::string_view, std::string_view>> bridge_files{
#include "horopter_bridge.inc"
};

/// The bridge's own message, or else the last line that Blender wrote.
std::string_view cause_of(const ProgramResult &result)
{
  constexpr std::string_view marker = "horopter: ";
  const std::string_view text = trim(trim(result.err).empty() ? result.out : result.err);
  const size_t own = text.rfind(marker);
  const std::string_view rest =
      text.substr(own != std::string_view::npos ? own + marker.size() : text.rfind('\n') + 1);
  return rest.substr(0, rest.find('\n'));
}

} // namespace

void read_with_blender(SceneFile &file, const Progress &progress)
{
  require_readable(file.source.path);
  const ScratchFolder scratch;
  const Path script = scratch.path() / "horopter_bridge/convert.py";
  const Path exported = scratch.path() / "scene.glb";
  for (const auto &[name, text] : bridge_files) {
    write_file(script.parent_path() / name, text);
  }

  const char *chosen = std::getenv("HOROPTER_BLENDER");
  const ProgramResult result = run_program(
      {chosen != nullptr ? chosen : "blender", "--background", "--factory-startup", "--disable-autoexec",
       "-noaudio", "--python-exit-code", "1", "--python", script, "--", file.source.path, exported},
      "This type of file is read through Blender 3.4 or later: install it, or set HOROPTER_BLENDER to its "
      "path",
      progress);
  if (!result.succeeded || !std::filesystem::exists(exported)) {
    throw Error("Blender could not read it: {}", cause_of(result));
  }
  read_gltf_from(exported, file, progress);
}

} // namespace horopter::io
