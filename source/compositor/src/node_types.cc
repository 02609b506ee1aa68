#include "compositor/node_types.hh"

#include "base/text.hh"
#include "nodes/nodes.hh"

#include <fmt/ranges.h>

namespace horopter::compositor {

std::string_view label(Category category)
{
  static constexpr std::array labels{"Input", "Output", "Stereo", "Colour",
                                     "Mix",   "Matte",  "Filter", "Transform"};
  return labels[size_t(category)];
}

const std::vector<NodeType> &node_types()
{
  static const std::vector<NodeType> types = [] {
    std::vector<NodeType> all;
    for (const auto add :
         {add_file_nodes, add_stereo_nodes, add_depth_nodes, add_repair_nodes, add_color_nodes, add_mix_nodes,
          add_matte_nodes, add_filter_nodes, add_transform_nodes, add_dome_nodes}) {
      add(all);
    }
    return all;
  }();
  return types;
}

void register_nodes()
{
  static std::once_flag once;
  std::call_once(once, [] {
    for (const NodeType &type : node_types()) {
      dna::node_types().push_back(type.parameters);
    }
  });
}

const NodeType &node_type(std::string_view name)
{
  const auto found = std::ranges::find(node_types(), name, &NodeType::name);
  if (found == node_types().end()) {
    const auto names = std::ranges::to<std::vector>(std::views::transform(node_types(), &NodeType::name));
    throw UsageError("there is no type of node called '{}'. The nearest is '{}'", name,
                     nearest_name(name, names));
  }
  return *found;
}

const NodeType &type_of(const dna::Node &node)
{
  if (!node.parameters.type()) {
    throw Error("a node has no type");
  }
  return node_type(node.parameters.type()->name);
}

const Socket &find_socket(std::span<const Socket> sockets, std::string_view name)
{
  const auto found = std::ranges::find(sockets, name, &Socket::name);
  if (sockets.empty()) {
    throw Error("there is no socket '{}', nor any other", name);
  }
  if (found == sockets.end()) {
    throw Error("there is no socket '{}', only {}", name,
                fmt::join(std::views::transform(sockets, &Socket::name), ", "));
  }
  return *found;
}

} // namespace horopter::compositor
