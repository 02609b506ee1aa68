#pragma once

#include "base/progress.hh"

#include <QObject>
#include <QPointer>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace horopter::editors {

/// Runs `action`, and reports what it throws in place of passing it into Qt. Returns whether it finished.
bool attempt(const std::function<void()> &action);

/// Runs `action` soon on the UI thread, unless `owner` has gone by then. For any thread, but one that may
/// outlive the owner must hold a QPointer<QObject>: making one from any other pointer reads the object.
void run_on_ui_thread(QPointer<QObject> owner, std::function<void()> action);

/// A background thread that takes tasks in turn. Each has an owner, and only an owner's newest task waits,
/// so a burst of edits costs one computation.
class Worker {
public:
  /// What a task leaves for the UI thread. It is skipped if the owner has gone.
  using Finish = std::function<void()>;
  /// Unless the worker is the owner's last member, it may outlive the owner, whom only its Finish may then
  /// touch. What it throws is reported.
  using Task = std::function<Finish(const Progress &)>;

  Worker() : Worker(nullptr) {}
  /// `clean_up` is the last thing that the thread runs.
  explicit Worker(std::function<void()> clean_up);
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  /// Stops the running task at its next check, and drops those that wait.
  ~Worker();

  void post(QObject *owner, Task task, const Progress &progress = {});

private:
  struct Entry {
    QPointer<QObject> owner;
    Task task;
    Progress progress;
  };

  std::optional<Entry> next(const std::stop_token &stop);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<Entry> waiting_;
  Progress running_;
  std::jthread thread_;
};

} // namespace horopter::editors
