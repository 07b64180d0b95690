#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "faintly/plane.hpp"

/// Vector kernels on rows of `count` bytes, any eight of which add up without overflow.
namespace faintly::outline {

using EightRows = std::array<const std::uint8_t*, 8>;

/// Each row of `sums` gets one group, whose rows are read from `shift` bytes on.
void add_eights(std::span<const EightRows> groups, std::ptrdiff_t shift, View<std::uint8_t> sums);

/// The rounded mean, or if `negate` its reflection in `middle`.
void average_eight(const EightRows& rows, bool negate, int middle, std::uint8_t* out, int count);

/// The highest score so far at each pixel, and whose it is.
struct Leaders {
  std::int16_t* scores;
  std::uint16_t* indices;
};

/// Enters gain * (the sum of the rows - offset) for the lead, as `index`.
void challenge(View<const std::uint8_t> rows, int offset, int gain, int index, Leaders leaders);

/// Of the values that are not 0.
struct Energy {
  float squares = 0;
  float count = 0;
};

/// Adds that of the sum of the rows - offset.
void add_energy(View<const std::uint8_t> rows, int offset, Energy& energy);

/// out = gain * in.
void widen(const std::int16_t* in, float gain, float* out, int count);

}  // namespace faintly::outline
