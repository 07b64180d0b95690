#pragma once

#include <vector>

#include "faintly/plane.hpp"
#include "image/rows.hpp"

namespace faintly {

/// Sums over squares, a row at a time, with 0 outside the plane. They are not running sums, whose
/// rounding errors would bury a small value that lies beside a large one.
class BoxSums {
 public:
  /// Row `y` of the sums over squares of the given radius. It is valid until the next call.
  const float* row(ConstPlaneView plane, int y, int radius);

 private:
  Plane rows_;
  std::vector<Tap<float>> taps_;
};

}  // namespace faintly
