#pragma once

#include "sequencer/sequence.hh"
#include "widgets/time_axis.hh"

namespace horopter::editors {

/// A ruler to scrub, the strips in their channels, and the depth script under them. It is painted in
/// strip_painting.cc.
class StripCanvas : public QWidget {
public:
  StripCanvas(Context &context, Sequence &sequence);

  void refresh();
  void frame_all();
  /// The selected strips follow the pointer until a click or Return. Esc puts them back.
  void grab();

  QRectF box_of(const dna::Strip &strip) const;
  double x_of(double frame) const { return axis_.x_of(frame); }

  /// Whether dragged ends snap to other strips and the playhead. Ctrl does the opposite.
  bool snaps = true;

protected:
  void paintEvent(QPaintEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void wheelEvent(QWheelEvent *event) override;
  bool event(QEvent *event) override;

private:
  static constexpr double margin = 62.0;

  enum class Drag { None, Scrub, Pan, Box, Move, TrimStart, TrimEnd };
  struct Hit {
    std::string strip;
    Drag drag = Drag::None;
  };

  QRectF channels_area() const;
  QRectF script_area() const;
  double channel_height() const;
  Hit hit_at(QPointF position) const;
  QString tip_at(QPointF position) const;
  bool changes_strips() const { return drag_ >= Drag::Move; }

  void begin(Drag drag, QPointF position);
  /// The distance to drag by, changed so that an end of a dragged strip meets something near it.
  int snapped(double frames, bool is_on);
  void drag_strips(QPointF position, Qt::KeyboardModifiers modifiers);
  void finish(bool keeps);

  void paint_channels(QPainter &painter) const;
  void paint_strip(QPainter &painter, const std::string &name, const dna::Strip &strip) const;
  void paint_script(QPainter &painter) const;

  Context &context_;
  Sequence &sequence_;
  TimeAxis axis_{*this, margin};
  int channels_ = 3;
  /// The view follows the edit's length until the user moves it.
  bool is_framed_ = true;

  Drag drag_ = Drag::None;
  bool is_grabbing_ = false;
  bool has_moved_ = false;
  QPointF press_position_;
  QPointF last_position_;
  dna::Edit edit_at_press_;
  std::optional<int> snapped_to_;
};

} // namespace horopter::editors
