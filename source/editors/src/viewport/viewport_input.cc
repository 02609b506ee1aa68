#include "viewport/viewport_editor.hh"

#include "base/log.hh"
#include "draw/pick.hh"
#include "kernel/properties.hh"

#include <QKeyEvent>
#include <QMenu>
#include <QMouseEvent>

namespace horopter::editors {

namespace {

constexpr float click_slack = 4.0f;

void set_convergence(Context &context, float distance, Gesture gesture)
{
  const auto converge = [&](dna::Shot &shot) {
    kernel::set_at(shot, "camera.stereo.convergence_distance", distance, float(context.shown_frame()));
  };
  context.edit("Converge", converge, gesture);
}

/// What a key of the numpad says with Num Lock on. Off, its dot would delete the selection.
std::optional<QKeySequence> numpad_meaning(const QKeyEvent &event)
{
  static const std::map<int, Qt::Key> meanings{
      {Qt::Key_Insert, Qt::Key_0},    {Qt::Key_End, Qt::Key_1},  {Qt::Key_Down, Qt::Key_2},
      {Qt::Key_PageDown, Qt::Key_3},  {Qt::Key_Left, Qt::Key_4}, {Qt::Key_Right, Qt::Key_6},
      {Qt::Key_Home, Qt::Key_7},      {Qt::Key_Up, Qt::Key_8},   {Qt::Key_Delete, Qt::Key_Period},
      {Qt::Key_Comma, Qt::Key_Period}};
  const auto meaning = meanings.find(event.key());
  if (!event.modifiers().testFlag(Qt::KeypadModifier) || meaning == meanings.end()) {
    return std::nullopt;
  }
  return QKeyCombination(event.modifiers() & ~Qt::KeypadModifier, meaning->second);
}

} // namespace

bool ViewportEditor::handle_numpad(const QKeyEvent &event)
{
  const std::optional<QKeySequence> keys = numpad_meaning(event);
  for (QAction *action : actions()) {
    if (keys && event.type() == QEvent::KeyPress && action->shortcuts().contains(*keys)) {
      action->trigger();
    }
  }
  return keys.has_value();
}

Surface &ViewportEditor::active_surface() const
{
  return is_pointer_in_output_ && output_ ? *output_ : *surface_;
}

draw::Pointer ViewportEditor::pointer() const
{
  const Surface &surface = active_surface();
  return framing(surface).layout.locate(surface.pointer(),
                                        drag_ == Drag::None ? std::nullopt : pressed_at_.eye);
}

bool ViewportEditor::handle(Surface &surface, QEvent &event)
{
  if (!context_.snapshot()) {
    return false;
  }
  if (event.isSinglePointEvent() && drag_ == Drag::None) {
    is_pointer_in_output_ = &surface == output_;
  }
  if (transform_ || drag_ == Drag::Convergence) {
    return handle_during_edit(event);
  }
  if (const std::optional<Scroll> scroll = scroll_of(event, surface.devicePixelRatio())) {
    if (scroll->slide == float2(0.0f)) {
      navigator_.zoom(scroll->zoom);
    }
    else if (static_cast<QInputEvent &>(event).modifiers().testFlag(Qt::ShiftModifier)) {
      navigator_.pan(framing(surface), scroll->slide);
    }
    else {
      navigator_.orbit(framing(surface), scroll->slide);
    }
    refresh();
    return true;
  }
  switch (event.type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
      press(static_cast<QMouseEvent &>(event));
      return true;
    case QEvent::ShortcutOverride:
    case QEvent::KeyPress:
      return handle_numpad(static_cast<QKeyEvent &>(event));
    case QEvent::MouseMove:
      move();
      return true;
    case QEvent::MouseButtonRelease:
      release(static_cast<QMouseEvent &>(event));
      return true;
    default:
      return false;
  }
}

void ViewportEditor::press(const QMouseEvent &event)
{
  drag_ = Drag::None;
  pressed_at_ = last_pointer_ = pointer();
  const Qt::KeyboardModifiers keys = event.modifiers();
  const bool is_left = event.button() == Qt::LeftButton;
  if (event.button() == Qt::MiddleButton || (is_left && keys.testFlag(Qt::AltModifier))) {
    drag_ = keys.testFlag(Qt::ShiftModifier)     ? Drag::Pan
            : keys.testFlag(Qt::ControlModifier) ? Drag::Zoom
                                                 : Drag::Orbit;
    return;
  }
  if (!is_left) {
    context_menu_->popup(event.globalPosition().toPoint());
    return;
  }
  hover();
  framing_at_press_ = framing(active_surface());
  if (hovered_handle_) {
    drag_ = Drag::Handle;
    transform_.emplace(context_, *gizmo(), *hovered_handle_, *framing_at_press_, pressed_at_);
  }
  else if (is_on_plane_) {
    drag_ = Drag::Convergence;
    camera_at_press_ = *context_.snapshot()->camera;
  }
  else {
    drag_ = Drag::Click;
  }
}

void ViewportEditor::move()
{
  const draw::Framing now = framing(active_surface());
  const float2 drag = pointer().position - last_pointer_.position;
  last_pointer_ = pointer();
  if (drag_ == Drag::None) {
    hover();
    return;
  }
  if (drag_ == Drag::Click) {
    // From a seat, a plain drag looks around.
    const bool has_moved = (last_pointer_.position - pressed_at_.position).length() > click_slack * now.scale;
    drag_ = has_moved && now.seat ? Drag::Orbit : Drag::Click;
    return;
  }
  if (drag_ == Drag::Orbit) {
    navigator_.orbit(now, drag);
  }
  else if (drag_ == Drag::Pan) {
    navigator_.pan(now, drag);
  }
  else {
    navigator_.zoom(std::exp(-drag.y / (150.0f * now.scale)));
  }
  refresh();
}

void ViewportEditor::release(const QMouseEvent &event)
{
  if (std::exchange(drag_, Drag::None) == Drag::Click) {
    click(event.modifiers());
  }
  navigator_.finish();
}

void ViewportEditor::hover()
{
  const draw::Framing now = framing(active_surface());
  const std::optional<draw::Gizmo> shown = gizmo();
  const auto handle = shown ? draw::handle_at(*shown, now, pointer()) : std::nullopt;
  const bool is_on_plane =
      !handle && draw::is_on_convergence_plane(*context_.snapshot(), view_, now, pointer());
  if (handle != hovered_handle_ || is_on_plane != is_on_plane_) {
    hovered_handle_ = handle;
    is_on_plane_ = is_on_plane;
    redraw();
  }
}

void ViewportEditor::click(Qt::KeyboardModifiers modifiers)
{
  if (tool_ == Tool::Converge) {
    converge_at_pointer();
    return;
  }
  const kernel::Snapshot &snapshot = *context_.snapshot();
  std::vector<std::string> selection;
  if (modifiers.testFlag(Qt::ShiftModifier)) {
    selection = context_.selection();
  }
  if (const auto hit = draw::pick_object(snapshot, view_, framing(active_surface()), pointer())) {
    const std::string &name = snapshot.shot.objects.name(hit->object);
    const bool was_active = !selection.empty() && selection.back() == name;
    std::erase(selection, name);
    if (!was_active) {
      selection.push_back(name);
    }
  }
  context_.select(selection);
}

void ViewportEditor::converge_at_pointer()
{
  const kernel::Snapshot &snapshot = *context_.snapshot();
  const auto hit = draw::pick_surface(*snapshot.scene, framing(active_surface()), pointer());
  const float distance =
      hit && snapshot.camera ? draw::convergence_for(*snapshot.camera, hit->position) : 0.0f;
  if (distance <= 0.0f) {
    inform("To converge, point at a surface in front of the camera");
    return;
  }
  set_convergence(context_, distance, Gesture::Finished);
  inform("Converged on {} at {:.4g} m", snapshot.shot.objects.name(hit->object), distance);
}

void ViewportEditor::drag_convergence(Gesture gesture)
{
  set_convergence(context_,
                  draw::dragged_convergence(camera_at_press_, *framing_at_press_, pressed_at_, pointer()),
                  gesture);
}

void ViewportEditor::begin_modal(draw::Tool tool)
{
  if (!context_.is_snapshot_current()) {
    waiting_tool_ = tool;
    return;
  }
  const std::optional<draw::Gizmo> gizmo = draw::gizmo_for(*context_.snapshot(), selected_indices(), tool);
  if (!gizmo || drag_ != Drag::None) {
    return;
  }
  pressed_at_ = pointer();
  drag_ = Drag::Modal;
  transform_.emplace(context_, *gizmo, draw::Handle::Free, framing(active_surface()), pressed_at_);
  active_surface().setFocus();
  active_surface().grabMouse();
}

bool ViewportEditor::handle_during_edit(QEvent &event)
{
  const int key = event.type() == QEvent::KeyPress ? static_cast<QKeyEvent &>(event).key() : 0;
  const bool is_press =
      event.type() == QEvent::MouseButtonPress || event.type() == QEvent::MouseButtonDblClick;
  const Qt::MouseButton button = is_press ? static_cast<QMouseEvent &>(event).button() : Qt::NoButton;
  const bool is_let_go = event.type() == QEvent::MouseButtonRelease && drag_ != Drag::Modal;
  if (key == Qt::Key_Escape || button == Qt::RightButton) {
    end_edit(Gesture::Abandoned);
  }
  else if (key == Qt::Key_Return || key == Qt::Key_Enter || button == Qt::LeftButton || is_let_go) {
    end_edit(Gesture::Finished);
  }
  else if (event.type() == QEvent::MouseMove && !transform_) {
    drag_convergence(Gesture::Moving);
  }
  else if (event.type() == QEvent::MouseMove) {
    transform_->move_to(pointer(),
                        static_cast<QMouseEvent &>(event).modifiers().testFlag(Qt::ControlModifier));
  }
  else if (key != 0 && transform_) {
    transform_->press(static_cast<QKeyEvent &>(event));
  }
  // Taking ShortcutOverride too keeps the commands from seeing these keys.
  return true;
}

void ViewportEditor::end_edit(Gesture gesture)
{
  if (transform_) {
    transform_->end(gesture);
  }
  else {
    drag_convergence(gesture);
  }
  let_go();
  refresh();
}

void ViewportEditor::let_go()
{
  active_surface().releaseMouse();
  transform_.reset();
  waiting_tool_.reset();
  drag_ = Drag::None;
}

} // namespace horopter::editors
