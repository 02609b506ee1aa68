#include "io/edit_file.hh"

#include "kernel/strips.hh"
#include "rna/storage.hh"

#include "document_file.hh"
#include "keyframes.hh"

namespace horopter::io {

namespace {

using rna::Json;

constexpr DocumentFormat edit_format{"horopter-edit", "edit", edit_version};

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
  read_keyframes(edit, json["animation"]);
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
  Json json = edit_format.file_of(rna::to_json(rna::ref(edit), folder_of(path)));
  json.add("animation", keyframes_json(edit));
  write_file(path, json.dump() + "\n");
}

} // namespace horopter::io
