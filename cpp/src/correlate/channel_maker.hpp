#pragma once

#include <span>
#include <vector>

#include "faintly/channel.hpp"
#include "image/box.hpp"

namespace faintly {

/// An image whose true values are pixels + offset.
struct Source {
  FrameView pixels = ConstPlaneView{};
  double offset = 0;
};

/// Makes a list of channels from each image. A sensor that is wanted as it is costs nothing, and
/// channels that differ only in their feature share the work before it.
class ChannelMaker {
 public:
  ChannelMaker(std::vector<Channel> channels, int threads);

  [[nodiscard]] const std::vector<Channel>& channels() const { return channels_; }
  /// The result may borrow from `image`, and is valid until the next call.
  std::span<const Source> make(const Image& image);

 private:
  void make_values(const Image& sensor, const Channel& channel, Plane& values);
  void normalise_contrast(int radius, Plane& values);

  std::vector<Channel> channels_;
  int threads_;
  std::vector<Plane> values_, features_;
  std::vector<Source> sources_;
  Plane details_, energies_;
  std::vector<float> column_shares_;
  std::vector<BoxSums> boxes_;
};

}  // namespace faintly
