#pragma once

#include <cstdint>

#include "detect/scorer.hpp"
#include "faintly/outlines.hpp"

namespace faintly {

/// Set in `Scored::best` where a score is part of the still clutter, so that other frames add
/// nothing.
inline constexpr std::uint16_t standing_bit = 0x8000;
static_assert(limits::outline_poses <= standing_bit);

inline std::uint16_t figure_at(const Scored& scored, int y, int x) {
  return scored.best(y, x) % standing_bit;
}

/// Keeps the memory from building up what is in every frame. In clutter some shape always fits a
/// little, and at the same place each time.
class Persistence {
 public:
  explicit Persistence(int threads) : threads_(threads), calibrator_(0, threads) {}

  /// Returns the frame's freshness and memory. As far as the scene holds still clutter, it also
  /// takes each pixel's usual excess off the scores below `plain`, which need no memory, and marks
  /// the pixels whose excess is high.
  Calibration update(Scored& scored, bool afresh, float plain);

 private:
  int threads_;
  Calibrator calibrator_;
  int frames_ = 0;
  float repeated_ = 0;  // A running mean, as is `usual_`.
  Plane usual_, changes_;
};

}  // namespace faintly
