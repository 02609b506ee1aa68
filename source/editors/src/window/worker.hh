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

/// Runs `action` soon on the UI thread, unless `owner` has gone by then. For any thread.
void run_on_ui_thread(QPointer<QObject> owner, std::function<void()> action);

/// A background thread that takes tasks in turn. Each has an owner, and only an owner's newest task waits,
/// so a burst of edits costs one computation.
class Worker {
public:
  /// What a task leaves for the UI thread. It is skipped if the owner has gone.
  using Finish = std::function<void()>;
  /// May outlive its owner, so only its Finish may touch the owner. What it throws is reported.
  using Task = std::function<Finish(const Progress &)>;

  Worker() : Worker(nullptr) {}
  /// `clean_up` is the last thing that the thread runs.
  explicit Worker(std::function<void()> clean_up);
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker();

  void post(QObject *owner, Task task, const Progress &progress = {});
  /// Stops the running task at its next check, and drops those that wait.
  void cancel();

private:
  struct Entry {
    QPointer<QObject> owner;
    Task task;
    Progress progress;
  };

  std::optional<Entry> next();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Entry> waiting_;
  Progress running_;
  bool stopping_ = false;
  std::thread thread_;
};

} // namespace horopter::editors
