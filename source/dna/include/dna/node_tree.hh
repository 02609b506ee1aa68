#pragma once

#include "rna/collection.hh"

namespace horopter::dna {

/// In files and paths the parameters lie beside the node's other properties, so none may be called `type`,
/// `inputs`, `right_eye`, `muted` or `position`.
struct Node {
  /// A struct of one of node_types(). Saved as `type`, the name of that type.
  rna::Box parameters;
  /// Parameters that differ for the right eye.
  rna::Overrides right_eye;
  /// From the name of an input socket to "node" or "node.socket".
  rna::Links inputs;
  bool muted = false;
  /// In the node editor.
  float2 position{0.0f};

  /// The parameters with `right_eye` worked in.
  rna::Box right_parameters() const;
};

struct NodeTree {
  rna::Collection<Node> nodes;
};

/// The structs of parameters that a node may hold, each with a name from Builder::named().
/// The compositor fills this before any shot is read.
std::vector<const rna::Type *> &node_types();

void describe(rna::Builder<Node> &type);
void describe(rna::Builder<NodeTree> &type);

} // namespace horopter::dna
