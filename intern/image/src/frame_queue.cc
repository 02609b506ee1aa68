#include "frame_queue.hh"

#include <utility>

namespace horopter::image {

FrameQueue::FrameQueue(int threads)
{
  for (int index = 0; index < threads; index++) {
    threads_.emplace_back([this] { work(); });
  }
}

FrameQueue::~FrameQueue()
{
  const std::scoped_lock lock(mutex_);
  is_closing_ = true;
  changed_.notify_all();
}

void FrameQueue::add(Job job)
{
  if (threads_.empty()) {
    if (const auto last_step = job()) {
      last_step();
    }
    return;
  }
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return waiting_.empty() || failure_; });
  rethrow_failure(lock);
  waiting_.push_back(std::move(job));
  changed_.notify_all();
}

void FrameQueue::wait()
{
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return (waiting_.empty() && ended_ == started_) || failure_; });
  rethrow_failure(lock);
}

void FrameQueue::rethrow_failure(std::unique_lock<std::mutex> &lock)
{
  if (failure_) {
    changed_.wait(lock, [&] { return ended_ == started_; });
    std::rethrow_exception(failure_);
  }
}

void FrameQueue::work()
{
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return !waiting_.empty() || is_closing_; });
    if (waiting_.empty() || failure_) {
      return;
    }
    Job job = std::move(waiting_.front());
    waiting_.pop_front();
    const int64_t turn = started_++;
    changed_.notify_all();

    std::exception_ptr error;
    const auto attempt = [&](const auto &step) {
      lock.unlock();
      try {
        step();
      }
      catch (...) {
        error = std::current_exception();
      }
      lock.lock();
    };
    std::function<void()> last_step;
    attempt([&] { last_step = std::exchange(job, {})(); });
    changed_.wait(lock, [&] { return ended_ == turn; });
    if (last_step && !failure_) {
      attempt(last_step);
    }
    failure_ = failure_ ? failure_ : error;
    ended_++;
    changed_.notify_all();
  }
}

} // namespace horopter::image
