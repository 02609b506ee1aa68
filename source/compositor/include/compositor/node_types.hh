#pragma once

#include "dna/node_tree.hh"

#include <span>

namespace horopter::compositor {

enum class Category { Input, Output, Stereo, Color, Mix, Matte, Filter, Transform };

std::string_view label(Category category);

/// Any output may feed any input: a colour counts as its luminance, and a value as an opaque grey.
/// `Any` passes on whichever it is given.
enum class SocketKind { Color, Value, Any };

struct Socket {
  std::string name;
  SocketKind kind = SocketKind::Color;
  /// An input that may stay unlinked. A parameter of the same name then stands in, if there is one.
  bool is_optional = false;
};

struct Sockets {
  std::vector<Socket> inputs;
  std::vector<Socket> outputs;
};

class Context;
struct Layer;

struct NodeType : Sockets {
  /// Has the node's name, label and help.
  const rna::Type *parameters = nullptr;
  Category category = Category::Color;
  Layer (*build)(const rna::Box &parameters, Context &context) = nullptr;

  const std::string &name() const { return parameters->name; }
};

/// In the order of a menu.
const std::vector<NodeType> &node_types();

/// Tells dna::node_types() of them, once. It must come before a shot with a graph is read.
void register_nodes();

/// Throws a UsageError with the nearest name.
const NodeType &node_type(std::string_view name);
const NodeType &type_of(const dna::Node &node);

/// The socket of that name. Throws an Error that lists the names.
const Socket &find_socket(std::span<const Socket> sockets, std::string_view name);

} // namespace horopter::compositor
