#pragma once

#include "gl/stereo_editor.hh"
#include "viewport/navigator.hh"
#include "viewport/traced_view.hh"
#include "viewport/transform_tool.hh"

class QMouseEvent;

namespace horopter::editors {

class DepthBar;
class SceneDepth;

/// The 3D view. Its header is built in viewport_header.cc, and its input is in viewport_input.cc.
class ViewportEditor : public StereoEditor {
public:
  /// `name` is that of its View3D in the shot.
  ViewportEditor(Context &context, SceneDepth &depth, const std::string &name, const dna::View3D &initial);

  DrawCall draw_call(Surface &surface) override;
  bool handle(Surface &surface, QEvent &event) override;
  void forget(Surface &surface) override { traced_.erase(&surface); }

  /// Needs a snapshot.
  draw::Framing framing(const Surface &surface) const;

protected:
  void refresh() override;

private:
  /// The three in the middle have a gizmo, and are in the order of draw::Tool.
  enum class Tool { Select, Move, Rotate, Scale, Converge };
  enum class Drag { None, Click, Orbit, Pan, Zoom, Handle, Modal, Convergence };

  void add_view_menu();
  void add_object_menus();
  void add_settings();
  QToolBar *make_tool_bar();
  /// A checkable command that follows one of the view's settings.
  void add_switch(QWidget *menu, const Command &command, std::function<bool()> is_on,
                  std::function<void()> flip);
  void add_view_command(QWidget *menu, const Command &command, std::function<void()> change);

  std::vector<int> selected_indices() const;
  std::optional<draw::Gizmo> gizmo() const;
  std::string caption() const;
  void show_depth();
  void suit_new_shot();
  void frame_all();

  /// The surface that the pointer was last in, and the place there.
  Surface &active_surface() const;
  draw::Pointer pointer() const;
  bool handle_numpad(const QKeyEvent &event);
  void press(const QMouseEvent &event);
  void move();
  void release(const QMouseEvent &event);
  void hover();
  void click(Qt::KeyboardModifiers modifiers);
  void converge_at_pointer();
  void drag_convergence(Gesture gesture);
  void begin_modal(draw::Tool tool);
  bool handle_during_edit(QEvent &event);
  void end_edit(Gesture gesture);
  /// Ends any drag, with no more change to the shot.
  void let_go();

  dna::View3D &view_;
  Navigator navigator_;
  SceneDepth &depth_;
  DepthBar *depth_bar_;
  QMenu *context_menu_ = nullptr;
  std::vector<std::pair<QAction *, std::function<bool()>>> switches_;
  std::map<Surface *, TracedView> traced_;
  bool is_new_shot_ = false;
  /// Until a shot's first picture has been drawn.
  bool is_preparing_ = true;
  /// Ends when a picture has been so long in coming that the old one would mislead.
  QTimer patience_;

  Tool tool_ = Tool::Move;
  Drag drag_ = Drag::None;
  bool is_pointer_in_output_ = false;
  draw::Pointer pressed_at_;
  draw::Pointer last_pointer_;
  std::optional<draw::Handle> hovered_handle_;
  bool is_on_plane_ = false;
  std::optional<TransformTool> transform_;
  /// Starts when the snapshot has caught up with the shot, as after duplicating.
  std::optional<draw::Tool> waiting_tool_;
  tracer::PlacedCamera camera_at_press_;
  std::optional<draw::Framing> framing_at_press_;
};

} // namespace horopter::editors
