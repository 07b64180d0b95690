#pragma once

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <faintly/faintly.hpp>
#include <random>

namespace faintly::test {

template <class T = float>
Grid<T> noise(int rows, int columns, unsigned seed = 0) {
  std::mt19937 random(seed);
  std::normal_distribution<T> normal;
  Grid<T> grid(rows, columns);
  for (int y = 0; y < rows; ++y)
    std::generate_n(grid.row(y), columns, [&] { return normal(random); });
  return grid;
}

/// The largest |plane(y, x) - expected(y, x)|, or infinity for a NaN.
template <class Expected>
double worst_error(const Plane& plane, const Expected& expected) {
  double worst = 0;
  for (int y = 0; y < plane.rows(); ++y) {
    for (int x = 0; x < plane.columns(); ++x) {
      const double error = std::abs(plane(y, x) - expected(y, x));
      worst = std::isnan(error) ? INFINITY : std::max(worst, error);
    }
  }
  return worst;
}

/// Runs `body` on each vector target that this machine has, the scalar one included.
template <class Body>
void on_each_target(const Body& body) {
  for (auto left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    const auto target = left & -left;
    INFO(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace faintly::test
