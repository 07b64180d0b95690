#pragma once

#include <optional>
#include <vector>

#include "faintly/plane.hpp"

namespace faintly {

/// What one frame's scores mean. With z = (score - centre) / deviation,
///
///   log L = freshness * (height * z - height^2 / 2).
struct Calibration {
  float centre = 0;
  float deviation = 1;
  float height = 2;     ///< The z assumed of an object.
  float freshness = 1;  ///< Below 1 as far as the scores repeat those of the last frame.
  float memory = 0;     ///< The weight that other frames deserve: 1 in noise, 0 in clutter.
  float excess = 0;     ///< How much heavier than a Gaussian's the scores' lower tail is.
  float peak = 0;       ///< The highest score, less the centre.
  float noise = 0;      ///< The deviation of the frame's white noise, if the frame was given.
};

/// A frame and a zero-sum filter's response to it. They tell white noise from clutter that moves.
struct LinearResponse {
  ConstPlaneView frame{};
  ConstPlaneView response{};
  double filter_norm = 1;
  /// With the background taken out, what does not repeat is noise even if it is not white.
  bool without_background = false;
};

/// Calibrates the successive score planes of one video from themselves, with no labels.
/// NaN scores and flat areas are left out.
class Calibrator {
 public:
  /// The deviation is that of the bulk of the scores, times 1 + `clutter_gain` * excess.
  explicit Calibrator(float clutter_gain = 1, int threads = 0);

  Calibration update(ConstPlaneView score, const LinearResponse& linear = {});
  /// Forgets the past frames, and perhaps takes another gain.
  void reset(std::optional<float> clutter_gain = {});

 private:
  int sample(ConstPlaneView score, const LinearResponse& linear, int step, float flat);
  float repetition(float centre, float deviation);
  float noise_share(double noise, double all);

  float clutter_gain_ = 0;
  int threads_;
  int frames_ = 0;
  float bulk_ = 0, tail_ = 0, top_ = 0, repetition_ = 0, noise_share_ = 0;  // Running means.
  std::vector<float> scores_, responses_, noise_, clipped_, last_clipped_, scratch_;
};

/// log L of each `cell` x `cell` square: the logarithm of its pixels' mean L. `cell` is a power
/// of two, and `out` has as many rows and columns as cover the scores.
void log_ratios(ConstPlaneView score, const Calibration& calibration, PlaneView out, int cell = 1,
                int threads = 0);

}  // namespace faintly
