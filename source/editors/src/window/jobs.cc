#include "window/jobs.hh"

#include "base/log.hh"

namespace horopter::editors {

void Jobs::start(const std::string &title, Worker::Task task, bool writes)
{
  if (is_running(title)) {
    throw Error("{} is still going on: wait for it, or cancel it in the status bar", title);
  }
  const auto job = jobs_.emplace(jobs_.end());
  job->title = title;
  const auto run = [this, job, writes, task = std::move(task)](const Progress &progress) -> Worker::Finish {
    Worker::Finish finish;
    const bool has_ended = attempt([&] { finish = task(progress); });
    return [this, job, finish, progress, has_written = writes && has_ended] {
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
