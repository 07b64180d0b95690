#pragma once

#include "faintly/accumulator.hpp"
#include "faintly/calibrator.hpp"
#include "faintly/model.hpp"

namespace faintly {

/// The default recursion for one target, sized from its box and speed.
///
/// It runs on cells of 2 x 2 pixels or more. An object's next position is no surer than that, and
/// velocities at every pixel would cost more than all the rest of the chain.
class Memory {
 public:
  Memory(const Target& target, int threads);

  /// Takes in a frame's scores, and returns them with the earlier frames' evidence added:
  ///   E = z + memory / height * log(P / Z over what it is in a video that never held an object).
  /// The result is in the scores' units, and valid until the next call.
  ConstPlaneView add_evidence(ConstPlaneView scores, const Calibration& calibration);

  /// Lets new objects emerge as often as is needed to keep up the number now found.
  void note_objects(int count);
  void reset();

 private:
  void add_to_row(ConstPlaneView scores, int y, float gain, float bias);

  int cell_;
  int threads_;
  Accumulator accumulator_;
  float objects_ = 0;  // A running mean.
  Plane log_ratios_, evidence_, combined_;
};

/// A peak's E on a scale where noise reaches each value as seldom as a standard normal does,
/// whatever the calibration. It is z itself without memory.
double strength_of(double combined, const Calibration& calibration);
/// The inverse.
double combined_score_for(double strength, const Calibration& calibration);

}  // namespace faintly
