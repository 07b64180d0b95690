#pragma once

#include <cstdint>

/// Vector kernels on rows of scores, in place.
namespace faintly {

/// Keeps what is clutter in a background's response. Values well below `lowest` in size fade out,
/// being noise, and so do those above `highest`, being objects.
void keep_clutter(float* response, float lowest, float highest, int count);

/// scores = (scores - fixed) * gain * gains. `fixed` may be null.
void level_row(float* scores, const float* fixed, float gain, const float* gains, int count);

/// Where `scores` is above `highest`, it takes its place, and `best` becomes `index`.
void keep_best(const float* scores, std::uint16_t index, float* highest, std::uint16_t* best,
               int count);

float squared_distance(const float* a, const float* b, int count);

}  // namespace faintly
