#pragma once

#include "compositor/graph.hh"

#include <QPainterPath>

#include <set>

class QPainter;

// Where the nodes, sockets and links of a graph lie, in the graph's own units, and how they look.

namespace horopter::editors {

using NodeNames = std::set<std::string>;
using NodeFaults = std::map<std::string, std::string>;

struct SocketSpot {
  compositor::Port port;
  bool is_output = false;
  QPointF position;
  compositor::SocketKind kind = compositor::SocketKind::Color;
};

struct NodeBox {
  std::string name;
  const compositor::NodeType *type = nullptr;
  bool muted = false;
  /// As the name of its file, for a node that has one.
  QString detail;
  QRectF rect;
  std::vector<SocketSpot> sockets;
};

struct Wire {
  SocketSpot output;
  SocketSpot input;
};

class NodeLayout {
public:
  NodeLayout() = default;
  explicit NodeLayout(const dna::NodeTree &tree);

  /// The topmost, or null.
  const NodeBox *box_at(QPointF position) const;
  std::optional<SocketSpot> socket_near(QPointF position, double reach) const;
  std::optional<SocketSpot> socket(const compositor::Port &port, bool is_output) const;
  /// The first that passes behind `area`, or null.
  const Wire *wire_through(const QRectF &area) const;
  QRectF bounds() const;

  void paint(QPainter &painter, const NodeNames &selected, const NodeFaults &faults) const;

  std::vector<NodeBox> boxes;
  std::vector<Wire> wires;
};

void paint_wire(QPainter &painter, QPointF output, QPointF input, const QColor &color);

/// Whether all nodes are in one place, as in a graph written by hand.
bool needs_arranging(const dna::NodeTree &tree);
/// Puts each node in a column to the right of its inputs.
void arrange(dna::NodeTree &tree);

} // namespace horopter::editors
