#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "accumulate/ratio_kernels.hpp"
#include "faintly/calibrator.hpp"
#include "faintly/distributions.hpp"
#include "image/require.hpp"
#include "image/rows.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

Parabola parabola_of(const Calibration& calibration) {
  const float d = calibration.height;
  // Beyond twice the assumed height, more is no more telling.
  return {.centre = calibration.centre,
          .scale = 1 / calibration.deviation,
          .b = calibration.freshness * d,
          .c = -calibration.freshness * d * d / 2,
          .high = 2 * d + 1};
}

/// log(object's density / empty density), in units of the empty distribution.
Parabola parabola_of(Normal empty, Normal object) {
  require(empty.deviation > 0 && object.deviation > 0 &&
              std::isfinite(empty.deviation + object.deviation) &&
              std::isfinite(empty.mean + object.mean),
          "each score distribution needs a finite mean and a deviation above 0");
  const double mean = (object.mean - empty.mean) / empty.deviation;
  const double precision = std::pow(empty.deviation / object.deviation, 2);
  Parabola parabola{.centre = static_cast<float>(empty.mean),
                    .scale = static_cast<float>(1 / empty.deviation),
                    .a = static_cast<float>((1 - precision) / 2),
                    .b = static_cast<float>(mean * precision),
                    .c = static_cast<float>((std::log(precision) - mean * mean * precision) / 2)};
  if (parabola.a != 0) {
    const float turn = std::clamp(-parabola.b / (2 * parabola.a), parabola.low, parabola.high);
    ((parabola.a > 0) == (mean >= 0) ? parabola.low : parabola.high) = turn;
  }
  return parabola;
}

/// The logarithm of the mean ratio in each cell of one row of cells.
void pool_row(ConstPlaneView rows, const Parabola& parabola, int cell, float* out) {
  const int cells = ceil_div(rows.columns, cell);
  thread_local Plane scratch;
  scratch.resize(2, cells * cell);
  float* sums = scratch.row(0);
  float* spare = scratch.row(1);
  std::fill_n(sums, rows.columns, 0.0F);
  for (int y = 0; y < rows.rows; ++y) add_ratios(rows.row(y), parabola, sums, rows.columns);
  std::fill(sums + rows.columns, sums + scratch.columns(), sums[rows.columns - 1]);
  for (int width = cell / 2; width >= 1; width /= 2) {
    add_pairs(sums, spare, cells * width);
    std::swap(sums, spare);
  }
  scaled_log(sums, 1 / static_cast<float>(rows.rows * cell), out, cells);
}

}  // namespace

void log_ratios(ConstPlaneView score, const Calibration& calibration, PlaneView out, int cell,
                int threads) {
  require(cell > 0 && std::has_single_bit(static_cast<unsigned>(cell)),
          "a cell's side must be a power of two, not ", cell);
  require_planes<float>("the log ratios", {&out, 1}, 1,
                        {ceil_div(score.rows, cell), ceil_div(score.columns, cell)});
  const Parabola parabola = parabola_of(calibration);
  parallel_bands(thread_count(threads), out.rows, [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      if (cell == 1) {
        std::fill_n(out.row(y), out.columns, 0.0F);
        add_log_ratios(score.row(y), parabola, out.row(y), out.columns);
      } else {
        pool_row(score.crop({0, y * cell, score.columns, std::min(cell, score.rows - y * cell)}),
                 parabola, cell, out.row(y));
      }
    }
  });
}

void log_ratios(std::span<const ConstPlaneView> scores, const ScoreDistributions& distributions,
                std::span<const PlaneView> out, int threads) {
  const std::size_t count = distributions.empty.size();
  require(count > 0 && distributions.objects.size() == count &&
              std::ranges::all_of(distributions.objects,
                                  [&](const auto& row) { return row.size() == count; }),
          "N filters need N empty distributions, and N x N for the objects");
  require(scores.size() == count, "there are ", scores.size(),
          " score planes but distributions for ", count);
  const Size size = size_of(scores.front());
  require_planes("the scores", scores, count, size);
  require_planes("the log ratios", out, count, size);
  parallel_bands(thread_count(threads), size.rows, [&](int first, int end) {
    for (std::size_t k = 0; k < count; ++k) {
      for (int y = first; y < end; ++y) std::fill_n(out[k].row(y), size.columns, 0.0F);
      for (std::size_t j = 0; j < count; ++j) {
        if (j != k && !distributions.joint) continue;
        const Parabola parabola = parabola_of(distributions.empty[j], distributions.objects[j][k]);
        for (int y = first; y < end; ++y)
          add_log_ratios(scores[j].row(y), parabola, out[k].row(y), size.columns);
      }
    }
  });
}

}  // namespace faintly
