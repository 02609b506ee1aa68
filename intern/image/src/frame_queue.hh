#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace horopter::image {

/// Runs a few jobs at once. After one fails, no more are started.
class FrameQueue {
public:
  /// A job may return a last step. Those run one at a time, in the order of the jobs.
  using Job = std::function<std::function<void()>()>;

  /// With no threads, add() does the job.
  explicit FrameQueue(int threads);
  FrameQueue(const FrameQueue &) = delete;
  FrameQueue &operator=(const FrameQueue &) = delete;
  /// Completes the jobs that it has taken.
  ~FrameQueue();

  /// Waits while one job is waiting already. This and wait() rethrow the error of the earliest job that
  /// failed.
  void add(Job job);
  void wait();

private:
  void work();
  void rethrow_failure(std::unique_lock<std::mutex> &lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> waiting_;
  int64_t started_ = 0;
  int64_t ended_ = 0;
  std::exception_ptr failure_;
  bool is_closing_ = false;
  std::vector<std::jthread> threads_;
};

} // namespace horopter::image
