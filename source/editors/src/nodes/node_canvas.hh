#pragma once

#include "nodes/node_layout.hh"
#include "window/context.hh"

#include <QImage>
#include <QWidget>

namespace horopter::editors {

/// The graph over its backdrop, and all that the mouse does to it.
class NodeCanvas : public QWidget {
public:
  NodeCanvas(Context &context, std::function<void()> selection_changed);

  void refresh();
  void show_result(NodeFaults faults, QImage backdrop);
  /// As Context::edit, but first keeps the arrangement that a graph with no positions is shown in.
  void edit(const std::string &label, const std::function<void(dna::Shot &)> &change,
            Gesture gesture = Gesture::Finished);

  const NodeNames &selected() const { return selected_; }
  /// The selected node whose parameters show, or empty.
  const std::string &active() const { return active_; }
  void select(NodeNames nodes, const std::string &active = {});
  /// The selection follows the pointer until a click.
  void grab_selection();
  void link_to_viewer(const std::string &node);
  void frame_all();

  const NodeLayout &graph() const { return layout_; }
  const NodeFaults &faults() const { return faults_; }
  const QImage &backdrop() const { return backdrop_; }
  /// From the graph to the widget.
  QTransform transform() const;
  /// In the graph: under the pointer if that is here, and otherwise in the middle.
  float2 insertion_point() const;

protected:
  bool event(QEvent *event) override;
  void paintEvent(QPaintEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;

private:
  enum class Drag { None, Pan, Box, Nodes, Grab, Link };

  void press_on_node(const std::string &name, Qt::KeyboardModifiers modifiers);
  void begin_link(const SocketSpot &socket);
  std::optional<SocketSpot> link_target() const;
  void end_link();
  void move_nodes(Gesture gesture);
  void paint_background(QPainter &painter) const;

  Context &context_;
  std::function<void()> selection_changed_;
  dna::NodeTree tree_;
  NodeLayout layout_;
  NodeFaults faults_;
  QImage backdrop_;
  NodeNames selected_;
  std::string active_;

  QPointF center_;
  double zoom_ = 1.0;

  Drag drag_ = Drag::None;
  /// These are in the graph.
  QPointF pressed_at_;
  QPointF pointer_;
  dna::NodeTree tree_at_press_;
  /// The fixed end of the link being dragged, and the input that it was pulled from.
  SocketSpot anchor_;
  std::optional<compositor::Port> unplugged_;
};

} // namespace horopter::editors
