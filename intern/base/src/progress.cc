#include "base/progress.hh"

#include "base/error.hh"

#include <algorithm>
#include <atomic>
#include <mutex>

namespace horopter {

struct Progress::State {
  std::atomic<double> fraction = 0.0;
  std::atomic<bool> cancelled = false;
  std::mutex status_mutex;
  std::string status;
};

Progress::Progress() : state_(std::make_shared<State>()) {}

Progress Progress::part(double from, double to) const
{
  Progress result = *this;
  result.start_ = start_ + from * span_;
  result.span_ = (to - from) * span_;
  return result;
}

Progress Progress::step(int index, int count) const
{
  return part(double(index) / count, double(index + 1) / count);
}

void Progress::set(double done) const
{
  const double wanted = start_ + std::clamp(done, 0.0, 1.0) * span_;
  double seen = state_->fraction.load();
  while (seen < wanted && !state_->fraction.compare_exchange_weak(seen, wanted)) {
  }
}

void Progress::set_status(std::string status) const
{
  const std::scoped_lock lock(state_->status_mutex);
  state_->status = std::move(status);
}

double Progress::fraction() const
{
  return state_->fraction;
}

std::string Progress::status() const
{
  const std::scoped_lock lock(state_->status_mutex);
  return state_->status;
}

void Progress::cancel() const
{
  state_->cancelled = true;
}

bool Progress::is_cancelled() const
{
  return state_->cancelled;
}

void Progress::check() const
{
  if (is_cancelled()) {
    throw Cancelled();
  }
}

} // namespace horopter
