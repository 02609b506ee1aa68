#pragma once

#include "widgets/time_axis.hh"
#include "window/context.hh"

#include <set>

namespace horopter::editors {

/// A ruler to scrub, over a row of keyframes for each animated property and one for all of them.
class DopeSheet : public QWidget {
public:
  explicit DopeSheet(Context &context);

  void refresh();
  void frame_all();
  void select_all();
  void delete_selected();
  void set_interpolation(rna::Interpolation interpolation);

  /// The middle of a keyframe; row 0 is the summary.
  QPointF position_of(double frame, int row) const;

protected:
  void paintEvent(QPaintEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  void wheelEvent(QWheelEvent *event) override;

private:
  /// A path and a frame.
  using Keys = std::set<std::pair<std::string, float>>;
  enum class Drag { None, Scrub, Pan, Keyframes };

  std::span<const std::string> paths_in(int row) const;
  Keys keys_at(QPointF position) const;
  void scroll_by(QPointF pixels);
  void move_keys(float by, Gesture gesture);
  void paint_row(QPainter &painter, int row) const;

  Context &context_;
  std::vector<std::string> paths_;
  Keys selected_;
  FrameRange range_{0, 0};
  TimeAxis axis_;
  double scroll_ = 0.0;

  Drag drag_ = Drag::None;
  QPointF last_position_;
  double press_frame_ = 0.0;
  float moved_by_ = 0.0f;
  Keys keys_at_press_;
  rna::Animation animation_at_press_;
};

} // namespace horopter::editors
