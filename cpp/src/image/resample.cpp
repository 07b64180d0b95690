#include "image/resample.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "image/rows.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

const float* clamped_row(ConstPlaneView plane, int y) {
  return plane.row(std::clamp(y, 0, plane.rows - 1));
}

/// out(y, x) = sum of down[i] * across[j] * in(y + top + i, x + left + j).
template <std::size_t count>
void convolve(ConstPlaneView in, int left, int top, std::array<float, count> across,
              std::array<float, count> down, Plane& out, int threads) {
  out.resize(in.rows, in.columns);
  left = std::clamp(left, -in.columns - 1, in.columns);
  const int margin = std::abs(left) + static_cast<int>(count);
  parallel_bands(threads, in.rows, [&](int first, int end) {
    thread_local Plane scratch;
    scratch.resize(1, in.columns + 2 * margin);
    float* row = scratch.row(0) + margin;
    std::array<Tap<float>, count> taps{};
    for (int y = first; y < end; ++y) {
      for (int i = 0; i < std::ssize(taps); ++i) taps[i] = {clamped_row(in, y + top + i), down[i]};
      weighted_sum(taps, row, in.columns);
      std::fill_n(row - margin, margin, row[0]);
      std::fill_n(row + in.columns, margin, row[in.columns - 1]);
      for (int i = 0; i < std::ssize(taps); ++i) taps[i] = {row + left + i, across[i]};
      weighted_sum(taps, out.row(y), in.columns);
    }
  });
}

}  // namespace

void bin(ConstPlaneView in, int factor, Plane& out, int threads) {
  out.resize(ceil_div(in.rows, factor), ceil_div(in.columns, factor));
  parallel_bands(threads, out.rows(), [&](int first, int end) {
    thread_local Plane scratch;
    thread_local std::vector<Tap<float>> taps;
    scratch.resize(2, out.columns() * factor);
    taps.resize(factor);
    for (int y = first; y < end; ++y) {
      for (int i = 0; i < factor; ++i)
        taps[i] = {clamped_row(in, y * factor + i), 1 / static_cast<float>(factor * factor)};
      float* row = factor == 1 ? out.row(y) : scratch.row(0);
      float* spare = scratch.row(1);
      weighted_sum(taps, row, in.columns);
      std::fill(row + in.columns, row + scratch.columns(), row[in.columns - 1]);
      for (int width = factor / 2; width >= 1; width /= 2) {
        add_pairs(row, width == 1 ? out.row(y) : spare, out.columns() * width);
        std::swap(row, spare);
      }
    }
  });
}

void translate(ConstPlaneView in, double dx, double dy, Plane& out, int threads) {
  const auto shares = [](double shift) {
    const auto fraction = static_cast<float>(shift - std::floor(shift));
    return std::array{1 - fraction, fraction};
  };
  convolve(in, static_cast<int>(std::floor(dx)), static_cast<int>(std::floor(dy)), shares(dx),
           shares(dy), out, threads);
}

void blur(ConstPlaneView in, Plane& out, int threads) {
  constexpr std::array weights{0.25F, 0.5F, 0.25F};
  convolve(in, -1, -1, weights, weights, out, threads);
}

}  // namespace faintly
