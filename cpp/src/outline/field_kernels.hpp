#pragma once

#include <array>
#include <complex>
#include <cstdint>

#include "outline/field.hpp"

/// Vector kernels on rows of `count` values. An output must not overlap an input.
namespace faintly::outline {

template <class T>
struct ComplexRow {
  T* real;
  T* imaginary;
};

/// z = gradient^2, and its size.
void square_row(ComplexRow<const float> gradient, ComplexRow<float> z, float* size, int count);

/// out = z / (size + 3 * mean_size + 1).
void level_row(ComplexRow<const float> z, const float* size, const float* mean_size,
               ComplexRow<float> out, int count);

/// out = middle + Re(row * conj(direction)), rounded, from 0 to 2 * middle.
void project_row(ComplexRow<const float> row, std::complex<float> direction, int middle,
                 std::uint8_t* out, int count);

/// Scores around an anchor, which is at [patch_reach][patch_reach]. The further columns are spare.
inline constexpr int patch_reach = 2;
using Patch = std::array<std::array<float, 8>, 2 * patch_reach + 1>;

/// Writes D around (x, y), and returns the share of the rim's squared weight that is in the frame.
float score_patch(const Field& field, const Rim& rim, int x, int y, Patch& out);

}  // namespace faintly::outline
