#include "accumulate/prediction.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "accumulate/update_kernels.hpp"
#include "image/eigen.hpp"

namespace faintly {
namespace {

using Reads = std::vector<Prediction::Read>;
using Mixture = Prediction::Mixture;

/// The reads that convolve with `kernel` and move by (vy, vx). A step of +v reads from -v.
Reads reads_of(const Array<float>& kernel, float vy, float vx) {
  const auto straddle = [](float velocity) {
    const float whole = std::floor(velocity);
    const int step = static_cast<int>(whole);
    return std::map<int, float>{{step, 1 - (velocity - whole)}, {step + 1, velocity - whole}};
  };
  const int rows = static_cast<int>(kernel.rows());
  const int columns = static_cast<int>(kernel.cols());
  std::map<std::pair<int, int>, float> weights;
  for (const auto& [step_y, share_y] : straddle(vy)) {
    for (const auto& [step_x, share_x] : straddle(vx)) {
      for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
          weights[{rows / 2 - y - step_y, columns / 2 - x - step_x}] +=
              share_y * share_x * kernel(y, x);
        }
      }
    }
  }
  Reads reads;
  for (const auto& [offset, weight] : weights) {
    // Smaller weights would only breed subnormal numbers.
    if (weight > 1e-12F) reads.push_back({offset.first, offset.second, weight});
  }
  return reads;
}

Prediction::Spread spread_of(const Array<float>& kernel, float vy, float vx) {
  const Array<float> column = kernel.rowwise().sum();
  const Array<float> row = kernel.colwise().sum() / kernel.sum();
  const bool separable = (column.matrix() * row.matrix()).isApprox(kernel.matrix(), 1e-6F);
  Prediction::Spread spread;
  spread.across = separable ? reads_of(row, 0, vx) : Reads{{0, 0, 1}};
  spread.down = separable ? reads_of(column, vy, 0) : reads_of(kernel, vy, vx);
  return spread;
}

/// Each of `count` rows has a digit, (index / `place`) % the matrix's size, which changes from j to
/// k with the chance (j, k).
Mixture mixture_of(const Array<float>& chances, int place, int count) {
  const int base = static_cast<int>(chances.rows());
  Mixture mixture(count);
  for (int to = 0; to < count; ++to) {
    const int k = to / place % base;
    for (int j = 0; j < base; ++j) {
      if (chances(j, k) > 0) mixture[to].push_back({to + (j - k) * place, chances(j, k)});
    }
  }
  return mixture;
}

/// One step up or down along an axis. At the ends it stays.
Array<float> velocity_changes(int side, float change) {
  Array<float> chances = Array<float>::Zero(side, side);
  for (int j = 0; j < side; ++j) {
    chances(j, j) += 1 - 2 * change;
    chances(j, std::max(j - 1, 0)) += change;
    chances(j, std::min(j + 1, side - 1)) += change;
  }
  return chances;
}

}  // namespace

Prediction::Prediction(const Motion& motion)
    : subclasses(static_cast<int>(motion.kernels.size())),
      velocities((2 * motion.velocities.reach + 1) * (2 * motion.velocities.reach + 1)) {
  const auto [steps, spacing, change] = motion.velocities;
  const int side = 2 * steps + 1;
  const int states = subclasses * velocities;
  const float jump = motion.jumps.probability;

  for (int state = 0; state < states; ++state) {
    const int subclass = state / velocities;
    const int velocity = state % velocities;
    const int steps_y = velocity / side - steps;
    const int steps_x = velocity % side - steps;
    Spread spread =
        spread_of(as_array(motion.kernels[subclass].view()), spacing * static_cast<float>(steps_y),
                  spacing * static_cast<float>(steps_x));
    for (auto& read : spread.down) read.weight *= 1 - jump;
    spread.subclass = subclass;
    spread.velocity = velocities > 1 ? velocity : all_velocities;
    spreads.push_back(std::move(spread));
    const float share = motion.emergence_shares.empty() ? 1 / static_cast<float>(subclasses)
                                                        : motion.emergence_shares[subclass];
    emergence_shares.push_back(share / static_cast<float>(velocities));
  }

  if (velocities > 1) mixtures.push_back(mixture_of(velocity_changes(side, change), 1, states));
  if (velocities > 1 || jump > 0) {
    mixtures.push_back(mixture_of(velocity_changes(side, change), side, states));
  }
  if (jump > 0) {
    const int width = 2 * motion.jumps.radius + 1;
    Spread anywhere = spread_of(
        Array<float>::Constant(width, width, 1 / static_cast<float>(width * width)), 0, 0);
    for (; anywhere.subclass < subclasses; ++anywhere.subclass) spreads.push_back(anywhere);
    for (int state = 0; state < states; ++state) {
      mixtures.back()[state].push_back(
          {states + state / velocities, jump / static_cast<float>(velocities)});
    }
  }
  if (!motion.transition.empty() && !as_array(motion.transition.view()).matrix().isIdentity(0)) {
    mixtures.push_back(mixture_of(as_array(motion.transition.view()), velocities, states));
  }

  bool separable = true;
  for (const auto& spread : spreads) {
    for (const auto& read : spread.across) margin = std::max(margin, std::abs(read.dx));
    for (const auto& read : spread.down) {
      margin = std::max(margin, std::abs(read.dx));
      reach = std::max(reach, std::abs(read.dy));
      separable = separable && read.dx == 0;
    }
  }
  plain =
      separable && mixtures.empty() && 2 * std::max(margin, reach) < PendingConvolution::most_taps;
  if (plain) margin = reach = std::max(margin, reach);
}

}  // namespace faintly
