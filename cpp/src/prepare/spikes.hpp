#pragma once

#include "faintly/frame.hpp"

namespace faintly {

struct Repair {
  int y, x;
  float value;
};

/// Objects with a shorter side than this may themselves be single pixels.
inline constexpr double least_side_without_spikes = 4;

/// Replaces hot and dead pixels: those that are further from all their neighbours than noise, or
/// any spot of more than a pixel, would put them.
void remove_spikes(Image& image, int threads);

}  // namespace faintly
