#include "image/box.hpp"

#include <algorithm>

namespace faintly {

const float* BoxSums::row(ConstPlaneView plane, int y, int radius) {
  rows_.resize(2, plane.columns + 2 * radius);
  float* columns = rows_.row(0) + radius;
  std::fill_n(columns - radius, radius, 0.0F);
  std::fill_n(columns + plane.columns, radius, 0.0F);

  taps_.clear();
  for (int from = std::max(y - radius, 0); from <= std::min(y + radius, plane.rows - 1); ++from) {
    taps_.push_back({plane.row(from), 1});
  }
  weighted_sum(taps_, columns, plane.columns);

  taps_.clear();
  for (int dx = -radius; dx <= radius; ++dx) taps_.push_back({columns + dx, 1});
  weighted_sum(taps_, rows_.row(1), plane.columns);
  return rows_.row(1);
}

}  // namespace faintly
