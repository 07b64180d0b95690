#include "correlate/kernel.hpp"

#include <cmath>

#include "image/eigen.hpp"
#include "image/require.hpp"

namespace faintly {

void require_normalisable(const Filter& filter) {
  require(filter.quadratic.empty() && filter.channels.size() == 1,
          "NCC needs a linear filter of one channel: score this one raw or by PSR");
}

Kernel make_kernel(const Filter& filter, std::size_t term, bool normalised) {
  const int rows = filter.rows();
  const int channels = static_cast<int>(filter.channels.size());
  const Mask mask = filter.mask.empty() ? Mask(rows, filter.columns(), 1) : filter.mask;
  const auto used = as_array(mask.view()) != 0;

  Kernel kernel;
  kernel.size = size_of(filter.weights);
  kernel.term = term;
  if (!filter.quadratic.empty()) kernel.quadratic = filter.quadratic[term];
  Array<double> weights(channels * rows, filter.columns());
  for (int channel = 0; channel < channels; ++channel) {
    auto own = weights.middleRows(channel * rows, rows);
    own = used.select(as_array(filter.weights_of(term, channel).view()), 0.0);
    // What rounding leaves of a sum of 0 would let a large offset through.
    const double sum = own.sum();
    kernel.sums.push_back(!normalised && std::abs(sum) > 1e-13 * own.abs().sum() ? sum : 0);
  }
  if (normalised) {
    require_normalisable(filter);
    kernel.window = Window(mask);
    require(kernel.normalised(), "the template's mask leaves out every pixel");
    const double size = weights.matrix().stableNorm();
    weights = used.select(weights - weights.sum() / kernel.window.area, 0.0);
    require(weights.matrix().stableNorm() > 1e-12 * size, "the template has no contrast");
  }
  kernel.norm = weights.matrix().stableNorm();
  kernel.weights.assign(channels * rows, filter.columns(), 0);
  if (kernel.norm > 0) as_array(kernel.weights.view()) = (weights / kernel.norm).cast<float>();
  return kernel;
}

}  // namespace faintly
