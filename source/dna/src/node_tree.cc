#include "dna/node_tree.hh"

#include "rna/access.hh"

namespace horopter::dna {

rna::Box Node::right_parameters() const
{
  rna::Box right = parameters;
  for (const auto &[name, value] : right_eye) {
    rna::set(right.edit(), name, value);
  }
  return right;
}

std::vector<const rna::Type *> &node_types()
{
  static std::vector<const rna::Type *> types;
  return types;
}

void describe(rna::Builder<Node> &type)
{
  type.add("type", &Node::parameters)
      .holding(node_types())
      .hidden()
      .explain("What the node does; its parameters lie beside this");
  type.add("inputs", &Node::inputs).hidden().explain("For each input socket, `node` or `node.socket`");
  type.add("right_eye", &Node::right_eye).hidden().explain("Parameters that differ for the right eye");
  type.add("muted", &Node::muted).explain("Pass the input on unchanged");
  type.add("position", &Node::position).hidden().cosmetic().explain("In the node editor");
}

void describe(rna::Builder<NodeTree> &type)
{
  type.add("nodes", &NodeTree::nodes).explain("The nodes of the graph");
}

} // namespace horopter::dna
