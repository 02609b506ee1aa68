#include "window/status_area.hh"

#include "widgets/balloon.hh"
#include "widgets/dialogs.hh"
#include "widgets/elided_label.hh"
#include "widgets/theme.hh"
#include "window/editor.hh"

#include <QLabel>
#include <QMainWindow>
#include <QProgressBar>
#include <QStatusBar>
#include <QTime>
#include <QToolBar>

namespace horopter::editors {

namespace {

constexpr int longest_log = 1000;
constexpr int fresh_milliseconds = 3000;
/// The most that the sign and the cross, and a job's controls, take of the line.
constexpr int buttons_width = 100;
constexpr int job_width = 450;
constexpr const char *hint = "F1: keys and mouse     F3: search commands     F12: render";

QToolBar *plain_bar()
{
  auto *bar = new QToolBar;
  bar->setObjectName("status");
  bar->setIconSize({14, 14});
  bar->setFixedHeight(22);
  return bar;
}

} // namespace

StatusArea::StatusArea(QMainWindow &window, Context &context)
    : window_(window),
      context_(context),
      message_(new ElidedLabel),
      balloon_(new Balloon(window, *window.statusBar())),
      job_(plain_bar()),
      job_title_(new QLabel),
      progress_(new QProgressBar)
{
  QToolBar *banner = plain_bar();
  sign_ = add_command(&window, banner, {"Messages…", "", "info"}, [this] { show_log(); });
  message_->setObjectName("message");
  banner->addWidget(message_);
  dismiss_ = add_command(&window, banner, {"Dismiss", "", "close"}, [this] { show_hint(); });
  window.statusBar()->setSizeGripEnabled(false);
  window.statusBar()->addPermanentWidget(banner, 1);
  add_job_controls();

  expiry_.setSingleShot(true);
  connect(&expiry_, &QTimer::timeout, this, [this] { show_hint(); });
  show_hint();
  previous_sink_ = set_message_sink([this](Severity severity, const std::string &text) {
    run_on_ui_thread(this, [this, severity, message = qt(text)] {
      log_ << QTime::currentTime().toString() + "  " + message;
      log_ = log_.mid(std::max<qsizetype>(log_.size() - longest_log, 0));
      const bool covers_another =
          severity == Severity::Warning && severity_ == severity && age_.elapsed() < fresh_milliseconds;
      show_message(severity, covers_another ? message + " (Help > Messages has more)" : message);
    });
  });
  // It was about what went before. A shot's own warnings come before it does, and stay.
  const auto drop = [this](Severity least) {
    if (severity_ >= least && age_.elapsed() > 1000) {
      show_hint();
    }
  };
  context.observe(this, changed::file, [drop] { drop(Severity::Error); });
  context.observe(this, changed::jobs, [this, drop] {
    if (context_.jobs.newest() && job_->isHidden()) {
      drop(Severity::Warning);
    }
    show_job();
  });
}

StatusArea::~StatusArea()
{
  set_message_sink(previous_sink_);
}

void StatusArea::add_job_controls()
{
  job_title_->setTextFormat(Qt::PlainText);
  progress_->setFixedWidth(170);
  job_->addWidget(job_title_);
  job_->addWidget(progress_);
  cancel_ = add_command(&window_, job_, {"Cancel Job", "Esc", "close"}, [this] {
    if (const Jobs::Job *job = context_.jobs.newest()) {
      job->progress.cancel();
    }
  });
  // Esc in another window closes that.
  cancel_->setShortcutContext(Qt::WindowShortcut);
  window_.statusBar()->addPermanentWidget(job_);
  poll_.setInterval(100);
  connect(&poll_, &QTimer::timeout, this, [this] { show_job(); });
  show_job();
}

void StatusArea::show_job()
{
  const Jobs::Job *job = context_.jobs.newest();
  job_->setVisible(job != nullptr);
  cancel_->setEnabled(job != nullptr);
  if (!job) {
    poll_.stop();
    return;
  }
  const std::string status = job->progress.is_cancelled() ? "stopping" : job->progress.status();
  job_title_->setText(qt(job->title + (status.empty() ? "" : ": " + status) + " "));
  progress_->setValue(int(100.0 * job->progress.fraction()));
  poll_.start();
}

void StatusArea::show_message(Severity severity, const QString &message)
{
  // A lesser message must not wipe out one that has only just appeared.
  if (severity < severity_ && age_.elapsed() < fresh_milliseconds) {
    return;
  }
  severity_ = severity;
  age_.start();
  const std::array backgrounds{color::gap, color::keyframe.darker(350), color::fault.darker(260)};
  const QColor text = message == hint ? color::disabled : color::text;
  message_->setStyleSheet(QString("background: %1; color: %2; border-radius: 4px; padding: 0 6px")
                              .arg(backgrounds.at(size_t(severity)).name(), text.name()));
  message_->setText(
      message == hint ? message : message.trimmed().replace(",\n", ", ").replace('\n', "; ").simplified());
  message_->setToolTip(
      message == hint ? QString() : "<p>" + message.trimmed().toHtmlEscaped().replace('\n', "<br>") + "</p>");
  sign_->setIcon(icon(std::array{"info", "warning", "error"}.at(size_t(severity))));
  const int room = window_.width() - buttons_width - (context_.jobs.newest() ? job_width : 0);
  const bool fits = message == hint || message_->fontMetrics().horizontalAdvance(message_->text()) < room;
  fits ? balloon_->hide() : balloon_->show_text(message.trimmed(), backgrounds.at(size_t(severity)));
  dismiss_->setVisible(severity != Severity::Info || !fits);
  expiry_.stop();
  if (severity == Severity::Info && message != hint) {
    expiry_.start(Balloon::reading_time(message));
  }
}

void StatusArea::show_hint()
{
  severity_ = Severity::Info;
  show_message(Severity::Info, hint);
}

void StatusArea::show_log()
{
  show_text(&window_, "Messages", log_.join('\n'));
}

} // namespace horopter::editors
