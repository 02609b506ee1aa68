#pragma once

#include "base/log.hh"
#include "window/context.hh"

class QAction;
class QLabel;
class QMainWindow;
class QProgressBar;
class QToolBar;

namespace horopter::editors {

class Balloon;

/// The foot of the window: the running job with a button to cancel it, and all messages. A warning or an
/// error stays until it is dismissed or replaced, and blocks nothing. What does not fit on the line is shown
/// whole above it.
class StatusArea : public QObject {
public:
  StatusArea(QMainWindow &window, Context &context);
  ~StatusArea() override;

  void show_log();

private:
  void add_job_controls();
  void show_job();
  void show_message(Severity severity, const QString &message);
  void show_hint();

  QMainWindow &window_;
  Context &context_;
  MessageSink previous_sink_;
  QStringList log_;
  QLabel *message_;
  Balloon *balloon_;
  QAction *sign_;
  QAction *dismiss_;
  Severity severity_ = Severity::Info;
  QElapsedTimer age_;
  QTimer expiry_;
  QToolBar *job_;
  QLabel *job_title_;
  QProgressBar *progress_;
  QAction *cancel_ = nullptr;
  QTimer poll_;
};

} // namespace horopter::editors
