#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "faintly/calibrator.hpp"
#include "faintly/detector.hpp"
#include "faintly/frame.hpp"
#include "faintly/model.hpp"

namespace faintly {

/// What a scorer makes of one frame.
struct Scored {
  Plane scores;  ///< Of the frame's size. NaN where the frame was not seen.
  Grid<std::uint16_t>
      best;  ///< Which of the target's appearances scored highest, if it has several.
  Calibration calibration;
};

/// A peak on its way to being a detection.
struct Candidate {
  Detection detection;  ///< The chain fills in the frame, the score and the probability.
  double combined =
      0;  ///< The peak's height with the other frames' evidence, in the scores' units.
  std::size_t target = 0;
};

/// The part of the chain that knows what one target looks like.
class Scorer {
 public:
  virtual ~Scorer() = default;

  /// Scores and calibrates the next frame. `afresh` says that it is unrelated to the last one.
  virtual void score(const Image& image, bool afresh, Scored& out) = 0;

  /// The objects whose peaks in `combined`, which is the scores plus the other frames' evidence,
  /// reach `level`. Later frames may have been scored since this one.
  virtual std::vector<Candidate> find(const Image& image, const Scored& scored,
                                      ConstPlaneView combined, float level) = 0;
};

/// The target must outlive its scorer.
std::unique_ptr<Scorer> make_scorer(const Target& target, int threads);

}  // namespace faintly
