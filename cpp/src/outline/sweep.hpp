#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "outline/figure.hpp"
#include "outline/stroke_kernels.hpp"
#include "outline/strokes.hpp"

namespace faintly::outline {

/// Scores every figure's sketch at every pixel, and keeps the best. A score is D over the figure's
/// spread in that frame, without which a shape of straight lines would fire along every road.
class Sweep {
 public:
  /// The figures must outlive it.
  Sweep(std::span<const Figure> figures, int threads);

  void run(const Field& field, PlaneView scores, View<std::uint16_t> best);

  /// The few figures whose sketches scored best within a pixel of (x, y), in the last frame.
  [[nodiscard]] std::vector<std::uint16_t> contenders(int x, int y) const;

  /// The root mean square of each figure's D in the last frame, where that is not flat.
  [[nodiscard]] std::span<const float> spreads() const { return spreads_; }

 private:
  struct Scratch {
    Grid<std::uint8_t> sums;
    std::vector<std::int16_t> lead;
  };

  void find_starts();
  void add_strokes(int figure, int y, Grid<std::uint8_t>& sums) const;
  void measure_spreads();

  std::span<const Figure> figures_;
  int threads_;
  int reach_ = 0;
  int rows_ = 0, columns_ = 0;
  StrokePlanes planes_;
  std::vector<std::vector<EightRows>> starts_;  // Of each figure's strokes, for the top row.
  std::vector<float> spreads_;
  std::vector<int> gains_;
  std::vector<Scratch> scratch_;
};

}  // namespace faintly::outline
