#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "faintly/calibrator.hpp"
#include "faintly/detector.hpp"
#include "faintly/frame.hpp"
#include "faintly/model.hpp"
#include "prepare/exposure.hpp"
#include "prepare/preparer.hpp"

namespace faintly {

/// What a scorer makes of one frame.
struct Scored {
  /// Of the frame's size, binned as the target says. NaN where the frame was not seen.
  Plane scores;
  /// Which of the target's appearances scored highest, if it has several.
  Grid<std::uint16_t> best;
  Calibration calibration;
  /// From 0 to 1: how far the candidates' own log odds replace those that their strength gives.
  double trust = 0;

  // The rest is for filters alone.
  bool moving = false;  ///< Whether the background was taken out.
  Plane binned;         ///< The frame, if the target bins it and has a verifier.
  Plane background;     ///< Its background, likewise.
  Exposure exposure;
  double norm = 1;     ///< Of the first filter.
  double noise = 0;    ///< The deviation that white noise gives the scores.
  double usual = 0;    ///< The response expected of an object like the examples.
  double clarity = 0;  ///< An object's response over that noise.
};

/// A peak on its way to being a detection.
struct Candidate {
  Detection detection;  ///< The scorer gives the box and the placement.
  std::string_view label{};
  /// The peak's height with the other frames' evidence, in the scores' units.
  double combined = 0;
  double log_odds = 0;  ///< See Scored::trust.
  double rise = 0;      ///< Its height in this frame alone, above empty ground.
  double fit = 0;       ///< The same for a filter of unit norm, which compares across targets.
  double borrowed = 0;  ///< The share of that height that is a trough in the background.
  double overlap = 0;   ///< From 0 to 1: how far it seems to be a part of a better one.
  std::size_t target = 0;
};

/// The part of the chain that knows what one target looks like.
class Scorer {
 public:
  virtual ~Scorer() = default;

  /// Scores and calibrates the next frame. `afresh` says that it is unrelated to the last one.
  virtual void score(const Image& image, bool afresh, Scored& out) = 0;

  /// Gives the objects whose peaks in `combined`, which is the scores plus the other frames'
  /// evidence, reach `level`, highest first. Later frames may have been scored since this one.
  virtual void find(const Image& image, const Scored& scored, ConstPlaneView combined, float level,
                    std::vector<Candidate>& out) = 0;
};

/// The target and the backdrop must outlive the scorer.
std::unique_ptr<Scorer> make_scorer(const Target& target, const Backdrop& backdrop,
                                    std::optional<double> min_distance, int threads);

}  // namespace faintly
