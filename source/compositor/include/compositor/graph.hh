#pragma once

#include "compositor/node_types.hh"
#include "dna/shot.hh"

// Reading and editing a shot's graph. Muting and moving a node are plain properties.

namespace horopter::compositor {

/// A fault that belongs to one node. what() names the node too.
class NodeError : public Error {
public:
  NodeError(const std::string &node, const std::string &cause);

  const std::string &node() const { return detail_->node; }
  const std::string &cause() const { return detail_->cause; }

private:
  struct Detail {
    std::string node;
    std::string cause;
  };
  std::shared_ptr<const Detail> detail_;
};

/// One socket of one node.
struct Port {
  std::string node;
  std::string socket;

  bool operator==(const Port &) const = default;
};

/// The output that a link such as "eyes.right" or "blur" means. Throws if there is none.
Port resolve_link(const dna::NodeTree &tree, std::string_view link);

/// The nodes of a type that are not muted, in the order of their adding.
std::vector<std::string> active_nodes(const dna::NodeTree &tree, std::string_view type);

/// Returns its name.
std::string add_node(dna::Shot &shot, std::string_view type, float2 position = float2(0.0f));

/// With their keyframes and the links to them.
void remove_nodes(dna::Shot &shot, std::span<const std::string> names);

/// Replaces what the input had. Throws if that would close a cycle.
void link(dna::Shot &shot, const Port &output, const Port &input);
void unlink(dna::Shot &shot, const Port &input);

/// Text for the clipboard, with the nodes' keyframes and the links among them.
std::string copy_nodes(const dna::Shot &shot, std::span<const std::string> names);
/// Returns the names that the copies get. Throws if the text does not come from copy_nodes().
std::vector<std::string> paste_nodes(dna::Shot &shot, std::string_view text, float2 offset = float2(0.0f));

} // namespace horopter::compositor
