#pragma once

#include "faintly/filter.hpp"
#include "faintly/plane.hpp"

namespace faintly {

/// The peak-to-sidelobe ratio at every pixel: (value - mean) / deviation over the ring round it.
///
/// The ring is clipped to the plane, and its variance is at least 1e-6 of the plane's. A value
/// that is not finite is left out of every ring and scores 0. `out` must not overlap `plane`.
void psr(ConstPlaneView plane, PlaneView out, Ring ring = {}, int threads = 0);

/// Throws std::invalid_argument unless the ring holds some pixels.
void validate(Ring ring);

}  // namespace faintly
