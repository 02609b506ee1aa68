#include "base/log.hh"
#include "kernel/properties.hh"
#include "rna/storage.hh"

#include "keyframes.hh"
#include "parts.hh"

namespace horopter::io::gltf {

namespace {

/// A scene file may describe its picture, but not say where files are written.
bool may_set(std::string_view path)
{
  return path.starts_with("scene.") || path.starts_with("world.") || path == "output.color.exposure" ||
         (path.starts_with("render.") && !path.starts_with("render.output"));
}

} // namespace

void read_extras(SceneFile &file, const Json &extras)
{
  dna::Shot shot;
  dna::Contents &contents = shot;
  contents = file;
  const rna::Reading reading{file.source.path.parent_path(),
                             [&](const std::string &path) { file.given.insert(path); }};
  rna::read_json(rna::ref(shot),
                 Json::Object{{"objects", extras["objects"]}, {"materials", extras["materials"]}}, reading);
  read_keyframes(shot, extras["animation"], file.given);
  static_cast<dna::Contents &>(file) = contents;

  file.camera = extras["camera"].text_or("");
  for (const auto &[path, value] : extras["settings"].object()) {
    if (!may_set(path)) {
      throw Error("a scene cannot set {}", path);
    }
    file.settings.emplace_back(path, rna::from_json(kernel::property(shot, path), value));
  }
  for (const Json &used : extras["files"].array()) {
    file.source.files.emplace_back(used.text());
  }
  for (const Json &note : extras["notes"].array()) {
    warn("{}: {}", file.source.path.filename(), note.text());
  }
}

} // namespace horopter::io::gltf
