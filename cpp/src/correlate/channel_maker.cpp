#include "correlate/channel_maker.hpp"

#include <algorithm>
#include <utility>

#include "correlate/channel_kernels.hpp"
#include "image/require.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

bool is_plain(const Channel& channel) { return channel == Channel{.sensor = channel.sensor}; }

Channel without_feature(Channel channel) {
  channel.feature = Feature::value;
  return channel;
}

/// 1 / how many of the positions within `radius` of `centre` lie in [0, count).
float share(int centre, int radius, int count) {
  return 1.0F / static_cast<float>(std::min(centre + radius, count - 1) -
                                   std::max(centre - radius, 0) + 1);
}

template <class Body>
void parallel_rows(int threads, int rows, const Body& body) {
  parallel_for(threads, ceil_div(rows, band_rows), [&](int band, int worker) {
    for (int y = band * band_rows; y < std::min(rows, (band + 1) * band_rows); ++y) body(y, worker);
  });
}

}  // namespace

ChannelMaker::ChannelMaker(std::vector<Channel> channels, int threads)
    : channels_(std::move(channels)),
      threads_(threads),
      values_(channels_.size()),
      features_(channels_.size()),
      sources_(channels_.size()),
      boxes_(threads) {}

void ChannelMaker::make_values(const Image& sensor, const Channel& channel, Plane& values) {
  values.resize(sensor.pixels.rows(), sensor.pixels.columns());
  parallel_rows(threads_, values.rows(), [&](int y, int /*worker*/) {
    scale_row(sensor.pixels.row(y), static_cast<float>(channel.level - sensor.offset),
              static_cast<float>(1 / channel.scale), values.row(y), values.columns());
  });
  if (channel.radius > 0) normalise_contrast(channel.radius, values);
}

void ChannelMaker::normalise_contrast(int radius, Plane& values) {
  const Size size = size_of(values);
  details_.resize(size.rows, size.columns);
  energies_.resize(size.rows, size.columns);
  column_shares_.resize(size.columns);
  for (int x = 0; x < size.columns; ++x) column_shares_[x] = share(x, radius, size.columns);
  const auto means = [&](const Plane& plane, int y, int worker) {
    return BoxMeans{boxes_[worker].row(plane, y, radius), column_shares_.data(),
                    share(y, radius, size.rows)};
  };
  parallel_rows(threads_, size.rows, [&](int y, int worker) {
    detail_row(values.row(y), means(values, y, worker), details_.row(y), energies_.row(y),
               size.columns);
  });
  parallel_rows(threads_, size.rows, [&](int y, int worker) {
    contrast_row(details_.row(y), means(energies_, y, worker), values.row(y), size.columns);
  });
}

std::span<const Source> ChannelMaker::make(const Image& image) {
  for (std::size_t index = 0; index < channels_.size(); ++index) {
    const Channel& channel = channels_[index];
    require(channel.sensor < image.sensors(), "the filter reads ", channel.sensor + 1,
            " sensors or more, but the image has ", image.sensors(),
            ": say which axis holds them with channel_axis");
    const Image& sensor = image.sensor(channel.sensor);
    if (is_plain(channel)) {
      sources_[index] = {sensor.pixels, sensor.offset};
      continue;
    }
    const auto first = std::ranges::find_if(channels_, [&](const Channel& other) {
      return !is_plain(other) && without_feature(other) == without_feature(channel);
    });
    Plane& values = values_[first - channels_.begin()];
    if (&*first == &channel) make_values(sensor, channel, values);
    Plane& plane = channel.feature == Feature::value ? values : features_[index];
    if (channel.feature != Feature::value) {
      plane.resize(values.rows(), values.columns());
      parallel_rows(threads_, plane.rows(), [&](int y, int /*worker*/) {
        feature_row(channel.feature, values, y, plane.row(y));
      });
    }
    sources_[index] = {plane};
  }
  return sources_;
}

}  // namespace faintly
