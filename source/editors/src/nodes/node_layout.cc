#include "nodes/node_layout.hh"

#include "rna/access.hh"
#include "widgets/dialogs.hh"
#include "widgets/theme.hh"

#include <QPainter>

namespace horopter::editors {

namespace {

constexpr double node_width = 150.0;
constexpr double title_height = 24.0;
constexpr double row_height = 20.0;
constexpr double corner = 5.0;

QColor color_of(compositor::Category category)
{
  constexpr std::array<QRgb, 8> colors{0x83404f, 0x5e3840, 0x1f6f7d, 0x6e6a2b,
                                       0x3f6b45, 0x6b4f3b, 0x58427a, 0x3b5185};
  return colors.at(size_t(category));
}

QColor color_of(compositor::SocketKind kind)
{
  return std::array{color::keyframe, color::muted, color::good}.at(size_t(kind));
}

QString detail_of(const dna::Node &node)
{
  for (const auto &[property, owner] : rna::members(node.parameters.ref())) {
    if (property.kind == rna::Kind::File && !property.field<Path>(owner).empty()) {
      return to_qt(property.field<Path>(owner).filename());
    }
  }
  return {};
}

NodeBox box_of(const std::string &name, const dna::Node &node)
{
  NodeBox box{name, &compositor::type_of(node), node.muted, detail_of(node)};
  QPointF at(node.position.x, node.position.y + title_height + 3.0 + row_height / 2);
  for (const bool is_output : {true, false}) {
    for (const compositor::Socket &socket : is_output ? box.type->outputs : box.type->inputs) {
      box.sockets.push_back(
          {{name, socket.name}, is_output, at + QPointF(is_output ? node_width : 0, 0), socket.kind});
      at.ry() += row_height;
    }
  }
  const double bottom = at.y() + (box.detail.isEmpty() ? -5.0 : row_height - 5.0);
  box.rect = {node.position.x, node.position.y, node_width, bottom - node.position.y};
  return box;
}

/// Nothing for a broken link, which the compositor reports on the node.
std::optional<compositor::Port> source_of(const dna::NodeTree &tree, const std::string &link)
{
  try {
    return compositor::resolve_link(tree, link);
  }
  catch (const Error &) {
    return std::nullopt;
  }
}

void paint_fault(QPainter &painter, const QRectF &node, const QString &cause)
{
  const QRectF room(node.left() + 6, node.bottom() + 9, node.width() + 30, 150);
  constexpr int flags = int(Qt::AlignTop) | Qt::TextWordWrap;
  const QString text = painter.fontMetrics().elidedText(cause, Qt::ElideMiddle, int(room.width()) * 4);
  const QRectF used = painter.boundingRect(room, flags, text);
  painter.setPen(Qt::NoPen);
  painter.setBrush(color::fault.darker(330));
  painter.drawRoundedRect(used.adjusted(-6, -4, 6, 4), 4, 4);
  painter.setPen(color::fault.lighter(125));
  painter.drawText(used, flags, text);
}

void paint_box(QPainter &painter, const NodeBox &box, const QColor &outline)
{
  const auto write = [&](const QString &text, double middle, Qt::Alignment side) {
    const QRectF line(box.rect.left() + 11, middle - row_height / 2, node_width - 22, row_height);
    painter.drawText(line, int(side | Qt::AlignVCenter),
                     painter.fontMetrics().elidedText(text, Qt::ElideMiddle, int(line.width())));
  };
  painter.setOpacity(box.muted ? 0.45 : 1.0);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(0, 0, 0, 70));
  painter.drawRoundedRect(box.rect.adjusted(-1, 1, 2, 4), corner + 2, corner + 2);
  painter.setBrush(color::header);
  painter.drawRoundedRect(box.rect, corner, corner);
  painter.setBrush(color_of(box.type->category));
  painter.setClipRect(QRectF(box.rect.topLeft(), QSizeF(node_width, title_height)));
  painter.drawRoundedRect(box.rect, corner, corner);
  painter.setClipping(false);

  painter.setPen(Qt::white);
  const bool has_own_name = !box.name.starts_with(box.type->name());
  const std::string title = box.type->parameters->label + (has_own_name ? ": " + box.name : "");
  write(qt(title), box.rect.top() + title_height / 2, Qt::AlignLeft);
  painter.setPen(color::muted);
  write(box.detail, box.rect.bottom() - 5 - row_height / 2, Qt::AlignHCenter);
  painter.setOpacity(1.0);
  painter.setPen(QPen(outline, 1.2));
  painter.setBrush(Qt::NoBrush);
  painter.drawRoundedRect(box.rect, corner, corner);

