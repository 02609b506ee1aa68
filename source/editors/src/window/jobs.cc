#include "window/jobs.hh"

#include "base/log.hh"

namespace horopter::editors {

namespace {

[[noreturn]] void fail_as_busy(const std::string &title)
{
  throw Error("{} is still going on: wait for it, or cancel it in the status bar", title);
}

} // namespace

void Jobs::require_no_change() const
{
  if (const auto job = std::ranges::find(jobs_, Effect::ChangesDocument, &Job::effect); job != jobs_.end()) {
    fail_as_busy(job->title);
  }
}

void Jobs::start(const std::string &title, Worker::Task task, Effect effect)
{
  if (is_running(title)) {
    fail_as_busy(title);
  }
  const auto job = jobs_.emplace(jobs_.end());
  job->title = title;
  job->effect = effect;
  const auto run = [this, job, effect, task = std::move(task)](const Progress &progress) -> Worker::Finish {
    Worker::Finish finish;
    const bool has_ended = attempt([&] { finish = task(progress); });
    return [this, job, finish, progress, has_written = effect == Effect::WritesFiles && has_ended] {
      const std::string title = job->title;
      const bool was_cancelled = progress.is_cancelled() && !has_written;
      jobs_.erase(job);
      changed_();
      if (was_cancelled) {
        inform("{} was cancelled", title);
      }
      else if (finish) {
        finish();
      }
    };
  };
  job->worker.post(this, run, job->progress);
  changed_();
}

bool Jobs::is_running(const std::string &title) const
{
  return std::ranges::contains(jobs_, title, &Job::title);
}

void Jobs::cancel(const std::string &title)
{
  for (const Job &job : jobs_) {
    if (job.title == title) {
      job.progress.cancel();
    }
  }
}

} // namespace horopter::editors
