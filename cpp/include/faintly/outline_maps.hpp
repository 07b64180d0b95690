#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "faintly/frame.hpp"
#include "faintly/outlines.hpp"

namespace faintly::outline {

/// Higher is better, but for the trace.
enum class Measure : std::uint8_t {
  double_angle,      ///< Squared gradient across the outline, less that along it, over the clutter.
  trace,             ///< Of the centroid's covariance, over what it is on flat ground.
  matched,           ///< The two-level matched filter's magnitude.
  maryland,          ///< -log of the chance that the ground sets off as many probes.
  likelihood_ratio,  ///< Of the probes: uniform against the ground's histogram.
};

struct MapOptions {
  Measure measure = Measure::double_angle;
  /// The least change of brightness that matters. By default it is taken from the image, so that
  /// a gain changes nothing.
  std::optional<double> grey_level{};
  /// For the trace: the noise's deviation. By default the local level of clutter.
  std::optional<double> sigma{};
  /// Gives each map a mean of 0 and a deviation of 1.
  bool standardise = false;
  int threads = 0;
};

/// One map of the frame's size for each mask, which must be one piece. The value at a pixel is
/// that with the shape's rounded centroid there, or NaN if its box then leaves the frame.
void score_maps(const FrameView& frame, std::span<const Mask> masks, std::span<const PlaneView> out,
                const MapOptions& options = {});

struct Match {
  int shape = 0;
  Region box{};
  Point centroid{};
  float score = 0;
};

/// Accepts the best value that reaches the threshold, drops each whose anchor is in the accepted
/// box or whose box holds the accepted anchor, and repeats.
std::vector<Match> threshold_sequentially(std::span<const ConstPlaneView> maps,
                                          std::span<const Mask> masks, float threshold,
                                          bool lower_is_better = false);

}  // namespace faintly::outline
