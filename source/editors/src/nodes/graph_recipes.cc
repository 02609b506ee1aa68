#include "nodes/graph_recipes.hh"

#include "image/pattern.hh"
#include "kernel/properties.hh"
#include "nodes/node_layout.hh"

namespace horopter::editors {

namespace {

using compositor::Port;

Port first_input(const dna::Shot &shot, const std::string &node)
{
  return {node, compositor::type_of(shot.compositor.nodes.at(node)).inputs.front().name};
}

Port first_output(const dna::Shot &shot, const std::string &node)
{
  return compositor::resolve_link(shot.compositor, node);
}

std::string append(dna::Shot &shot, const Port &source, std::string_view type)
{
  const std::string node = compositor::add_node(shot, type);
  compositor::link(shot, source, first_input(shot, node));
  return node;
}

void set(dna::Shot &shot, const std::string &node, const char *parameter, const std::string &value)
{
  kernel::set(shot, fmt::format("compositor.nodes.{}.{}", node, parameter), value);
}

void finish_with(dna::Shot &shot, const std::string &node)
{
  for (const char *type : {"composite", "viewer"}) {
    const std::vector<std::string> ends = compositor::active_nodes(shot.compositor, type);
    const std::string end = ends.empty() ? compositor::add_node(shot, type) : ends.front();
    compositor::link(shot, first_output(shot, node), first_input(shot, end));
  }
  arrange(shot.compositor);
}

bool has_files(const Path &input)
{
  const image::Pattern pattern(input, image::Pattern::Use::Input);
  return pattern.has_frame() ? !pattern.existing_frames().empty() : std::filesystem::exists(input);
}

} // namespace

std::string add_plate(dna::Shot &shot, ShownFiles plate, float2 position)
{
  auto &[files, reading] = plate;
  if (files.size() > 2) {
    throw Error("A plate is one file, or a left and a right one. For a sequence, put #### in its path");
  }
  if (files.size() == 1 && reading.find_partner && reading.layout == image::DisplayMode::Auto) {
    if (const std::optional<Path> partner = image::partner_name(files.front());
        partner && has_files(*partner)) {
      files.push_back(*partner);
      std::ranges::sort(files);
    }
  }
  const std::string node = compositor::add_node(shot, "image", position);
  set(shot, node, "path", std::filesystem::absolute(files.front()));
  set(shot, node, "path_right", files.size() > 1 ? std::filesystem::absolute(files.back()) : Path());
  set(shot, node, "layout", std::string(image::name(reading.layout)));
  set(shot, node, "color_space", reading.color_space);
  return node;
}

void add_starting_graph(dna::Shot &shot)
{
  finish_with(shot, compositor::add_node(shot, "render_layers"));
}

std::string add_mended_plate(dna::Shot &shot, const ShownFiles &plate)
{
  std::string node = add_plate(shot, plate, float2(0.0f));
  if (plate.reading.swap_eyes) {
    node = append(shot, first_output(shot, node), "swap_eyes");
  }
  for (const char *type : {"align_eyes", "match_eye_color", "stereo_adjust"}) {
    node = append(shot, first_output(shot, node), type);
  }
  set(shot, node, "edge", "zoom");
  finish_with(shot, node);
  return node;
}

void add_render_over(dna::Shot &shot)
{
  const std::vector<std::string> ends = compositor::active_nodes(shot.compositor, "composite");
  const rna::Links links = ends.empty() ? rna::Links() : shot.compositor.nodes.at(ends.front()).inputs;
  if (links.empty()) {
    throw Error("Link a plate to a Composite node first, as Tools > Mend Pair does");
  }
  const std::string sized =
      append(shot, compositor::resolve_link(shot.compositor, links.begin()->second), "scale");
  set(shot, sized, "mode", "fill");
  const std::string over = append(shot, first_output(shot, sized), "alpha_over");
  const std::string render = compositor::add_node(shot, "render_layers");
  compositor::link(shot, first_output(shot, render), {over, "foreground"});
  kernel::set(shot, "render.transparent_background", true);
  finish_with(shot, over);
}

void insert_into_link(dna::Shot &shot, const std::string &node)
{
  const NodeLayout layout(shot.compositor);
  const auto box = std::ranges::find(layout.boxes, node, &NodeBox::name);
  const bool is_linked = std::ranges::any_of(layout.wires, [&](const Wire &wire) {
    return wire.output.port.node == node || wire.input.port.node == node;
  });
  const Wire *wire = layout.wire_through(box->rect);
  if (wire && !is_linked && !box->type->inputs.empty() && !box->type->outputs.empty()) {
    compositor::link(shot, wire->output.port, first_input(shot, node));
    compositor::link(shot, first_output(shot, node), wire->input.port);
  }
}

} // namespace horopter::editors
