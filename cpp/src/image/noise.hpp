#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "faintly/plane.hpp"

namespace faintly {

/// The indices on each side, reflected at the ends.
inline std::pair<int, int> neighbours(int index, int count) {
  return {std::min(std::abs(index - 1), count - 1),
          index + 1 < count ? index + 1 : std::max(index - 1, 0)};
}

/// The response to [1 -2 1]'[1 -2 1] / 6, which has unit norm and passes little but white noise.
inline float noise_at(ConstPlaneView frame, int y, int x) {
  const auto rows = neighbours(y, frame.rows);
  const auto columns = neighbours(x, frame.columns);
  const auto curvature = [&](int at) {
    return (frame(at, columns.first) - frame(at, x)) + (frame(at, columns.second) - frame(at, x));
  };
  return (curvature(rows.first) - 2 * curvature(y) + curvature(rows.second)) / 6;
}

/// The deviation of a frame's white noise, from about `side` x `side` samples.
float white_noise(ConstPlaneView frame, int side);

}  // namespace faintly
