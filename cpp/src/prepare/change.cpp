#include "prepare/change.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "image/resample.hpp"
#include "image/rows.hpp"
#include "image/statistics.hpp"
#include "image/threads.hpp"
#include "prepare/background_kernels.hpp"

namespace faintly {

float find_change(ConstPlaneView frame, ConstPlaneView background, float saturation, Plane& out,
                  int threads) {
  thread_local Plane kept;
  thread_local std::vector<float> samples, scratch;
  Plane& difference = kept;
  difference.resize(frame.rows, frame.columns);
  parallel_bands(threads, frame.rows, [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      weighted_sum(std::array<Tap<float>, 2>{{{frame.row(y), 1}, {background.row(y), -1}}},
                   difference.row(y), frame.columns);
    }
  });
  blur(difference, out, threads);

  sample_evenly(out, 2048, samples);
  const float level = quantile(samples, 0.5);
  parallel_bands(threads, frame.rows, [&](int first, int end) {
    for (int y = first; y < end; ++y) saturate_row(out.row(y), level, saturation, frame.columns);
  });
  return robust_deviation(samples, level, scratch);
}

}  // namespace faintly
