#include "io/edit_file.hh"

#include "kernel/strips.hh"
#include "rna/storage.hh"

#include "document_file.hh"
#include "keyframes.hh"

namespace horopter::io {

namespace {

using rna::Json;

constexpr DocumentFormat edit_format{"horopter-edit", "edit", edit_version};

void read_animation(dna::Edit &edit, const Json &json)
{
  for (const auto &[path, keys] : json.object()) {
    try {
      rna::Curve curve = read_curve(kernel::property(edit, path), keys);
      if (!curve.empty()) {
        // Checks that it can be animated.
        kernel::set_key(edit, path, curve.front());
      }
      edit.animation.set_curve(path, std::move(curve));
    }
    catch (const Error &error) {
      throw Error("animation of {}: {}", path, error.what());
    }
  }
}

} // namespace

bool is_edit(const Path &path)
{
  return lowercase_extension(path) == ".hedit";
}

dna::Edit parse_edit(std::string_view text, const Path &folder)
{
  const Json json = Json::parse(text);
  edit_format.check(json);
  dna::Edit edit;
  for (const auto &[key, value] : json.object()) {
    if (key == "strips" && edit.strips.size() + value.object().size() > dna::most_strips) {
      throw Error("it has more than {} strips", dna::most_strips);
    }
    if (key != "format" && key != "version" && key != "animation") {
      rna::read_json(rna::ref(edit), Json::Object{{key, value}}, {folder});
    }
  }
  for (const auto &[name, strip] : edit.strips) {
    kernel::require_within_limits(name, strip);
  }
  read_animation(edit, json["animation"]);
  return edit;
}

dna::Edit read_edit(const Path &path)
{
  dna::Edit edit;
  read_document(path, [&](std::string_view text) { edit = parse_edit(text, folder_of(path)); });
  return edit;
}

void write_edit(const dna::Edit &edit, const Path &path)
{
  Json json = edit_format.heading();
  const Json stored = rna::to_json(rna::ref(edit), folder_of(path));
  for (const auto &[key, value] : stored.object()) {
    json.add(key, value);
  }
  Json &animation = json.add("animation", Json::Object());
  for (const auto &[animated, curve] : edit.animation.curves()) {
    animation.add(animated, curve_json(*curve));
  }
  write_file(path, json.dump() + "\n");
}

} // namespace horopter::io
