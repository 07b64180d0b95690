#pragma once

#include <algorithm>
#include <vector>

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

/// Calls find(y, list) for each row, and then use(item) for all that was listed, in the rows'
/// order.
template <class Item, class Find, class Use>
void gather_by_rows(int threads, int rows, const Find& find, const Use& use) {
  thread_local std::vector<std::vector<Item>> kept;
  auto& bands = kept;  // The other threads must see this one's.
  const int count = ceil_div(rows, band_rows);
  bands.resize(std::max<std::size_t>(bands.size(), count));
  parallel_bands(threads, rows, [&](int first, int end) {
    auto& list = bands[first / band_rows];
    list.clear();
    for (int y = first; y < end; ++y) find(y, list);
  });
  for (int band = 0; band < count; ++band) std::ranges::for_each(bands[band], use);
}

}  // namespace faintly
