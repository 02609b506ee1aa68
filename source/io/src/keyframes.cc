#include "keyframes.hh"

#include "kernel/objects.hh"
#include "kernel/strips.hh"
#include "rna/access.hh"
#include "rna/storage.hh"

namespace horopter::io {

namespace {

using rna::Json;

constexpr std::array interpolations{"constant", "linear", "smooth"};

rna::Key read_key(const rna::Property &property, const Json &json)
{
  for (const auto &[name, value] : json.object()) {
    if (name != "frame" && name != "value" && name != "interpolation") {
      throw Error("a keyframe has a frame, a value and an interpolation, but no '{}'", name);
    }
  }
  const std::string name = json["interpolation"].text_or("smooth");
  const auto *const interpolation = std::ranges::find(interpolations, name);
  if (interpolation == interpolations.end()) {
    throw Error("an interpolation is constant, linear or smooth, not '{}'", name);
  }
  if (std::abs(json["frame"].number()) > dna::largest_frame) {
    throw Error("a keyframe must lie between frames -{0} and {0}", dna::largest_frame);
  }
  return {float(json["frame"].number()), rna::from_json(property, json["value"]),
          rna::Interpolation(interpolation - interpolations.begin())};
}

Json curve_json(const rna::Curve &curve)
{
  Json keys = Json::Array();
  for (const rna::Key &key : curve) {
    keys.push(Json::Object{{"frame", key.frame},
                           {"value", rna::to_json(key.value)},
                           {"interpolation", interpolations[size_t(key.interpolation)]}});
  }
  return keys;
}

/// `full_path` gives the path that a curve is kept under.
template<typename Document>
void read_curves(Document &document, const Json &json,
                 const std::function<std::string(const std::string &)> &full_path)
{
  for (const auto &[path, keys] : json.object()) {
    try {
      const rna::Property &property = kernel::property(document, path);
      rna::Curve curve;
      for (const Json &key : keys.array()) {
        curve.push_back(read_key(property, key));
      }
      if (!curve.empty()) {
        // Checks that it can be animated, and frees a camera that is keyed in world space from its parent.
        kernel::set_key(document, path, curve.front());
      }
      document.animation.set_curve(full_path(path), std::move(curve));
    }
    catch (const Error &error) {
      throw Error("animation of {}: {}", path, error.what());
    }
  }
}

} // namespace

Json keyframes_json(const dna::Shot &shot)
{
  Json json = Json::Object();
  for (const auto &[path, curve] : shot.animation.curves()) {
    const rna::Curve *imported = shot.imported.animation.find(path);
    if ((imported != nullptr && *imported == *curve) || !rna::has_path(rna::ref(shot), path)) {
      continue;
    }
    json.add(path, curve_json(*curve));
  }
  for (const auto &[path, curve] : shot.imported.animation.curves()) {
    if (shot.animation.find(path) == nullptr && rna::has_path(rna::ref(shot), path)) {
      json.add(path, Json::Array());
    }
  }
  return json;
}

Json keyframes_json(const dna::Edit &edit)
{
  Json json = Json::Object();
  for (const auto &[path, curve] : edit.animation.curves()) {
    json.add(path, curve_json(*curve));
  }
  return json;
}

void read_keyframes(dna::Shot &shot, const Json &json, Given &given)
{
  read_curves(shot, json,
              [&](const std::string &path) { return *given.insert(kernel::full_path(shot, path)).first; });
  kernel::remove_stray_keys(shot);
}

void read_keyframes(dna::Edit &edit, const Json &json)
{
  read_curves(edit, json, std::identity());
}

} // namespace horopter::io
