#pragma once

#include "window/worker.hh"

#include <list>

namespace horopter::editors {

/// The long tasks that the user started, each on its own thread. The status bar shows and cancels them.
class Jobs : public QObject {
public:
  enum class Effect { None, WritesFiles, ChangesDocument };

  struct Job {
    std::string title;
    Effect effect = Effect::None;
    Progress progress;
    Worker worker;
  };

  explicit Jobs(std::function<void()> changed) : changed_(std::move(changed)) {}

  /// A cancelled or failed task has no Finish. Refuses a title that is running already.
  void start(const std::string &title, Worker::Task task) { start(title, std::move(task), Effect::None); }
  /// For a task that writes files. If it ends all the same they are there, so it was cancelled too late, and
  /// finishes as usual.
  void start_writing(const std::string &title, Worker::Task task)
  {
    start(title, std::move(task), Effect::WritesFiles);
  }
  void start_changing(const std::string &title, Worker::Task task)
  {
    start(title, std::move(task), Effect::ChangesDocument);
  }
  /// Throws while a document is about to change, for work that would be out of date before it ended.
  void require_no_change() const;
  /// Nothing while none runs.
  const Job *newest() const { return jobs_.empty() ? nullptr : &jobs_.back(); }
  bool is_running(const std::string &title) const;
  void cancel(const std::string &title);

private:
  void start(const std::string &title, Worker::Task task, Effect effect);

  std::function<void()> changed_;
  std::list<Job> jobs_;
};

} // namespace horopter::editors
