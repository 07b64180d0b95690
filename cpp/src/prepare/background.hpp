#pragma once

#include <Eigen/Core>
#include <span>

#include "faintly/plane.hpp"
#include "prepare/camera.hpp"

namespace faintly {

/// What stays: a running mean of the frames, in which a passing object counts for little.
///
/// It follows the camera by whole pixels, so that it is never blurred by being moved.
class Background {
 public:
  explicit Background(int threads) : threads_(threads) {}

  void restart(ConstPlaneView frame);
  /// Brings the background to the next frame's place and levels.
  void follow(ConstPlaneView frame, const CameraStep& step);
  /// Learns from that frame, but hardly at all in the regions that hold objects.
  void learn(ConstPlaneView frame, std::span<const Region> objects);

  /// As the frame that was last followed would show it.
  [[nodiscard]] ConstPlaneView expected() const { return rest_.isZero(0) ? mean_ : expected_; }
  [[nodiscard]] ConstPlaneView canvas() const { return mean_; }
  /// Where that frame lies on the canvas, within half a pixel of (0, 0).
  [[nodiscard]] const Eigen::Vector2d& rest() const { return rest_; }
  /// The frames that have been learnt.
  [[nodiscard]] int age() const { return age_; }

 private:
  void move(ConstPlaneView frame, int dx, int dy);

  int threads_;
  int age_ = 0;
  Plane mean_, spread_, counts_;
  Plane expected_, scratch_;
  Eigen::Vector2d rest_ = Eigen::Vector2d::Zero();
  float offset_ = 0;
};

}  // namespace faintly
