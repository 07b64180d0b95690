#include "correlate/tiling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "correlate/phase_kernels.hpp"
#include "image/fft.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

// Rough nanoseconds per pixel. Only their ratios matter.
constexpr double packing_cost = 0.3;
constexpr double product_cost = 0.08;
constexpr double tap_cost = 0.02;
constexpr double cost_per_result_row = 15;

/// Tile lengths that are `factor` times one with small factors, up to the first that holds all.
template <class Try>
void each_length(int factor, int frame, int support, const Try& attempt) {
  for (int power = 16;; power *= 2) {
    for (const int length : {power, power * 5 / 4, power * 3 / 2}) {
      if (length % 16 != 0 || factor * length < support) continue;
      attempt(factor * length);
      if (factor * length >= frame + support - 1 && length == power) return;
    }
  }
}

double cost_of(const Tiling& tiling, int filters, int channels, double taps) {
  const auto [rows, columns] = tiling.tile;
  const double area = static_cast<double>(rows) * columns;
  const double kept = static_cast<double>(std::min(tiling.step.rows, tiling.frame.rows)) / rows;
  const double down = fft_cost(rows / tiling.phases), across = fft_cost(columns / 2);
  const double work = tiling.direct
                          ? taps * tap_cost * kept
                          : channels * (down + across + product_cost) +
                                filters * (channels * product_cost + down + across * kept);
  // Several complex tiles are in use at once, and should stay in the second-level cache.
  const double doublings = std::max(std::log2(area / 16384), 0.0);
  const double misses = 1 + doublings * (0.06 + 0.012 * doublings);
  // A bank may be used only once, so the kernels' own transforms count a little.
  const double pairs = ceil_div(tiling.count(), 2) + 0.3;
  return pairs * ((channels * packing_cost + work) * misses * area +
                  cost_per_result_row * filters * kept * rows);
}

}  // namespace

int Tiling::count() const {
  return ceil_div(frame.rows, step.rows) * ceil_div(frame.columns, step.columns);
}

Region Tiling::results(int index) const {
  const int across = ceil_div(frame.columns, step.columns);
  const int x = index % across * step.columns;
  const int y = index / across * step.rows;
  return {x, y, std::min(step.columns, frame.columns - x), std::min(step.rows, frame.rows - y)};
}

Region Tiling::sources(int index) const {
  const Region own = results(index);
  return {own.x - support.columns / 2, own.y - support.rows / 2, own.columns + support.columns - 1,
          own.rows + support.rows - 1};
}

Tiling choose_tiling(Size frame, Size support, int filters, int channels, double taps) {
  Tiling best;
  double least = std::numeric_limits<double>::infinity();
  for (int phases = 1; phases <= most_phases; ++phases) {
    each_length(phases, frame.rows, support.rows, [&](int rows) {
      each_length(2, frame.columns, support.columns, [&](int columns) {
        const Size step{rows - support.rows + 1, columns - support.columns + 1};
        for (const bool direct : {false, true}) {
          const Tiling tiling{frame, support, {rows, columns}, step, phases, direct};
          const double cost = cost_of(tiling, filters, channels, taps);
          if (cost >= least) continue;
          least = cost;
          best = tiling;
        }
      });
    });
  }
  return best;
}

}  // namespace faintly
