#pragma once

#include <vector>

#include "faintly/filter.hpp"
#include "faintly/plane.hpp"

namespace faintly {

/// One size and pose of a target.
struct Appearance {
  Filter filter{};    ///< Centred on the box. Its response must not depend on the frame's offset.
  double width = 0;   ///< Of the box, in the frame's pixels.
  double height = 0;  ///< Of the box, in the frame's pixels.
};

/// A second look at each peak, which tells objects from clutter. With z the peak's height over that
/// of the examples, and f the features of the patch round it, the log odds of an object are
///
///   bias + slope * log(z) + sum of weights[i] * exp(-sharpness * |f - centres[i]|^2).
struct Verifier {
  double bias = 0;
  double slope = 0;
  double sharpness = 0;
  Plane centres{};
  std::vector<float> weights{};
  /// The examples' response over the deviation of the noise, in the frames that it was fitted to.
  double clarity = 0;
};

/// How a target is found, with or without a background.
struct Recipe {
  std::vector<Appearance> appearances{};  ///< A pixel's score is the highest of theirs.
  float clutter_gain = 1;                 ///< See Calibrator.
  /// In a background's response, a peak of more than this many times the deepest troughs is an
  /// object that stands still, and is not taken out.
  float ceiling = 2;
  /// Optional: a filter on how much each pixel differs from the background, whichever way. Its
  /// response, times the deviation of the scene's brightness, is mixed in as far as noise allows.
  Grid<double> change{};
  double saturation =
      1;  ///< The difference, in those deviations, past which more counts for little.
  /// From the clearest down. One is trusted only as far as objects stand clear of the noise.
  std::vector<Verifier> verifiers{};
  double strength = 0;  ///< The examples' response over the deviation of the scene's brightness.
  double height = 0;    ///< The same over the deviation of the scores.
};

/// The number of features of one plane's patch. A background adds as many again.
inline constexpr int patch_features = 140;

/// Throws std::invalid_argument unless the recipe can be used.
void validate(const Recipe& recipe, bool with_background);

}  // namespace faintly
