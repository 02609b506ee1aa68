#include "nodes/node_canvas.hh"

#include "gl/stereo_editor.hh"
#include "nodes/graph_recipes.hh"
#include "widgets/theme.hh"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>

namespace horopter::editors {

namespace {

constexpr double socket_reach = 11.0;

} // namespace

NodeCanvas::NodeCanvas(Context &context, std::function<void()> selection_changed)
    : context_(context), selection_changed_(std::move(selection_changed))
{
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  setMinimumSize(160, 100);
}

void NodeCanvas::refresh()
{
  tree_ = context_.shot().compositor;
  if (needs_arranging(tree_)) {
    arrange(tree_);
  }
  layout_ = NodeLayout(tree_);
  std::erase_if(selected_, [&](const std::string &name) { return !tree_.nodes.contains(name); });
  active_ = selected_.contains(active_) ? active_ : selected_.empty() ? "" : *selected_.begin();
  update();
}

void NodeCanvas::show_result(NodeFaults faults, QImage backdrop)
{
  faults_ = std::move(faults);
  backdrop_ = std::move(backdrop);
  update();
}

void NodeCanvas::edit(const std::string &label, const std::function<void(dna::Shot &)> &change,
                      Gesture gesture)
{
  const auto arranged_change = [&](dna::Shot &shot) {
    if (needs_arranging(shot.compositor)) {
      arrange(shot.compositor);
    }
    change(shot);
  };
  context_.edit(label, arranged_change, gesture);
  refresh();
}

void NodeCanvas::select(NodeNames nodes, const std::string &active)
{
  selected_ = std::move(nodes);
  active_ = active;
  refresh();
  selection_changed_();
}

QTransform NodeCanvas::transform() const
{
  return QTransform()
      .translate(width() / 2.0, height() / 2.0)
      .scale(zoom_, zoom_)
      .translate(-center_.x(), -center_.y());
}

float2 NodeCanvas::insertion_point() const
{
  const QPointF point = (underMouse() ? pointer_ : center_) - QPointF(75, 12);
  return {float(std::round(point.x())), float(std::round(point.y()))};
}

void NodeCanvas::frame_all()
{
  const QRectF bounds = layout_.bounds().adjusted(-30, -30, 30, 30);
  center_ = bounds.center();
  zoom_ = std::clamp(std::min(width() / bounds.width(), height() / bounds.height()), 0.1, 1.0);
  update();
}

void NodeCanvas::link_to_viewer(const std::string &node)
{
  const compositor::NodeType &type = compositor::type_of(tree_.nodes.at(node));
  if (type.outputs.empty()) {
    return;
  }
  edit("Link to Viewer", [&](dna::Shot &shot) {
    const std::vector<std::string> viewers = compositor::active_nodes(shot.compositor, "viewer");
    const float2 beside = tree_.nodes.at(node).position + float2(200.0f, -90.0f);
    const compositor::Port input{viewers.empty() ? compositor::add_node(shot, "viewer", beside)
                                                 : viewers.front(),
                                 compositor::node_type("viewer").inputs.front().name};
    // Asked again, it goes on to the node's next output.
    size_t next = 0;
    for (const Wire &wire : layout_.wires) {
      if (wire.input.port == input && wire.output.port.node == node) {
        next = &compositor::find_socket(type.outputs, wire.output.port.socket) - type.outputs.data() + 1;
      }
    }
    compositor::link(shot, {node, type.outputs[next % type.outputs.size()].name}, input);
  });
}

void NodeCanvas::grab_selection()
{
  if (!selected_.empty()) {
    drag_ = Drag::Grab;
    pressed_at_ = pointer_;
    tree_at_press_ = tree_;
  }
}

void NodeCanvas::move_nodes(Gesture gesture)
{
  const QPoint moved = (pointer_ - pressed_at_).toPoint();
  const auto move = [&](dna::Shot &shot) {
    for (const std::string &name : selected_) {
      shot.compositor.nodes.edit(name).position =
          tree_at_press_.nodes.at(name).position + float2(moved.x(), moved.y());
    }
    if (gesture == Gesture::Finished && selected_.size() == 1) {
      insert_into_link(shot, *selected_.begin());
    }
  };
  edit("Move Nodes", move, moved.isNull() ? Gesture::Abandoned : gesture);
}

void NodeCanvas::press_on_node(const std::string &name, Qt::KeyboardModifiers modifiers)
{
  if (modifiers.testFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
    attempt([&] { link_to_viewer(name); });
    return;
  }
  const bool extends = modifiers.testFlag(Qt::ShiftModifier);
  NodeNames nodes = extends || selected_.contains(name) ? selected_ : NodeNames();
  if (!nodes.insert(name).second && extends) {
    nodes.erase(name);
  }
  select(nodes, name);
  drag_ = Drag::Nodes;
  tree_at_press_ = tree_;
}

void NodeCanvas::begin_link(const SocketSpot &socket)
{
  drag_ = Drag::Link;
  anchor_ = socket;
  unplugged_.reset();
  const auto wire =
      std::ranges::find_if(layout_.wires, [&](const Wire &other) { return other.input.port == socket.port; });
  if (!socket.is_output && wire != layout_.wires.end()) {
    anchor_ = wire->output;
    unplugged_ = socket.port;
    layout_.wires.erase(wire);
  }
}

// A link dropped on the body of a node takes its nearest socket.
std::optional<SocketSpot> NodeCanvas::link_target() const
{
  const std::optional<SocketSpot> near = layout_.socket_near(pointer_, 1.5 * socket_reach);
  const NodeBox *box = layout_.box_at(pointer_);
  std::vector<SocketSpot> candidates = near  ? std::vector{*near}
                                       : box ? box->sockets
                                             : std::vector<SocketSpot>();
  std::erase_if(candidates, [&](const SocketSpot &socket) {
    return socket.is_output == anchor_.is_output || socket.port.node == anchor_.port.node;
  });
  const auto nearest = std::ranges::min_element(
      candidates, {}, [&](const SocketSpot &socket) { return std::abs(socket.position.y() - pointer_.y()); });
  return nearest == candidates.end() ? std::nullopt : std::optional(*nearest);
}

void NodeCanvas::end_link()
{
  const std::optional<compositor::Port> target =
      link_target().transform([](const SocketSpot &socket) { return socket.port; });
  if (target == unplugged_) {
    refresh();
    return;
  }
  edit(target ? "Link" : "Unlink", [&](dna::Shot &shot) {
    if (unplugged_) {
      compositor::unlink(shot, *unplugged_);
    }
    if (target) {
      compositor::link(shot, anchor_.is_output ? anchor_.port : *target,
                       anchor_.is_output ? *target : anchor_.port);
    }
  });
}

void NodeCanvas::mousePressEvent(QMouseEvent *event)
{
  if (drag_ == Drag::Grab) {
    drag_ = Drag::None;
    move_nodes(event->button() == Qt::LeftButton ? Gesture::Finished : Gesture::Abandoned);
    return;
  }
  pressed_at_ = pointer_ = transform().inverted().map(event->position());
  if (event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::AltModifier)) {
    drag_ = Drag::Pan;
  }
  else if (event->button() != Qt::LeftButton) {
    return;
  }
  else if (const std::optional<SocketSpot> socket = layout_.socket_near(pointer_, socket_reach)) {
    begin_link(*socket);
  }
  else if (const NodeBox *box = layout_.box_at(pointer_)) {
    press_on_node(std::string(box->name), event->modifiers());
  }
  else {
    drag_ = Drag::Box;
  }
}

