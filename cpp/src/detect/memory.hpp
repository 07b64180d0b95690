#pragma once

#include "faintly/accumulator.hpp"
#include "faintly/calibrator.hpp"
#include "faintly/model.hpp"
#include "prepare/preparer.hpp"

namespace faintly {

/// What the memory holds of one frame, by cell.
struct Recollection {
  Plane log_ratios;
  Plane evidence;  ///< Of the other frames.
  float bias = 0;  ///< Makes the evidence 0 on average in a video that never held an object.
  int dx = 0;      ///< The cells by which the scenery has moved since the last frame.
  int dy = 0;
};

/// The default recursion for one target, sized from its box and speed.
///
/// It runs on cells of 2 x 2 pixels or more. An object's next position is no surer than that, and
/// velocities at every pixel would cost more than all the rest of the chain.
class Memory {
 public:
  Memory(const Target& target, int threads);

  /// Takes in the next frame's scores, and says what the earlier frames make of each place.
  void remember(const Scene& scene, ConstPlaneView scores, const Calibration& calibration,
                Recollection& out);

  /// Takes in remembered frames from the last to the first, `later` being null for the last. If
  /// `wanted`, the frame's evidence gains that of the later ones.
  void look_back(Recollection& frame, const Recollection* later, bool wanted);

  /// E = z + memory / height * evidence, in the scores' units. It is valid until the next call.
  ConstPlaneView combine(ConstPlaneView scores, const Calibration& calibration,
                         const Recollection& frame);

  /// Lets new objects emerge as often as is needed to keep up the number now found.
  void note_objects(int count);

 private:
  void add_to_row(ConstPlaneView scores, const Plane& evidence, int y, float gain, float bias);

  int cell_;
  int pixels_per_cell_;
  int threads_;
  Accumulator forward_, backward_;
  float objects_ = 0;                 // A running mean...
  int frames_ = 0;                    // ...of so many frames.
  double drift_x_ = 0, drift_y_ = 0;  // The part of a cell that has not been shifted yet.
  Plane ahead_, combined_;
};

/// A peak's E on a scale where noise reaches each value as seldom as a standard normal does,
/// whatever the calibration. It is z itself without memory.
double strength_of(double combined, const Calibration& calibration);
/// The inverse.
double combined_score_for(double strength, const Calibration& calibration);

}  // namespace faintly
