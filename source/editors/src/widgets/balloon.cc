#include "widgets/balloon.hh"

#include "widgets/theme.hh"

#include <QEvent>

namespace horopter::editors {

namespace {

constexpr int padding = 10;
constexpr int gap = 6;
/// Longer lines of prose are hard to follow.
constexpr int prose_width = 760;

} // namespace

Balloon::Balloon(QWidget &window, const QWidget &status_bar) : QLabel(&window), status_bar_(status_bar)
{
  setObjectName("balloon");
  setTextFormat(Qt::PlainText);
  setWordWrap(true);
  setAttribute(Qt::WA_TransparentForMouseEvents);
  hide();
  expiry_.setSingleShot(true);
  connect(&expiry_, &QTimer::timeout, this, &QWidget::hide);
  window.installEventFilter(this);
}

std::chrono::milliseconds Balloon::reading_time(const QString &text)
{
  return std::chrono::milliseconds(std::max<qsizetype>(10'000, 60 * text.simplified().size()));
}

void Balloon::show_text(const QString &text, const QColor &background)
{
  setStyleSheet(
      QString("background: %1; color: %2; border: 1px solid %3; border-radius: 4px; padding: %4px; %5")
          .arg(background.name(), color::text.name(), color::disabled.name(), QString::number(padding),
               text.contains('\n') ? "font-family: 'Source Code Pro', monospace" : ""));
  setText(text);
  place();
  show();
  raise();
  expiry_.start(reading_time(text));
}

void Balloon::place()
{
  ensurePolished();
  const QWidget &window = *parentWidget();
  const int unbroken = fontMetrics().size(0, text()).width() + 4 * padding;
  const int width =
      std::min({unbroken, window.width() - 2 * gap, text().contains('\n') ? unbroken : prose_width});
  // A path has no spaces to break at, and may need more.
  const int longest_word =
      fontMetrics().boundingRect(0, 0, 1, 1, Qt::TextWordWrap, text()).width() + 4 * padding;
  const int taken = std::max(width, std::min(longest_word, window.width() - 2 * gap));
  const int height = heightForWidth(taken);
  const int below = window.height() - status_bar_.height();
  setGeometry(gap, std::max(below - gap - height, 0), taken, height);
}

bool Balloon::eventFilter(QObject * /*watched*/, QEvent *event)
{
  if (event->type() == QEvent::Resize && !isHidden()) {
    place();
  }
  return false;
}

} // namespace horopter::editors
