#pragma once

#include <array>
#include <cstddef>

#include "faintly/plane.hpp"

namespace faintly {

/// Sums over one block of a frame `a` and a reference `b`, each less its mean there.
struct Block {
  double pixels = 0;
  double mean_a = 0, mean_b = 0;
  double aa = 0, ab = 0, bb = 0;
  double a_neighbours = 0;  ///< Of a times the next pixel: near aa for a scene, near 0 for noise.
  // With (x, y) the gradient of b:
  double xx = 0, xy = 0, yy = 0, xa = 0, ya = 0, xb = 0, yb = 0;

  /// What is left of a once b, at this gain, is taken out.
  [[nodiscard]] double misfit(double gain) const { return aa - 2 * gain * ab + gain * gain * bb; }
};

/// Objects move in a few blocks and the camera in all, so the blocks vote on what happened.
inline constexpr std::size_t block_count = 16;
using Blocks = std::array<Block, block_count>;

/// Compares two planes of one size, at least 16 pixels a side, inside a margin.
Blocks compare_blocks(ConstPlaneView a, ConstPlaneView b, int margin, int threads);

}  // namespace faintly
