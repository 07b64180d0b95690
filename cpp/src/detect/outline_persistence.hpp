#pragma once

#include "faintly/calibrator.hpp"
#include "faintly/plane.hpp"

namespace faintly {

/// Keeps the memory from building up what is in every frame. In clutter some shape always fits a
/// little, and at the same place each time.
class Persistence {
 public:
  explicit Persistence(int threads) : threads_(threads), calibrator_(0, threads) {}

  /// Returns the frame's freshness and memory. As far as the scene holds still clutter, it also
  /// takes each pixel's usual excess off the scores below `plain`, which need no memory.
  Calibration update(PlaneView scores, bool afresh, float plain);

 private:
  int threads_;
  Calibrator calibrator_;
  int frames_ = 0;
  float repeated_ = 0;  // A running mean, as is `usual_`.
  Plane usual_, changes_;
};

}  // namespace faintly
