#pragma once

namespace faintly {

/// The next column from `first` on that may hold a peak, or `count` if there is none. It skips
/// values that miss `threshold`, and most that are below their neighbour in `above` or `below`.
int next_candidate(const float* above, const float* row, const float* below, float threshold,
                   int first, int count);

}  // namespace faintly
