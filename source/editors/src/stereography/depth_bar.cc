#include "stereography/depth_bar.hh"

#include "operators/check.hh"
#include "widgets/theme.hh"

#include <QPainter>

namespace horopter::editors {

namespace {

QString faults_of(const optics::DepthReport &report, int height)
{
  const auto is_cut_on = [&](bool left) {
    return std::ranges::contains(report.violations, left, &optics::WindowViolation::on_left);
  };
  QStringList faults;
  if (operators::rows_are_apart(report, height)) {
    faults << QString("rows %1 px apart").arg(*report.vertical, 0, 'f', 1);
  }
  for (const auto &[is_found, text] : {std::pair(report.too_near, "too near"),
                                       {report.too_far && !report.diverges, "too far"},
                                       {report.diverges, "eyes diverge"},
                                       {is_cut_on(true), "left edge cuts"},
                                       {is_cut_on(false), "right edge cuts"}}) {
    if (is_found) {
      faults << text;
    }
  }
  return faults.join(", ");
}

/// Writes at the left of `line`, and moves that past the text.
void write(QPainter &painter, QRect &line, const QString &text, const QColor &color, int gap)
{
  painter.setPen(color);
  painter.drawText(line, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, line.width()));
  line.setLeft(std::min(line.left() + painter.fontMetrics().horizontalAdvance(text) + gap, line.right()));
}

} // namespace

DepthBar::DepthBar()
{
  setObjectName("depth_bar");
  setFixedHeight(44);
}

void DepthBar::set_caption(const std::string &caption)
{
  if (std::exchange(caption_, qt(caption)) != caption_) {
    update();
  }
}

void DepthBar::set_report(std::optional<optics::DepthReport> report, int height, const std::string &note)
{
  report_ = std::move(report);
  note_ = report_ && !report_->is_known ? "Too little to measure depth by" : qt(note);
  faults_ = report_ ? faults_of(*report_, height) : QString();
  setToolTip(!report_
                 ? QString()
                 : qt(fmt::format(
                       "The budget is {} in front and {} behind.\nThe histogram runs from near to far, "
                       "and its white line is the screen.\nRoundness 1 is true to life; a smaller budget "
                       "lowers it.\n"
                       "F5 fits a shot's rig to the budget, and Tools > Mend Pair aligns a picture's rows.",
                       report_->text(report_->near_limit), report_->text(report_->far_limit))));
  update();
}

void DepthBar::paint_roundness(QPainter &painter, QRect &line) const
{
  const float roundness = *report_->roundness;
  const QString remark = qt(operators::roundness_remark(roundness));
  write(painter, line, "Roundness", color::muted, 6);
  write(painter, line, QString::number(roundness, 'f', 2) + (remark.isEmpty() ? "" : " (" + remark + ")"),
        remark.isEmpty() ? color::text : color::keyframe, 18);
}

void DepthBar::paint_figures(QPainter &painter, QRect line) const
{
  write(painter, line, "Near", color::muted, 6);
  write(painter, line, qt(report_->text(report_->near)), report_->too_near ? color::fault : color::text, 14);
  write(painter, line, "Far", color::muted, 6);
  write(painter, line, qt(report_->text(report_->far)),
        report_->too_far || report_->diverges ? color::fault : color::text, 0);
}

void DepthBar::paint_histogram(QPainter &painter, const QRectF &area) const
{
  const float lowest = report_->lowest.value;
  const float span = report_->highest.value - lowest;
  const auto x_of = [&](float parallax) { return area.left() + area.width() * (parallax - lowest) / span; };
  const double near = x_of(report_->near_limit.value);
  const double far = x_of(report_->far_limit.value);
  painter.fillRect(area, color::gap);
  painter.fillRect(QRectF(near, area.top(), far - near, area.height()), color::header);

  // By square roots, so that a small thing that is out of budget still shows.
  const double tallest = std::max(std::ranges::max(report_->histogram), 1e-6f);
  const double bin_width = area.width() / optics::DepthReport::bins;
  for (const auto &[bin, share] : std::views::enumerate(report_->histogram)) {
    const double left = area.left() + double(bin) * bin_width;
    const double height =
        share > 0.0f ? std::max(std::sqrt(share / tallest) * (area.height() - 2), 1.0) : 0.0;
    const bool is_outside = left + bin_width < near || left > far;
    painter.fillRect(QRectF(left, area.bottom() - height, bin_width, height),
                     is_outside ? color::fault : color::good);
  }
  painter.fillRect(QRectF(x_of(0.0f) - 0.5, area.top(), 1, area.height()), color::text);
}

void DepthBar::paintEvent(QPaintEvent * /*event*/)
{
  QPainter painter(this);
  painter.fillRect(rect(), color::panel);
  const bool has_figures = report_ && report_->is_known;
  const int histogram_width = !has_figures ? 0 : width() > 720 ? 192 : width() > 560 ? 128 : 64;
  QRect upper(10, 3, width() - histogram_width - 22, 19);
  QRect lower = upper.translated(0, 19);
  write(painter, upper, caption_, color::muted, 18);
  if (has_figures) {
    if (report_->roundness) {
      paint_roundness(painter, upper);
    }
    write(painter, upper, faults_.isEmpty() ? "in budget" : faults_,
          faults_.isEmpty() ? color::good : color::fault, 0);
    paint_figures(painter, lower);
    paint_histogram(painter, QRectF(width() - histogram_width - 6, 5, histogram_width, height() - 10));
  }
  else {
    write(painter, lower, note_, color::muted, 0);
  }
}

} // namespace horopter::editors
