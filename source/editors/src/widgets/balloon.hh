#pragma once

#include <QLabel>
#include <QTimer>

namespace horopter::editors {

/// Plain text that floats above the status bar for as long as it takes to read. The mouse goes through it.
class Balloon : public QLabel {
public:
  Balloon(QWidget &window, const QWidget &status_bar);

  /// Several lines are taken to be a table, and keep their columns.
  void show_text(const QString &text, const QColor &background);
  /// With a margin for a slow reader.
  static std::chrono::milliseconds reading_time(const QString &text);

protected:
  bool eventFilter(QObject *watched, QEvent *event) override;

private:
  void place();

  const QWidget &status_bar_;
  QTimer expiry_;
};

} // namespace horopter::editors
