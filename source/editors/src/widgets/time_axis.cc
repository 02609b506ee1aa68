#include "widgets/time_axis.hh"

#include "dna/shot.hh"
#include "widgets/theme.hh"

#include <QPainter>

namespace horopter::editors {

namespace {

/// 1, 2 or 5 times a power of ten.
int round_step(double least)
{
  for (int decade = 1;; decade *= 10) {
    for (const int digit : {1, 2, 5}) {
      if (digit * decade >= least) {
        return digit * decade;
      }
    }
  }
}

} // namespace

void TimeAxis::show_range(int first, int last)
{
  const double length = std::max(last - first, 24);
  first_shown_ = first - 0.04 * length;
  frames_shown_ = 1.08 * length;
}

void TimeAxis::zoom(double factor, double about_x)
{
  const double anchor = frame_at(about_x);
  frames_shown_ = std::clamp(frames_shown_ / factor, 4.0, 4.0 * dna::largest_frame);
  first_shown_ += anchor - frame_at(about_x);
}

QRectF TimeAxis::label_at(int frame, double width) const
{
  return {x_of(frame) - width / 2, 2, width, ruler_height - 4};
}

void TimeAxis::paint_ruler(QPainter &painter, int current_frame) const
{
  painter.setClipping(false);
  painter.fillRect(QRectF(0, 0, widget_.width(), ruler_height), color::well);
  painter.setClipRect(QRectF(margin_, 0, widget_.width(), widget_.height()));
  painter.setPen(color::muted);
  const int step = round_step(56.0 / pixels_per_frame());
  for (int frame = int(first_shown_ / step) * step; frame < first_shown_ + frames_shown_; frame += step) {
    const QRectF label = label_at(frame, 60.0);
    const QString number = QString::number(frame);
    const bool is_whole =
        label.center().x() - 0.5 * widget_.fontMetrics().horizontalAdvance(number) >= margin_;
    if (is_whole && std::abs(frame - current_frame) * pixels_per_frame() > 30.0) {
      painter.drawText(label, Qt::AlignCenter, number);
    }
    painter.fillRect(QRectF(std::floor(label.center().x()), ruler_height, 1, widget_.height()),
                     QColor(0, 0, 0, 45));
  }
}

void TimeAxis::paint_playhead(QPainter &painter, int frame) const
{
  painter.setClipRect(QRectF(margin_, 0, widget_.width(), widget_.height()));
  const QString number = QString::number(frame);
  const QRectF head = label_at(frame, widget_.fontMetrics().horizontalAdvance(number) + 14.0);
  painter.fillRect(QRectF(std::round(head.center().x()) - 1, head.bottom(), 2, widget_.height()),
                   color::accent);
  painter.setPen(Qt::NoPen);
  painter.setBrush(color::accent);
  painter.drawRoundedRect(head, 4, 4);
  painter.setPen(Qt::white);
  painter.drawText(head, Qt::AlignCenter, number);
}

} // namespace horopter::editors
