#pragma once

#include <vector>

#include "correlate/moment_kernels.hpp"
#include "faintly/frame.hpp"
#include "image/rows.hpp"

namespace faintly {

/// A set of pixels, held as the corners at which a summed-area table must be read.
/// A box has four, and a mask about as many as its outline has steps.
struct Window {
  struct Corner {
    int dy;
    int dx;
    double sign;
    bool operator==(const Corner& other) const = default;
  };

  Window() = default;
  explicit Window(const Mask& mask);
  bool operator==(const Window& other) const = default;

  std::vector<Corner> corners;
  double area = 0;
};

/// Sums of a tile's values, and of their squares, over any window.
class WindowSums {
 public:
  /// Takes in (value - offset) * scale of the tile's first `rows`.
  void build(const Plane& tile, int rows, double offset, double scale);

  /// The sums over the `count` windows whose top left pixels are (top, left), (top, left + 1), ...
  MomentRows evaluate(const Window& window, int top, int left, int count);

 private:
  MomentRows table_row(int y);

  Grid<double> tables_;
  Grid<double> results_;
  std::vector<Tap<double>> taps_;
};

}  // namespace faintly
