#pragma once

#include <QWidget>

class QPainter;

namespace horopter::editors {

/// The frames that lie along a widget, right of a margin, and the ruler over them.
class TimeAxis {
public:
  static constexpr double ruler_height = 22.0;

  TimeAxis(const QWidget &widget, double margin) : widget_(widget), margin_(margin) {}

  double pixels_per_frame() const { return (widget_.width() - margin_) / frames_shown_; }
  double x_of(double frame) const { return margin_ + (frame - first_shown_) * pixels_per_frame(); }
  double frame_at(double x) const { return first_shown_ + (x - margin_) / pixels_per_frame(); }
  bool shows(double frame) const { return frame >= first_shown_ && frame <= first_shown_ + frames_shown_; }

  /// With a little room at both ends.
  void show_range(int first, int last);
  void pan(double pixels) { first_shown_ -= pixels / pixels_per_frame(); }
  void zoom(double factor, double about_x);

  /// With a line down the widget from each number. Both leave the painter clipped to the right of the margin.
  void paint_ruler(QPainter &painter, int current_frame) const;
  void paint_playhead(QPainter &painter, int frame) const;

private:
  QRectF label_at(int frame, double width) const;

  const QWidget &widget_;
  double margin_;
  double first_shown_ = 0.0;
  double frames_shown_ = 10.0;
};

} // namespace horopter::editors
