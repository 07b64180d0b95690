#pragma once

#include <vector>

#include "faintly/motion.hpp"
#include "faintly/plane.hpp"
#include "image/require.hpp"

namespace faintly {

/// What the recursion remembers. Q is kept in factors, so that one sweep over the states is enough:
///
///   Q of a subclass = weight * scale;   Q of one of its velocities = prior * ratio * scale.
///
/// The planes of one kind are interleaved by row, which makes a sweep one stream through memory.
struct Belief {
  Size size;
  int subclasses = 0;
  int velocities = 0;
  Plane priors;   ///< P_j. Empty without velocities.
  Plane ratios;   ///< L of each subclass. Empty without velocities.
  Plane weights;  ///< The sum of P_j L_j over each subclass.
  Plane scale;    ///< 1 / the update's denominator.
  Plane odds;     ///< P / Z.

  float* prior(int y, int subclass, int velocity) {
    return priors.row((y * subclasses + subclass) * velocities + velocity);
  }
  float* ratio(int y, int subclass) { return ratios.row(y * subclasses + subclass); }
  float* weight(int y, int subclass) { return weights.row(y * subclasses + subclass); }

  /// Sizes the planes, and starts them afresh.
  void start(Size frame, const Motion& motion, const std::vector<float>& shares);
  /// Sets Q_j = b e_j / q in part of one row, `shares` being e_j.
  void restart(int y, int first, int end, const Motion& motion, const std::vector<float>& shares);
  void shift(int dx, int dy, const Motion& motion, const std::vector<float>& shares);
};

}  // namespace faintly
