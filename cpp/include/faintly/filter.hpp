#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "faintly/frame.hpp"
#include "faintly/plane.hpp"

namespace faintly {

/// What is made of a filter's response.
enum class Scoring : std::uint8_t {
  raw,  ///< The response itself.
  ncc,  ///< Pearson's correlation of the template with the pixels under it.
  psr,  ///< The peak-to-sidelobe ratio of the response.
};

std::string_view to_string(Scoring scoring);
Scoring scoring_named(std::string_view name);

/// The sidelobe of the PSR: pixels with inner < max(|dx|, |dy|) <= outer.
struct Ring {
  int outer = 16;
  int inner = 4;
};

/// A template. Its response at a pixel is sum(weights * image) with the template's pixel
/// (rows / 2, columns / 2) there, the image being mirrored past its edges.
struct Filter {
  Grid<double> weights{};
  Scoring scoring = Scoring::raw;
  Mask mask{};  ///< For NCC: the template's pixels that take part.
  Ring ring{};  ///< For PSR.

  [[nodiscard]] int rows() const { return weights.rows(); }
  [[nodiscard]] int columns() const { return weights.columns(); }
};

/// Throws std::invalid_argument unless the filter can be used.
void validate(const Filter& filter);

}  // namespace faintly
