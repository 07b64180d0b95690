#include "faintly/channel.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "correlate/channel_maker.hpp"
#include "image/grey.hpp"
#include "image/require.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

constexpr std::array<std::string_view, 9> feature_names{
    "value",      "square",      "cube",        "magnitude",   "gradient",
    "gradient_0", "gradient_45", "gradient_90", "gradient_135"};
constexpr int largest_radius = 256;

}  // namespace

std::string_view to_string(Feature feature) {
  return feature_names.at(static_cast<std::size_t>(feature));
}

Feature feature_named(std::string_view name) {
  const auto* found = std::ranges::find(feature_names, name);
  require(found != feature_names.end(),
          "a feature is value, square, cube, magnitude, gradient, or gradient_ and 0, 45, 90 or "
          "135, not '",
          name, "'");
  return static_cast<Feature>(found - feature_names.begin());
}

void validate(const Channel& channel) {
  require(channel.sensor >= 0 && channel.sensor < most_sensors,
          "a channel's sensor must be from 0 to ", most_sensors - 1, ", not ", channel.sensor);
  require(std::abs(channel.level) <= 1e30, "a channel's level must be within 1e30 of 0, not ",
          channel.level);
  require(channel.scale >= 1e-30 && channel.scale <= 1e30,
          "a channel's scale must be from 1e-30 to 1e30, not ", channel.scale);
  require(channel.radius >= 0 && channel.radius <= largest_radius,
          "a channel's radius must be from 0 to ", largest_radius, ", not ", channel.radius);
}

void make_channels(const FrameView& frame, std::span<const Channel> channels,
                   std::span<const PlaneView> planes, int threads) {
  for (const auto& channel : channels) validate(channel);
  require_planes("the channels", planes, channels.size(), {frame.rows, frame.columns});
  Image image;
  convert(frame, {}, image, threads);
  ChannelMaker maker({channels.begin(), channels.end()}, thread_count(threads));
  const auto sources = maker.make(image);
  for (std::size_t index = 0; index < planes.size(); ++index) {
    to_grey(sources[index].pixels, 0, 0, -sources[index].offset, planes[index]);
  }
}

}  // namespace faintly
