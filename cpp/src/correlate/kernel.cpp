#include "correlate/kernel.hpp"

#include <cmath>

#include "image/eigen.hpp"
#include "image/require.hpp"

namespace faintly {

Kernel make_kernel(const Filter& filter, bool normalised) {
  const Mask mask = filter.mask.empty() ? Mask(filter.rows(), filter.columns(), 1) : filter.mask;
  const auto used = as_array(mask.view()) != 0;
  Array<double> weights = used.select(as_array(filter.weights.view()), 0.0);

  Kernel kernel;
  if (normalised) {
    kernel.window = Window(mask);
    require(kernel.normalised(), "the template's mask leaves out every pixel");
    const double size = weights.matrix().stableNorm();
    weights = used.select(weights - weights.sum() / kernel.window.area, 0.0);
    require(weights.matrix().stableNorm() > 1e-12 * size, "the template has no contrast");
  } else {
    // What rounding leaves of a sum of 0 would let a large offset through.
    const double sum = weights.sum();
    kernel.sum = std::abs(sum) > 1e-13 * weights.abs().sum() ? sum : 0;
  }
  kernel.norm = weights.matrix().stableNorm();
  kernel.weights.assign(filter.rows(), filter.columns(), 0);
  if (kernel.norm > 0) as_array(kernel.weights.view()) = (weights / kernel.norm).cast<float>();
  return kernel;
}

}  // namespace faintly
