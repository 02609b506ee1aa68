#include "widgets/number_field.hh"

#include "base/log.hh"
#include "dna/object.hh"
#include "widgets/theme.hh"
#include "window/worker.hh"

#include <QKeyEvent>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace horopter::editors {

namespace {

constexpr int field_height = 22;
constexpr double drag_threshold = 3.0;

double power_of_ten_below(double value)
{
  return std::pow(10.0, std::floor(std::log10(value)));
}

} // namespace

NumberField::NumberField(NumberFormat format, std::function<void(double, Gesture)> changed)
    : format_(std::move(format)), changed_(std::move(changed))
{
  setAttribute(Qt::WA_Hover);
  setCursor(Qt::SizeHorCursor);
  setFocusPolicy(Qt::TabFocus);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void NumberField::set_value(double value)
{
  if (std::exchange(value_, value) != value) {
    update();
  }
}

void NumberField::set_tint(const QColor &tint)
{
  if (std::exchange(tint_, tint) != tint) {
    update();
  }
}

QSize NumberField::sizeHint() const
{
  return {fontMetrics().horizontalAdvance(format_.label) + 64, field_height};
}

QSize NumberField::minimumSizeHint() const
{
  return {40, field_height};
}

double NumberField::step_per_pixel() const
{
  if (format_.is_slider) {
    return 1.0 / width();
  }
  // In step with the value, so that millimetres and kilometres are equally easy to set.
  const double span = format_.soft_most - format_.soft_least;
  const double least_step = format_.whole ? 0.1 : std::isfinite(span) ? std::min(span / 2000.0, 0.25) : 0.01;
  const double by_value = std::abs(drag_->start_value) / 200.0;
  const bool is_magnitude = format_.least >= 0.0 && !format_.whole && by_value > 0.0 && format_.most > 1e4;
  return is_magnitude ? by_value : std::max(least_step, std::min(by_value, span / 400.0));
}

QString NumberField::text(int digits) const
{
  if (value_ == dna::infinite_distance && value_ == format_.most && digits <= 4) {
    return "Infinite";
  }
  const bool is_long = format_.whole || (std::abs(value_) >= 1e3 && std::abs(value_) < 1e9 && digits <= 4);
  const QString unit = format_.units.empty() ? QString() : qt(format_.units.front().word);
  // Less than a thousandth of these is what arithmetic left over, and shows only to one who types.
  const bool is_coarse = digits <= 4 && (unit == "%" || unit == "px" || unit == "°");
  const double shown = is_coarse ? std::round(1000.0 * value_) / 1000.0 : value_;
  const QString number = is_long ? QString::number(shown, 'f', 0) : QString::number(shown + 0.0, 'g', digits);
  return number + (unit.isEmpty() || unit == "°" || unit == "%" ? "" : " ") + unit;
}

void NumberField::paintEvent(QPaintEvent * /*event*/)
{
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const auto fill = [&](const QColor &with) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(with);
    painter.drawRoundedRect(rect(), 4, 4);
  };
  fill(!isEnabled() ? color::panel : underMouse() || drag_ ? color::hover : color::control);
  if (format_.is_slider && isEnabled()) {
    painter.setClipRect(QRectF(0, 0, width() * std::clamp(value_, 0.0, 1.0), height()));
    fill(color::accent);
    painter.setClipping(false);
  }
  if (tint_.isValid()) {
    fill(QColor(tint_.red(), tint_.green(), tint_.blue(), 80));
  }

  const QRect inner = rect().adjusted(8, 0, -8, 0);
  const QString number = text();
  const int room = inner.width() - fontMetrics().horizontalAdvance(number + " ");
  painter.setPen(isEnabled() ? color::muted : color::disabled);
  painter.drawText(inner, Qt::AlignVCenter, fontMetrics().elidedText(format_.label, Qt::ElideRight, room));
  painter.setPen(isEnabled() ? color::text : color::disabled);
  painter.drawText(inner, Qt::AlignVCenter | (format_.label.isEmpty() ? Qt::AlignHCenter : Qt::AlignRight),
                   number);
}

void NumberField::change(double value, Gesture gesture)
{
  set_value(std::clamp(format_.whole ? std::round(value) : value, format_.least, format_.most));
  attempt([&] { changed_(value_, gesture); });
}

