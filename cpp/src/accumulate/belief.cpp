#include "accumulate/belief.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace faintly {
namespace {

float at(const Rate& rate, int y, int x) { return rate.map.empty() ? rate.value : rate.map(y, x); }

/// Moves the pixels of planes that are interleaved by row, and leaves what is vacated as it was.
void move_pixels(Plane& planes, int rows, int dx, int dy) {
  const int row_shift = dy * (planes.rows() / rows);
  const int moved_rows = planes.rows() - std::abs(row_shift);
  const auto bytes = sizeof(float) * (planes.columns() - std::abs(dx));
  for (int count = 0; count < moved_rows; ++count) {
    const int to = dy > 0 ? planes.rows() - 1 - count : count;
    std::memmove(planes.row(to) + std::max(dx, 0), planes.row(to - row_shift) + std::max(-dx, 0),
                 bytes);
  }
}

}  // namespace

void Belief::start(Size frame, const Motion& motion, const std::vector<float>& shares) {
  size = {};
  subclasses = static_cast<int>(motion.kernels.size());
  velocities = static_cast<int>(shares.size()) / subclasses;
  require(std::int64_t{frame.rows} * std::max(frame.columns, 16) * std::ssize(shares) <
              limits::state_values,
          shares.size(), " states of ", frame, " pixels are over the limit of ",
          limits::state_values, " values");
  if (velocities > 1) {
    priors.resize(frame.rows * subclasses * velocities, frame.columns);
    ratios.resize(frame.rows * subclasses, frame.columns);
  }
  weights.resize(frame.rows * subclasses, frame.columns);
  scale.resize(frame.rows, frame.columns);
  odds.resize(frame.rows, frame.columns);
  size = frame;
  for (int y = 0; y < size.rows; ++y) restart(y, 0, size.columns, motion, shares);
}

void Belief::restart(int y, int first, int end, const Motion& motion,
                     const std::vector<float>& shares) {
  for (int x = first; x < end; ++x) {
    const float b = at(motion.emergence, y, x);
    const float q = at(motion.disappearance, y, x);
    // Where nothing disappears there is no steady state, so start from one frame's emergence.
    scale(y, x) = odds(y, x) = q > 0 ? std::min(b / q, 1.0F) : b;
  }
  for (int subclass = 0; subclass < subclasses; ++subclass) {
    const float share = shares[static_cast<std::size_t>(subclass) * velocities];
    std::fill(weight(y, subclass) + first, weight(y, subclass) + end,
              share * static_cast<float>(velocities));
    if (velocities == 1) continue;
    std::fill(ratio(y, subclass) + first, ratio(y, subclass) + end, 1.0F);
    for (int velocity = 0; velocity < velocities; ++velocity) {
      std::fill(prior(y, subclass, velocity) + first, prior(y, subclass, velocity) + end, share);
    }
  }
}

void Belief::shift(int dx, int dy, const Motion& motion, const std::vector<float>& shares) {
  dx = std::clamp(dx, -size.columns, size.columns);
  dy = std::clamp(dy, -size.rows, size.rows);
  for (Plane* planes : {&priors, &ratios, &weights, &scale, &odds}) {
    if (!planes->empty()) move_pixels(*planes, size.rows, dx, dy);
  }
  for (int y = 0; y < size.rows; ++y) {
    if (y < dy || y >= size.rows + dy) {
      restart(y, 0, size.columns, motion, shares);
    } else {
      restart(y, dx < 0 ? size.columns + dx : 0, dx < 0 ? size.columns : dx, motion, shares);
    }
  }
}

}  // namespace faintly
