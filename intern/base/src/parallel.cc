#include "base/parallel.hh"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>
#include <utility>

#ifdef HOROPTER_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace horopter {

namespace {

/// The thread sanitizer cannot see into oneTBB, so it is told the one thing that a loop promises: its pieces
/// come after what went before it, and before what follows. They are not ordered among themselves.
struct Ordered {
#ifdef HOROPTER_TSAN
  void *on_leaving;
  void (*leave)(void *);

  Ordered(char &start, char &end, bool is_piece)
      : on_leaving(&end), leave(is_piece ? __tsan_release : __tsan_acquire)
  {
    is_piece ? __tsan_acquire(&start) : __tsan_release(&start);
  }
  ~Ordered() { leave(on_leaving); }
#else
  Ordered(char & /*start*/, char & /*end*/, bool /*is_piece*/) {}
#endif
};

thread_local bool is_in_piece = false;

struct InPiece {
  bool before = std::exchange(is_in_piece, true);
  ~InPiece() { is_in_piece = before; }
};

} // namespace

void parallel_ranges(int64_t count, int64_t grain, const std::function<void(int64_t, int64_t)> &body)
{
  char start = 0, end = 0;
  const Ordered loop(start, end, false);
  const auto run = [&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(
        tbb::blocked_range<int64_t>(0, count, std::max<int64_t>(grain, 1)),
        [&](const tbb::blocked_range<int64_t> &range) {
          const Ordered piece(start, end, true);
          const InPiece mark;
          body(range.begin(), range.end());
        },
        context);
  };
  // Isolation keeps a waiting thread from taking up unrelated work that wants a lock which it holds. An
  // outermost loop has an arena to itself, so its thread can only take up inner loops of its own, and should.
  is_in_piece ? tbb::this_task_arena::isolate(run) : run();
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
