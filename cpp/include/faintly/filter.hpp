#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "faintly/channel.hpp"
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
///
/// A polynomial filter has a template for each of several channels, and adds their responses.
/// A quadratic one has several such terms r_k, and responds with the sum of quadratic[k] * r_k^2.
struct Filter {
  Grid<double> weights{};  ///< The first term's template for the first channel.
  Scoring scoring = Scoring::raw;
  Mask mask{};  ///< For NCC: the template's pixels that take part.
  Ring ring{};  ///< For PSR.
  std::vector<Channel> channels = std::vector<Channel>(1);
  std::vector<double> quadratic{};
  std::vector<Grid<double>> other_weights{};  ///< The rest, term by term.

  [[nodiscard]] int rows() const { return weights.rows(); }
  [[nodiscard]] int columns() const { return weights.columns(); }
  [[nodiscard]] std::size_t terms() const { return std::max<std::size_t>(quadratic.size(), 1); }
  [[nodiscard]] std::size_t templates() const { return 1 + other_weights.size(); }
  [[nodiscard]] const Grid<double>& weights_of(std::size_t term, std::size_t channel) const {
    const std::size_t index = term * channels.size() + channel;
    return index == 0 ? weights : other_weights[index - 1];
  }
};

/// Throws std::invalid_argument unless the filter can be used.
void validate(const Filter& filter);

}  // namespace faintly
