#pragma once

#include <limits>
#include <span>
#include <vector>

#include "faintly/plane.hpp"

/// Statistics of the finite values.
namespace faintly {

struct Range {
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();
};

Range range_of(ConstPlaneView plane);
Range range_of(ConstPlaneView plane, int threads);

struct Totals {
  double count = 0;
  double sum = 0;
  double squares = 0;
};

/// The totals of value - `offset`, in double precision.
Totals totals_of(ConstPlaneView plane, double offset);

/// About `count` of the values or more, from an even grid.
void sample_evenly(ConstPlaneView plane, int count, std::vector<float>& out);

/// The value with the share `level` of the others below it, or 0 if there is none.
float quantile(std::span<const float> values, double level);

/// 1.4826 times the median distance from `centre`: the deviation, if the bulk is Gaussian.
/// `scratch` may hold the values themselves.
float robust_deviation(std::span<const float> values, float centre, std::vector<float>& scratch);

}  // namespace faintly