void NumberField::mousePressEvent(QMouseEvent *event)
{
  if (event->button() == Qt::LeftButton) {
    drag_ = Drag{value_, value_, event->position().x()};
    grabKeyboard();
  }
  else if (drag_) {
    end_drag(Gesture::Abandoned);
  }
}

void NumberField::mouseMoveEvent(QMouseEvent *event)
{
  if (!drag_) {
    return;
  }
  const double moved = event->position().x() - drag_->last_x;
  if (!drag_->has_moved && std::abs(moved) < drag_threshold) {
    return;
  }
  drag_->has_moved = true;
  drag_->last_x = event->position().x();

  const double step = step_per_pixel() * (event->modifiers().testFlag(Qt::ShiftModifier) ? 0.1 : 1.0);
  const double least = std::min(format_.soft_least, drag_->start_value);
  const double most = std::max(format_.soft_most, drag_->start_value);
  drag_->unrounded = std::clamp(drag_->unrounded + moved * step, least, most);
  const bool is_coarse = event->modifiers().testFlag(Qt::ControlModifier);
  const double grain = power_of_ten_below(step) * (is_coarse ? 100.0 : 1.0);
  change(std::clamp(std::round(drag_->unrounded / grain) * grain, least, most), Gesture::Moving);
}

void NumberField::mouseReleaseEvent(QMouseEvent *event)
{
  if (!drag_ || event->button() != Qt::LeftButton) {
    return;
  }
  const bool was_click = !drag_->has_moved;
  end_drag(Gesture::Finished);
  if (was_click) {
    begin_typing();
  }
}

void NumberField::end_drag(Gesture gesture)
{
  releaseKeyboard();
  const Drag drag = *std::exchange(drag_, std::nullopt);
  update();
  if (drag.has_moved) {
    change(gesture == Gesture::Abandoned ? drag.start_value : value_, gesture);
  }
}

bool NumberField::event(QEvent *event)
{
  // No command may run in the middle of a drag.
  if (!drag_ || (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)) {
    return QWidget::event(event);
  }
  if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent *>(event)->key() == Qt::Key_Escape) {
    end_drag(Gesture::Abandoned);
  }
  event->accept();
  return true;
}

void NumberField::focusInEvent(QFocusEvent *event)
{
  if (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason) {
    begin_typing();
  }
}

void NumberField::begin_typing()
{
  if (editor_) {
    return;
  }
  editor_ = new QLineEdit(text(7), this);
  editor_->setFocusPolicy(Qt::ClickFocus);
  editor_->setGeometry(rect());
  editor_->selectAll();
  editor_->installEventFilter(this);
  editor_->show();
  editor_->setFocus();
}

void NumberField::end_typing(bool accept)
{
  QLineEdit *editor = std::exchange(editor_, nullptr);
  editor->removeEventFilter(this);
  if (editor->hasFocus()) {
    setFocus();
  }
  editor->hide();
  editor->deleteLater();
  if (!accept || !editor->isModified()) {
    return;
  }
  const std::string typed = editor->text().toStdString();
  if (const std::optional<double> value = evaluate_arithmetic(typed, format_.units)) {
    change(*value, Gesture::Finished);
  }
  else {
    warn("\"{}\" is not a number, so the value stays {}", typed, text().toStdString());
  }
}

bool NumberField::eventFilter(QObject * /*watched*/, QEvent *event)
{
  if (event->type() == QEvent::FocusOut &&
      static_cast<QFocusEvent *>(event)->reason() != Qt::PopupFocusReason) {
    end_typing(true);
  }
  // This Esc is not for a job that is running.
  if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent *>(event)->key() == Qt::Key_Escape) {
    event->accept();
    return true;
  }
  const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent *>(event)->key() : 0;
  const bool moves_on = key == Qt::Key_Tab || key == Qt::Key_Backtab;
  if (!moves_on && key != Qt::Key_Return && key != Qt::Key_Enter && key != Qt::Key_Escape) {
    return false;
  }
  end_typing(key != Qt::Key_Escape);
  if (moves_on) {
    focusNextPrevChild(key == Qt::Key_Tab);
  }
  return true;
}

} // namespace horopter::editors
