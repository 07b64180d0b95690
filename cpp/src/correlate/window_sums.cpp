#include "correlate/window_sums.hpp"

#include <algorithm>

namespace faintly {
namespace {

/// Zeros before each table row: one is its column 0, and the rest align the others.
constexpr int lead = 8;

}  // namespace

Window::Window(const Mask& mask) {
  const auto inside = [&](int y, int x) {
    return y >= 0 && x >= 0 && y < mask.rows() && x < mask.columns() && mask(y, x) != 0 ? 1 : 0;
  };
  for (int y = 0; y <= mask.rows(); ++y) {
    for (int x = 0; x <= mask.columns(); ++x) {
      const int sign = inside(y, x) - inside(y - 1, x) - inside(y, x - 1) + inside(y - 1, x - 1);
      if (sign != 0) corners.push_back({y, x, static_cast<double>(sign)});
      area += inside(y, x);
    }
  }
}

MomentRows WindowSums::table_row(int y) {
  return {tables_.row(2 * y) + lead, tables_.row(2 * y + 1) + lead};
}

void WindowSums::build(const Plane& tile, int rows, double offset, double scale) {
  tables_.resize(2 * (rows + 1), lead + tile.columns());
  results_.resize(2, tile.columns());
  for (int y = 0; y < tables_.rows(); ++y)
    std::fill_n(tables_.row(y), y < 2 ? tables_.columns() : lead, 0.0);
  for (int y = 0; y < rows; ++y) {
    integrate_row(tile.row(y), offset, scale, table_row(y), table_row(y + 1), tile.columns());
  }
}

MomentRows WindowSums::evaluate(const Window& window, int top, int left, int count) {
  taps_.clear();
  for (const auto& corner : window.corners) {
    taps_.push_back({table_row(top + corner.dy).sums + left + corner.dx - 1, corner.sign});
  }
  weighted_sum(taps_, results_.row(0), count);
  for (auto& tap : taps_) tap.row += tables_.view().stride;
  weighted_sum(taps_, results_.row(1), count);
  return {results_.row(0), results_.row(1)};
}

}  // namespace faintly
