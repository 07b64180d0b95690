#pragma once

#include "correlate/window_sums.hpp"
#include "faintly/filter.hpp"

namespace faintly {

/// A filter as the correlator uses it: weights of unit norm, and what restores their scale.
struct Kernel {
  Plane weights;
  double norm = 0;
  double sum = 0;  ///< Of the filter's own weights: its response to an offset of 1.
  Window window;   ///< The pixels that NCC normalises over. Empty for a plain response.

  [[nodiscard]] bool normalised() const { return window.area > 0; }
};

/// With `normalised`, the template loses its mean, and must have contrast.
Kernel make_kernel(const Filter& filter, bool normalised);

}  // namespace faintly
