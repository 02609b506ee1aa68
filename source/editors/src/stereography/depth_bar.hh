#pragma once

#include "optics/depth_report.hh"

#include <QWidget>

namespace horopter::editors {

/// The strip under a picture: a caption, and the frame's parallax against the budget, in figures and as a
/// histogram.
class DepthBar : public QWidget {
public:
  DepthBar();

  void set_caption(const std::string &caption);
  const QString &caption() const { return caption_; }
  /// Nothing for a mono picture. Rows that are apart are judged by the picture's height. `note` says why
  /// there is no report.
  void set_report(std::optional<optics::DepthReport> report, int height, const std::string &note = {});
  const std::optional<optics::DepthReport> &report() const { return report_; }
  /// Empty if nothing is wrong.
  const QString &faults() const { return faults_; }
  /// What stands in place of the figures.
  const QString &note() const { return note_; }

protected:
  void paintEvent(QPaintEvent *event) override;

private:
  void paint_roundness(QPainter &painter, QRect &line) const;
  void paint_figures(QPainter &painter, QRect line) const;
  void paint_histogram(QPainter &painter, const QRectF &area) const;

  QString caption_;
  std::optional<optics::DepthReport> report_;
  QString faults_;
  QString note_;
};

} // namespace horopter::editors