void NodeCanvas::mouseMoveEvent(QMouseEvent *event)
{
  take_keys(this);
  pointer_ = transform().inverted().map(event->position());
  if (drag_ == Drag::Pan) {
    center_ += pressed_at_ - std::exchange(pointer_, pressed_at_);
  }
  else if (drag_ == Drag::Nodes || drag_ == Drag::Grab) {
    move_nodes(Gesture::Moving);
  }
  if (drag_ != Drag::None) {
    update();
  }
}

void NodeCanvas::mouseReleaseEvent(QMouseEvent *event)
{
  const Drag drag = std::exchange(drag_, Drag::None);
  if (drag == Drag::Nodes) {
    move_nodes(Gesture::Finished);
  }
  else if (drag == Drag::Link) {
    end_link();
  }
  else if (drag == Drag::Box) {
    NodeNames nodes = event->modifiers().testFlag(Qt::ShiftModifier) ? selected_ : NodeNames();
    for (const NodeBox &box : layout_.boxes) {
      if (box.rect.intersects(QRectF(pressed_at_, pointer_).normalized())) {
        nodes.insert(box.name);
      }
    }
    select(nodes, active_);
  }
}

bool NodeCanvas::event(QEvent *event)
{
  if (const std::optional<Scroll> scroll = scroll_of(*event, 1.0)) {
    const QPointF anchor = transform().inverted().map(static_cast<QSinglePointEvent *>(event)->position());
    const double before = std::exchange(zoom_, std::clamp(zoom_ * scroll->zoom, 0.1, 3.0));
    center_ =
        anchor + (center_ - anchor) * before / zoom_ - QPointF(scroll->slide.x, scroll->slide.y) / zoom_;
    update();
    return true;
  }
  if (drag_ != Drag::None && event->type() == QEvent::ShortcutOverride) {
    event->accept();
    return true;
  }
  if (drag_ != Drag::None && event->type() == QEvent::KeyPress) {
    const int key = static_cast<QKeyEvent *>(event)->key();
    if (key == Qt::Key_Escape || (key == Qt::Key_Return && drag_ == Drag::Grab)) {
      drag_ = Drag::None;
      move_nodes(key == Qt::Key_Escape ? Gesture::Abandoned : Gesture::Finished);
    }
    return true;
  }
  return QWidget::event(event);
}

