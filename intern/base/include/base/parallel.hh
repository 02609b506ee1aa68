#pragma once

#include <cstdint>
#include <functional>

namespace horopter {

/// Calls body(begin, end) on pieces of 0 to `count`, of about `grain` items or more, on all threads.
/// An exception in any piece stops the rest and is rethrown.
void parallel_ranges(int64_t count, int64_t grain, const std::function<void(int64_t, int64_t)> &body);

/// Calls body(index) for each index below `count`. For items as large as a row of pixels or more.
void parallel_for(int count, const std::function<void(int)> &body);

/// Caps the threads of the whole process; 0 means one for each core.
void set_thread_count(int count);
int thread_count();

} // namespace horopter
