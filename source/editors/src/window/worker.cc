#include "window/worker.hh"

#include "base/log.hh"

#include <QCoreApplication>

namespace horopter::editors {

bool attempt(const std::function<void()> &action)
{
  try {
    action();
    return true;
  }
  catch (const Cancelled &) {
    return false;
  }
  catch (const std::exception &error) {
    report(Severity::Error, error.what());
    return false;
  }
}

void run_on_ui_thread(QPointer<QObject> owner, std::function<void()> action)
{
  // Qt's queue orders the two threads already, but with atomics in a library that the thread sanitizer cannot
  // see into. Without this lock it reports all that an action captures as a race, and hides the real ones.
  static std::mutex handover;
  const std::scoped_lock posting(handover);
  QMetaObject::invokeMethod(
      QCoreApplication::instance(),
      [owner = std::move(owner), action = std::move(action)] {
        std::unique_lock<std::mutex>{handover}.unlock();
        if (owner && action) {
          attempt(action);
        }
      },
      Qt::QueuedConnection);
}

Worker::Worker(std::function<void()> clean_up)
    : thread_([this, clean_up = std::move(clean_up)](const std::stop_token &stop) {
        while (std::optional<Entry> entry = next(stop)) {
          attempt([&] { run_on_ui_thread(entry->owner, entry->task(entry->progress)); });
        }
        if (clean_up) {
          clean_up();
        }
      })
{
}

Worker::~Worker()
{
  const std::scoped_lock lock(mutex_);
  waiting_.clear();
  running_.cancel();
}

void Worker::post(QObject *owner, Task task, const Progress &progress)
{
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(waiting_, [&](const Entry &entry) { return entry.owner == owner; });
    waiting_.push_back({owner, std::move(task), progress});
  }
  wake_.notify_one();
}

std::optional<Worker::Entry> Worker::next(const std::stop_token &stop)
{
  std::unique_lock lock(mutex_);
  if (!wake_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
    return std::nullopt;
  }
  Entry entry = std::move(waiting_.front());
  waiting_.pop_front();
  running_ = entry.progress;
  return entry;
}

} // namespace horopter::editors
