#include "prepare/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "image/eigen.hpp"
#include "image/noise.hpp"
#include "image/resample.hpp"
#include "image/statistics.hpp"

namespace faintly {
namespace {

/// Leaves out areas that are flat at the highest or lowest value, and their rims: saturation and
/// black bars say nothing of the camera's gain. Where little else is left, they are the scene.
Totals totals_without_clipped(const Plane& cells, float origin) {
  const auto all = as_array(cells.view());
  const auto level_of_area = [&](float value) {
    return (all == value).count() >= 16 ? value : std::numeric_limits<float>::quiet_NaN();
  };
  const Range range = range_of(cells);
  const float low = level_of_area(range.low), high = level_of_area(range.high);
  if (std::isnan(low) && std::isnan(high)) return totals_of(cells, origin);
  Totals rest{};
  for (int y = 0; y < cells.rows(); ++y) {
    for (int x = 0; x < cells.columns(); ++x) {
      const int top = std::max(y - 1, 0), left = std::max(x - 1, 0);
      const auto near = all.block(top, left, std::min(y + 2, cells.rows()) - top,
                                  std::min(x + 2, cells.columns()) - left);
      if ((near == low || near == high).any()) continue;
      const double value = cells(y, x) - origin;
      rest = {rest.count + 1, rest.sum + value, rest.squares + value * value};
    }
  }
  return 8 * rest.count >= static_cast<double>(all.size()) ? rest : totals_of(cells, origin);
}

}  // namespace

Exposure exposure_of(ConstPlaneView frame, Plane& scratch, int threads) {
  constexpr int factor = 8;
  bin(frame, factor, scratch, threads);
  const float origin = scratch(0, 0);
  const Totals totals = totals_without_clipped(scratch, origin);
  const double mean = totals.sum / totals.count;
  const double variance = std::max(totals.squares / totals.count - mean * mean, 1e-60);
  const float noise = white_noise(frame, 32);
  const double speckle = std::pow(noise / factor, 2);
  return {static_cast<float>(mean + origin),
          static_cast<float>(std::sqrt(std::max(variance - speckle, 0.05 * variance))), noise};
}

}  // namespace faintly
