#include "operators/convert.hh"
#include "operators/dome.hh"
#include "operators/info.hh"

#include "compositor/node_types.hh"
#include "dna/edit.hh"

namespace horopter::operators {

namespace {

constexpr std::string_view introduction = R"(# Properties

<!-- Made by `horopter info --properties > doc/properties.md`. Edit the descriptions in the source instead. -->

Each path works in `--set PATH=VALUE`, in a [shot file](shots.md) and in the app's panels. Vectors are `x,y,z`,
booleans are `true` and `false`, and a colour may be one number for grey. ◆ marks what can have keyframes.

`camera` stands for `objects.NAME.camera` of the active camera. `camera.location` and `camera.rotation` are that
object's, in world space.
)";

std::string row(const std::string &path, const rna::Property &property, const void *owner)
{
  std::string help = property.help;
  for (const rna::EnumItem &item : property.items) {
    help += item.help.empty() ? "" : fmt::format("<br>`{}`: {}", item.name, item.help);
  }
  const std::string value =
      property.holds_value() && !property.is_derived ? rna::to_text(property.read(owner)) : "";
  const std::string_view unit = rna::symbol(property.unit);
  return fmt::format("| `{}`{} | {}{} | {} | {} |\n", path, property.is_animatable() ? " ◆" : "",
                     property.holds_value() ? property.allowed() : "",
                     unit.empty() ? "" : fmt::format(" ({})", unit),
                     value.empty() ? "" : fmt::format("`{}`", value), help);
}

/// Defaults are read from `data`, since a struct may change those of the structs in it.
void add_rows(std::string &text, const std::string &prefix, const rna::Type &type, const void *data)
{
  for (const rna::Property &property : type.properties()) {
    const std::string path = prefix + property.name;
    if (property.type == &rna::type_of<dna::Camera>() ||
        property.type == &rna::type_of<image::OutputSettings>()) {
      continue;
    }
    if (property.kind == rna::Kind::Struct) {
      add_rows(text, path + ".", *property.type, &property.field<char>(data));
    }
    else if (property.kind == rna::Kind::Collection) {
      add_rows(text, path + ".NAME.", *property.type, property.type->defaults());
    }
    else {
      text += row(path, property, data);
    }
  }
}

void add_section(std::string &text, const std::string &title, const std::string &help,
                 const std::string &prefix, const rna::Type &type)
{
  text += fmt::format("\n## {}\n\n{}.\n", title, help);
  if (!type.properties().empty()) {
    text += "\n| Path | Takes | Default | Meaning |\n|---|---|---|---|\n";
    add_rows(text, prefix, type, type.defaults());
  }
}

/// A sentence that follows another. Optional sockets are in brackets.
std::string list_sockets(std::string_view heading, std::span<const compositor::Socket> sockets)
{
  std::string text;
  for (const compositor::Socket &socket : sockets) {
    text += text.empty() ? fmt::format(". {}: ", heading) : ", ";
    text += socket.is_optional ? fmt::format("(`{}`)", socket.name) : fmt::format("`{}`", socket.name);
  }
  return text;
}

} // namespace

std::string property_reference()
{
  std::string text(introduction);
  add_section(text, "Camera", "The lens, the stereo rig and the dome", "camera.",
              rna::type_of<dna::Camera>());
  for (const rna::Property &top : rna::type_of<dna::Shot>().properties()) {
    add_section(text, top.label, top.help, top.name + (top.kind == rna::Kind::Collection ? ".NAME." : "."),
                *top.type);
  }
  for (const compositor::NodeType &node : compositor::node_types()) {
    add_section(text, fmt::format("Node `{}`", node.name()),
                node.parameters->help + list_sockets("Inputs", node.inputs) +
                    list_sockets("Outputs", node.outputs),
                "", *node.parameters);
  }
  add_section(text, "Edits", "For an [edit](sequencer.md), which takes those under `output.` too", "",
              rna::type_of<dna::Edit>());
  add_section(text, "Converting pictures", "For `horopter convert`, which takes those under `output.` too",
              "", rna::type_of<operators::Conversion>());
  add_section(text, "Spherical mirror", "For `horopter dome mirror`", "", rna::type_of<image::MirrorRig>());
  return text;
}

} // namespace horopter::operators
