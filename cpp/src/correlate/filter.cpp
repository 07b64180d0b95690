#include "faintly/filter.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "correlate/kernel.hpp"
#include "faintly/psr.hpp"
#include "image/require.hpp"

namespace faintly {
namespace {

constexpr std::array<std::string_view, 3> scoring_names{"raw", "ncc", "psr"};

void validate_weights(const Grid<double>& weights, Size size, const Mask& mask) {
  require(size_of(weights) == size, "the filter's templates differ in size: ", size, " and ",
          size_of(weights));
  for (int y = 0; y < size.rows; ++y) {
    for (int x = 0; x < size.columns; ++x) {
      const bool used = mask.empty() || mask(y, x) != 0;
      require(!used || std::abs(weights(y, x)) <= 1e30, "the template's pixel at x=", x, ", y=", y,
              " is ", weights(y, x), ": leave it out with a mask");
    }
  }
}

}  // namespace

std::string_view to_string(Scoring scoring) {
  return scoring_names.at(static_cast<std::size_t>(scoring));
}

Scoring scoring_named(std::string_view name) {
  const auto* found = std::ranges::find(scoring_names, name);
  require(found != scoring_names.end(), "scoring must be raw, ncc or psr, not '", name, "'");
  return static_cast<Scoring>(found - scoring_names.begin());
}

void validate(const Filter& filter) {
  const Size size = size_of(filter.weights);
  require(!filter.weights.empty(), "the template is empty: its size is ", size);
  require(size.rows <= limits::template_side && size.columns <= limits::template_side,
          "the template is ", size, ", over the limit of ", limits::template_side,
          " pixels a side");
  require(filter.mask.empty() || size_of(filter.mask) == size, "the template's mask is ",
          size_of(filter.mask), " but the template is ", size);
  require(filter.templates() == filter.terms() * filter.channels.size(), "the filter has ",
          filter.templates(), " templates, but needs one for each of ", filter.terms(),
          " terms and ", filter.channels.size(), " channels");
  require(filter.templates() <= limits::bank_planes, "the filter has ", filter.templates(),
          " templates, over the limit of ", limits::bank_planes);
  validate_weights(filter.weights, size, filter.mask);
  for (const auto& weights : filter.other_weights) validate_weights(weights, size, filter.mask);
  for (const auto& channel : filter.channels) validate(channel);
  for (const double gain : filter.quadratic) {
    require(std::abs(gain) <= 1e30, "a quadratic term's gain must be finite, not ", gain);
  }
  if (filter.scoring == Scoring::ncc) require_normalisable(filter);
  validate(filter.ring);
}

}  // namespace faintly
