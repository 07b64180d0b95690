#pragma once

#include "faintly/plane.hpp"

namespace faintly {

/// The levels of a whole frame, so that features do not depend on its gain or offset.
struct Exposure {
  float mean = 0;
  float contrast = 1;  ///< The deviation of the scene's brightness.
  float noise = 0;     ///< The deviation of its white noise.
};

Exposure exposure_of(ConstPlaneView frame, Plane& scratch, int threads);

}  // namespace faintly
