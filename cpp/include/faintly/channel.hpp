#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "faintly/frame.hpp"
#include "faintly/plane.hpp"

namespace faintly {

/// A function of the values v round a pixel. g is their gradient, by central differences.
enum class Feature : std::uint8_t {
  value,
  square,
  cube,
  magnitude,  ///< |v|
  gradient,   ///< |g|
  /// |g| where g lies at this angle from x towards y, or opposite, falling to 0 at 45 degrees off.
  gradient_0,
  gradient_45,
  gradient_90,
  gradient_135,
};

std::string_view to_string(Feature feature);
Feature feature_named(std::string_view name);

/// A plane that a filter reads: a feature of v = (one sensor's pixel - level) / scale.
struct Channel {
  Feature feature = Feature::value;
  int sensor = 0;
  double level = 0;
  double scale = 1;
  /// Above 0, v first becomes its local contrast d / sqrt(1 + mean d^2), with d = v - mean v.
  /// The means are over squares of this radius, clipped to the frame.
  int radius = 0;

  bool operator==(const Channel& other) const = default;
};

/// Throws std::invalid_argument unless the channel can be made.
void validate(const Channel& channel);

/// Fills one plane per channel, just as a Bank does for its filters.
void make_channels(const FrameView& frame, std::span<const Channel> channels,
                   std::span<const PlaneView> planes, int threads = 0);

}  // namespace faintly