  for (const SocketSpot &socket : box.sockets) {
    QString label = qt(socket.port.socket).replace('_', ' ');
    label[0] = label[0].toUpper();
    painter.setPen(box.muted ? color::disabled : color::text);
    write(label, socket.position.y(), socket.is_output ? Qt::AlignRight : Qt::AlignLeft);
    painter.setPen(color::gap);
    painter.setBrush(color_of(socket.kind));
    painter.drawEllipse(socket.position, 4.5, 4.5);
  }
}

QPainterPath wire_path(QPointF output, QPointF input)
{
  const QPointF bend(std::max(std::abs(input.x() - output.x()) / 2, 30.0), 0);
  QPainterPath path(output);
  path.cubicTo(output + bend, input - bend, input);
  return path;
}

} // namespace

NodeLayout::NodeLayout(const dna::NodeTree &tree)
{
  for (const auto &[name, node] : tree.nodes) {
    boxes.push_back(box_of(name, node));
  }
  for (const auto &[name, node] : tree.nodes) {
    for (const auto &[input_name, link] : node.inputs) {
      const auto output =
          source_of(tree, link).and_then([&](const auto &port) { return socket(port, true); });
      const auto input = socket({name, input_name}, false);
      if (output && input) {
        wires.push_back({*output, *input});
      }
    }
  }
}

const NodeBox *NodeLayout::box_at(QPointF position) const
{
  const auto found =
      std::ranges::find_last_if(boxes, [&](const NodeBox &box) { return box.rect.contains(position); });
  return found.empty() ? nullptr : &found.front();
}

std::optional<SocketSpot> NodeLayout::socket_near(QPointF position, double reach) const
{
  std::optional<SocketSpot> nearest;
  for (const NodeBox &box : boxes) {
    for (const SocketSpot &socket : box.sockets) {
      if (const double distance = QLineF(socket.position, position).length(); distance <= reach) {
        reach = distance;
        nearest = socket;
      }
    }
  }
  return nearest;
}

std::optional<SocketSpot> NodeLayout::socket(const compositor::Port &port, bool is_output) const
{
  const auto box = std::ranges::find(boxes, port.node, &NodeBox::name);
  for (const SocketSpot &spot : box == boxes.end() ? std::span<const SocketSpot>() : box->sockets) {
    if (spot.port == port && spot.is_output == is_output) {
      return spot;
    }
  }
  return std::nullopt;
}

QRectF NodeLayout::bounds() const
{
  QRectF all;
  for (const NodeBox &box : boxes) {
    all |= box.rect;
  }
  return all;
}

const Wire *NodeLayout::wire_through(const QRectF &area) const
{
  const auto found = std::ranges::find_if(wires, [&](const Wire &wire) {
    return QPainterPathStroker()
        .createStroke(wire_path(wire.output.position, wire.input.position))
        .intersects(area);
  });
  return found == wires.end() ? nullptr : &*found;
}

void paint_wire(QPainter &painter, QPointF output, QPointF input, const QColor &color)
{
  const QPainterPath path = wire_path(output, input);
  painter.strokePath(path, QPen(color::gap, 6));
  painter.strokePath(path, QPen(color, 2));
}

void NodeLayout::paint(QPainter &painter, const NodeNames &selected, const NodeFaults &faults) const
{
  for (const auto &[output, input] : wires) {
    const bool is_selected = selected.contains(output.port.node) || selected.contains(input.port.node);
    paint_wire(painter, output.position, input.position,
               color_of(output.kind).darker(is_selected ? 100 : 120));
  }
  for (const NodeBox &box : boxes) {
    const auto fault = faults.find(box.name);
    paint_box(painter, box,
              selected.contains(box.name) ? color::active
              : fault != faults.end()     ? color::fault
                                          : color::gap);
    if (fault != faults.end()) {
      paint_fault(painter, box.rect, qt(fault->second));
    }
  }
}

bool needs_arranging(const dna::NodeTree &tree)
{
  return tree.nodes.size() > 1 && std::ranges::all_of(std::views::iota(0, tree.nodes.size()), [&](int index) {
           return tree.nodes[index].position == tree.nodes[0].position;
         });
}

void arrange(dna::NodeTree &tree)
{
  // A node is marked before its inputs are visited, so that a cycle ends the descent.
  std::map<std::string, int> columns;
  const auto column_of = [&](this const auto &self, const std::string &name) -> int {
    const auto [entry, is_new] = columns.try_emplace(name, 0);
    for (const auto &[input, link] : is_new ? tree.nodes.at(name).inputs : rna::Links()) {
      if (const std::optional<compositor::Port> source = source_of(tree, link)) {
        entry->second = std::max(self(source->node) + 1, entry->second);
      }
    }
    return entry->second;
  };
  std::map<int, double> heights;
  for (const std::string &name : tree.nodes.names()) {
    const int column = column_of(name);
    tree.nodes.edit(name).position = {float(column * (node_width + 50.0)), float(heights[column])};
    heights[column] += box_of(name, tree.nodes.at(name)).rect.height() + 40.0;
  }
}

} // namespace horopter::editors
