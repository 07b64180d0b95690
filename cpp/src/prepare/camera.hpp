#pragma once

#include <Eigen/Core>
#include <vector>

#include "faintly/plane.hpp"
#include "prepare/blocks.hpp"

namespace faintly {

/// How a frame relates to its reference: frame(p) = gain * reference(p + shift) + offset.
struct CameraStep {
  Eigen::Vector2d shift = Eigen::Vector2d::Zero();
  float gain = 1;
  float offset = 0;
  bool cut = false;    ///< The scene is not the last frame's.
  bool stale = false;  ///< The reference no longer fits, as when the camera turns or zooms.
};

/// Follows a panning or shaking camera, from coarse copies of the frames.
class Camera {
 public:
  explicit Camera(int threads) : threads_(threads) {}

  /// Starts from this frame.
  void restart(ConstPlaneView frame);

  /// `reference` is the background, on which the last frame lay at `rest`. If it is empty, the last
  /// frame serves.
  CameraStep follow(ConstPlaneView frame, ConstPlaneView reference, const Eigen::Vector2d& rest);

 private:
  struct Level {
    Plane sharp, smooth;
    int factor = 1;
  };
  using Pyramid = std::vector<Level>;

  void build(ConstPlaneView frame, Pyramid& pyramid) const;
  Blocks compare(const Pyramid& reference, std::size_t level, const Eigen::Vector2d& shift,
                 bool sharp = false);
  Eigen::Vector2d search(const Pyramid& reference, Eigen::Vector2d shift);
  double strangeness(const Pyramid& reference, const Eigen::Vector2d& shift);

  int threads_;
  Pyramid current_, last_, background_;
  Plane moved_;
  Eigen::Vector2d velocity_ = Eigen::Vector2d::Zero();
  int trust_ = 0;  // For so many more frames the camera counts as moving.
};

}  // namespace faintly
