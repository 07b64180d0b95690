#pragma once

#include "faintly/plane.hpp"

namespace faintly {

/// How much each pixel differs from the background, whichever way: with d the smoothed difference,
/// |d| / sqrt(d^2 + saturation^2). Returns the deviation that noise gives d.
float find_change(ConstPlaneView frame, ConstPlaneView background, float saturation, Plane& out,
                  int threads);

}  // namespace faintly
