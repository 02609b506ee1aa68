#pragma once

#include <QLabel>
#include <QPainter>
#include <QStyle>

namespace horopter::editors {

/// Plain text that takes the room it is given, and is cut short to fit.
class ElidedLabel : public QLabel {
public:
  explicit ElidedLabel(const QString &text = {}) : QLabel(text)
  {
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  }

  QSize sizeHint() const override { return {20, 20}; }
  QSize minimumSizeHint() const override { return sizeHint(); }

protected:
  void paintEvent(QPaintEvent * /*event*/) override
  {
    QPainter painter(this);
    const QString shown = fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width());
    style()->drawItemText(&painter, contentsRect(), int(alignment()), palette(), isEnabled(), shown,
                          foregroundRole());
  }
};

} // namespace horopter::editors
