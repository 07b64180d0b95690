#include "correlate/tiling.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "image/fft.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

// Rough nanoseconds per pixel. Only their ratios matter.
constexpr double packing_cost = 0.2;
constexpr double product_cost = 0.08;
constexpr double tap_cost = 0.02;
constexpr double cost_per_result_row = 30;

/// Lengths with small factors, from the first that holds a template to the first that holds all.
std::vector<int> lengths_for(int frame, int support) {
  std::vector<int> lengths;
  for (int power = 16;; power *= 2) {
    for (const int length : {power, power * 5 / 4, power * 3 / 2}) {
      if (length >= support) lengths.push_back(length);
      if (length >= frame + support - 1) return lengths;
    }
  }
}

Tiling with_tile(Size frame, Size support, Size tile, bool direct) {
  return {frame,
          support,
          tile,
          {tile.rows - support.rows + 1, tile.columns - support.columns + 1},
          direct};
}

double cost_of(const Tiling& tiling, int filters, int channels, double taps) {
  const auto [rows, columns] = tiling.tile;
  const double area = static_cast<double>(rows) * columns;
  const double kept = static_cast<double>(tiling.step.rows) / rows;
  const double down = fft_cost_along_columns(rows);
  const double across = fft_cost_along_rows(columns);
  const double work =
      tiling.direct
          ? taps * tap_cost * kept
          : channels * (down + across) + filters * (channels * product_cost + down + across * kept);
  // Four complex tiles are in use at once, and should stay in the second-level cache.
  const double misses = area <= 16384 ? 1 : area <= 32768 ? 1.1 : area <= 65536 ? 1.2 : 1.3;
  const double pairs = ceil_div(tiling.count(), 2);
  return pairs * ((channels * packing_cost + work) * misses * area +
                  cost_per_result_row * filters * tiling.step.rows);
}

int mirrored(int index, int count) {
  if (index < 0) return -1 - index;
  return index < count ? index : 2 * count - 1 - index;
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
  const std::vector<int> widths = lengths_for(frame.columns, support.columns);
  for (const int rows : lengths_for(frame.rows, support.rows)) {
    for (const int columns : widths) {
      for (const bool direct : {false, true}) {
        const Tiling tiling = with_tile(frame, support, {rows, columns}, direct);
        const double cost = cost_of(tiling, filters, channels, taps);
        if (cost < least) {
          least = cost;
          best = tiling;
        }
      }
    }
  }
  return best;
}

void copy_mirrored(ConstPlaneView image, Region region, PlaneView out) {
  const int first = std::max(region.x, 0);
  const int end = std::min(region.x + region.columns, image.columns);
  for (int y = 0; y < region.rows; ++y) {
    const float* in = image.row(mirrored(region.y + y, image.rows));
    float* next = out.row(y);
    next = std::reverse_copy(in, in + first - region.x, next);
    next = std::copy(in + first, in + end, next);
    std::reverse_copy(in + end - (region.x + region.columns - end), in + end, next);
  }
}

}  // namespace faintly
