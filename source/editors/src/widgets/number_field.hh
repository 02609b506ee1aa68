#pragma once

#include "widgets/arithmetic.hh"
#include "widgets/gesture.hh"

#include <QWidget>

#include <functional>
#include <limits>

class QLineEdit;

namespace horopter::editors {

struct NumberFormat {
  /// Shown inside the field, at the left.
  QString label;
  /// The first is the value's own, and is shown. All may be typed.
  std::vector<UnitWord> units;
  bool whole = false;
  /// Filled like a bar, from 0 to 1.
  bool is_slider = false;
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  /// Dragging stays between these; typing need not.
  double soft_least = least;
  double soft_most = most;
};

/// Drag to change it (finely with Shift, in round steps with Ctrl), or click to type a sum.
class NumberField : public QWidget {
public:
  NumberField(NumberFormat format, std::function<void(double, Gesture)> changed);

  void set_value(double value);
  /// With its unit. Four significant digits are shown, and more are offered for typing.
  QString text(int digits = 4) const;
  /// Blends a colour into the background; an invalid one clears it.
  void set_tint(const QColor &tint);
  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

protected:
  void paintEvent(QPaintEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  bool event(QEvent *event) override;
  void focusInEvent(QFocusEvent *event) override;
  bool eventFilter(QObject *watched, QEvent *event) override;

private:
  struct Drag {
    double start_value;
    double unrounded;
    double last_x;
    bool has_moved = false;
  };

  double step_per_pixel() const;
  void change(double value, Gesture gesture);
  void end_drag(Gesture gesture);
  void begin_typing();
  void end_typing(bool accept);

  NumberFormat format_;
  std::function<void(double, Gesture)> changed_;
  double value_ = 0.0;
  QColor tint_;
  std::optional<Drag> drag_;
  QLineEdit *editor_ = nullptr;
};

} // namespace horopter::editors
