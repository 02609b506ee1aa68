#include "base/parallel.hh"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>

namespace horopter {

void parallel_ranges(int64_t count, int64_t grain, const std::function<void(int64_t, int64_t)> &body)
{
  // Isolation keeps a waiting thread from taking up unrelated work that wants a lock which it holds.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(
        tbb::blocked_range<int64_t>(0, count, std::max<int64_t>(grain, 1)),
        [&](const tbb::blocked_range<int64_t> &range) { body(range.begin(), range.end()); }, context);
  });
}

void parallel_for(int count, const std::function<void(int)> &body)
{
  parallel_ranges(count, 1, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; index++) {
      body(int(index));
    }
  });
}

void set_thread_count(int count)
{
  static std::optional<tbb::global_control> limit;
  limit.reset();
  if (count > 0) {
    limit.emplace(tbb::global_control::max_allowed_parallelism, count);
  }
}

int thread_count()
{
  return int(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

} // namespace horopter