void NodeCanvas::paint_background(QPainter &painter) const
{
  painter.fillRect(rect(), color::well);
  const double spacing = 25.0 * zoom_ * (zoom_ < 0.6 ? 4.0 : 1.0);
  const QPointF origin = transform().map(QPointF());
  for (int row = -1; row * spacing < height(); row++) {
    for (int column = -1; column * spacing < width(); column++) {
      const QPointF dot(std::fmod(origin.x(), spacing) + column * spacing,
                        std::fmod(origin.y(), spacing) + row * spacing);
      painter.fillRect(QRect(dot.toPoint(), QSize(2, 2)), color::stripe);
    }
  }
  if (!backdrop_.isNull()) {
    QRectF area(QPointF(), QSizeF(backdrop_.size()).scaled(QSizeF(size()) * 0.94, Qt::KeepAspectRatio));
    area.moveCenter(QRectF(rect()).center());
    painter.drawImage(area, backdrop_);
  }
  if (layout_.boxes.empty()) {
    painter.setPen(color::muted);
    painter.drawText(
        rect(), Qt::AlignCenter,
        "Both eyes go through one graph. Shift+A adds a node.\nAdd > Starting Graph begins with the "
        "render, and Tools > Mend Pair with photographs.");
  }
}

void NodeCanvas::paintEvent(QPaintEvent * /*event*/)
{
  QPainter painter(this);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  paint_background(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setTransform(transform());
  layout_.paint(painter, selected_, faults_);
  if (drag_ == Drag::Link) {
    const QPointF loose = link_target().value_or(SocketSpot{.position = pointer_}).position;
    paint_wire(painter, anchor_.is_output ? anchor_.position : loose,
               anchor_.is_output ? loose : anchor_.position, color::text);
  }
  else if (drag_ == Drag::Box) {
    painter.setPen(QPen(color::text, 0, Qt::DashLine));
    painter.setBrush(QColor(255, 255, 255, 14));
    painter.drawRect(QRectF(pressed_at_, pointer_).normalized());
  }
}

} // namespace horopter::editors
