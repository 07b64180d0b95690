#pragma once

#include <algorithm>

namespace faintly {

/// `requested`, or for 0 the number of cores that this process may use.
int thread_count(int requested);

/// Runs this thread's InterruptCheck, if it has one that is due. Parallel loops call it.
void check_interrupt();

namespace detail {
using Task = void (*)(const void* context, int index, int worker);
void run_parallel(int threads, int count, Task task, const void* context);
}  // namespace detail

/// Calls body(index, worker) for each index below `count`. No two calls with one `worker`, which
/// is below `threads`, run at once. The first exception is passed on.
template <class Body>
void parallel_for(int threads, int count, const Body& body) {
  detail::run_parallel(
      threads, count,
      [](const void* context, int index, int worker) {
        (*static_cast<const Body*>(context))(index, worker);
      },
      &body);
}

/// Rows are dealt out in bands of a fixed height, so that sums over bands come out the same for
/// any number of threads.
inline constexpr int band_rows = 32;

constexpr int ceil_div(int value, int divisor) { return (value + divisor - 1) / divisor; }

/// Calls body(first, end) for each band of the rows.
template <class Body>
void parallel_bands(int threads, int rows, const Body& body) {
  parallel_for(threads, ceil_div(rows, band_rows), [&](int band, int /*worker*/) {
    body(band * band_rows, std::min(rows, (band + 1) * band_rows));
  });
}

}  // namespace faintly
