#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "correlate/window_sums.hpp"
#include "faintly/filter.hpp"
#include "image/require.hpp"

namespace faintly {

/// One term of a filter as the correlator uses it: weights of unit norm, and what restores their
/// scale.
struct Kernel {
  Size size;
  Plane weights;  ///< Each channel's, one below the other.
  double norm = 0;
  std::vector<double> sums;  ///< Of the filter's own weights: each channel's response to 1.
  Window window;             ///< The pixels that NCC normalises over. Empty for a plain response.
  std::optional<double> quadratic;  ///< The gain of its square, if the filter is quadratic.
  std::size_t term = 0;

  [[nodiscard]] bool normalised() const { return window.area > 0; }
};

/// With `normalised`, the template loses its mean, and must have contrast.
Kernel make_kernel(const Filter& filter, std::size_t term, bool normalised);

/// Throws std::invalid_argument unless NCC is defined for the filter.
void require_normalisable(const Filter& filter);

}  // namespace faintly
