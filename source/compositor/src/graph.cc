#include "compositor/graph.hh"

#include "base/text.hh"
#include "kernel/objects.hh"
#include "kernel/properties.hh"
#include "rna/storage.hh"

namespace horopter::compositor {

namespace {

constexpr const char *clipboard_format = "horopter-nodes";

std::string path_of(const std::string &node)
{
  return "compositor.nodes." + node + ".";
}

/// A node's own name may hold dots. What is returned need not exist.
std::string_view node_of(const dna::NodeTree &tree, std::string_view link)
{
  return tree.nodes.contains(link) ? link : link.substr(0, link.rfind('.'));
}

bool depends_on(const dna::NodeTree &tree, const std::string &node, const std::string &other)
{
  std::set<std::string> seen{node};
  for (std::vector<std::string> open{node}; !open.empty();) {
    const dna::Node *next = tree.nodes.find(open.back());
    open.pop_back();
    for (const auto &[socket, link] : next ? next->inputs : rna::Links()) {
      if (const auto [source, is_new] = seen.emplace(node_of(tree, link)); is_new) {
        open.push_back(*source);
      }
    }
  }
  return seen.contains(other);
}

} // namespace

NodeError::NodeError(const std::string &node, const std::string &cause)
    : Error("node '{}': {}", node, cause), detail_(std::make_shared<const Detail>(node, cause))
{
}

Port resolve_link(const dna::NodeTree &tree, std::string_view link)
{
  const std::string node(node_of(tree, link));
  if (!tree.nodes.contains(node)) {
    throw Error("it is linked to '{}', but there is no such node. The nearest is '{}'", link,
                nearest_name(node, tree.nodes.names()));
  }
  const std::vector<Socket> &outputs = type_of(tree.nodes.at(node)).outputs;
  if (outputs.empty()) {
    throw Error("it is linked to '{}', which has no outputs", node);
  }
  return {node, (node == link ? outputs.front() : find_socket(outputs, link.substr(node.size() + 1))).name};
}

std::vector<std::string> active_nodes(const dna::NodeTree &tree, std::string_view type)
{
  std::vector<std::string> names;
  for (const auto &[name, node] : tree.nodes) {
    if (!node.muted && node.parameters.type() && node.parameters.type()->name == type) {
      names.push_back(name);
    }
  }
  return names;
}

std::string add_node(dna::Shot &shot, std::string_view type, float2 position)
{
  register_nodes();
  return shot.compositor.nodes.add(
      type, {.parameters = rna::Box(*node_type(type).parameters), .position = position});
}

void remove_nodes(dna::Shot &shot, std::span<const std::string> names)
{
  const dna::NodeTree before = shot.compositor;
  const std::set<std::string_view> removed(std::from_range, names);
  for (const auto &[name, node] : before.nodes) {
    if (removed.contains(name)) {
      shot.compositor.nodes.remove(name);
      kernel::remove_stray_keys(shot, path_of(name));
      continue;
    }
    for (const auto &[socket, link] : node.inputs) {
      // The first two tests spare most links a search of the whole tree.
      const std::string_view whole = link;
      if ((removed.contains(whole) || removed.contains(whole.substr(0, whole.rfind('.')))) &&
          removed.contains(node_of(before, link))) {
        unlink(shot, {name, socket});
      }
    }
  }
}

void link(dna::Shot &shot, const Port &output, const Port &input)
{
  dna::NodeTree &tree = shot.compositor;
  const std::vector<Socket> &outputs = type_of(tree.nodes.at(output.node)).outputs;
  const bool is_first = &find_socket(outputs, output.socket) == outputs.data();
  find_socket(type_of(tree.nodes.at(input.node)).inputs, input.socket);
  if (depends_on(tree, output.node, input.node)) {
    throw NodeError(input.node, fmt::format("a link from '{}' would close a cycle", output.node));
  }
  tree.nodes.edit(input.node).inputs[input.socket] =
      is_first ? output.node : output.node + "." + output.socket;
}

void unlink(dna::Shot &shot, const Port &input)
{
  shot.compositor.nodes.edit(input.node).inputs.erase(input.socket);
}

std::string copy_nodes(const dna::Shot &shot, std::span<const std::string> names)
{
  dna::Shot copied;
  copied.compositor = shot.compositor;
  copied.animation = shot.animation;
  std::vector<std::string> others = shot.compositor.nodes.names();
  std::erase_if(others, [&](const std::string &name) { return std::ranges::contains(names, name); });
  remove_nodes(copied, others);

  rna::Json keys = rna::Json::Array();
  for (const auto &[path, curve] : copied.animation.curves("compositor.")) {
    // "blur.001.sigma" belongs to the longest name that it starts with.
    std::string owner;
    for (const std::string &name : names) {
      owner = path.starts_with(path_of(name)) && name.size() > owner.size() ? name : owner;
    }
    for (const rna::Key &key : owner.empty() ? rna::Curve() : *curve) {
      keys.push(rna::Json::Array{owner, path.substr(path_of(owner).size()), key.frame,
                                 rna::to_json(key.value), int(key.interpolation)});
    }
  }
  const dna::NodeTree &tree = copied.compositor;
  return rna::Json(rna::Json::Object{{"format", clipboard_format},
                                     {"graph", rna::to_json(rna::ref(tree), "/")},
                                     {"keys", keys}})
      .dump();
}

std::vector<std::string> paste_nodes(dna::Shot &shot, std::string_view text, float2 offset)
{
  register_nodes();
  const rna::Json json =
      text.starts_with('{') && text.contains(clipboard_format) ? rna::Json::parse(text) : rna::Json();
  if (json["format"] != rna::Json(clipboard_format)) {
    throw Error("the clipboard holds no nodes");
  }
  dna::NodeTree tree;
  rna::read_json(rna::ref(tree), json["graph"], {"/"});

  std::vector<std::string> names;
  for (const auto &[name, node] : tree.nodes) {
    names.push_back(shot.compositor.nodes.add(name, node));
  }
  const auto renamed = [&](std::string_view name) { return names[tree.nodes.require(name)]; };
  for (const std::string &name : names) {
    dna::Node &node = shot.compositor.nodes.edit(name);
    node.position += offset;
    for (auto &[socket, link] : node.inputs) {
      const std::string source(node_of(tree, link));
      link.replace(0, source.size(), renamed(source));
    }
  }
  for (const rna::Json &key : json["keys"].array()) {
    const std::string path = path_of(renamed(key.at(0).text())) + key.at(1).text();
    kernel::set_key(shot, path,
                    {float(key.at(2).number()), rna::from_json(kernel::property(shot, path), key.at(3)),
                     rna::Interpolation(std::clamp(key.at(4).integer(), 0, 2))});
  }
  return names;
}

} // namespace horopter::compositor
