#pragma once

#include <memory>
#include <span>
#include <vector>

#include "faintly/frame.hpp"
#include "faintly/model.hpp"

/// The detector's own stages, as training needs them.
namespace faintly {

/// The pixels that a detector scores, less an offset, if its objects' shorter side is `side`.
Plane prepared(const FrameView& frame, double side);

/// The background that a detector would have at each frame of a video.
class BackgroundTracker {
 public:
  explicit BackgroundTracker(int threads = 0);
  ~BackgroundTracker();

  void add(const FrameView& frame);
  /// That of the last frame. It is empty if the detector would have none to use.
  [[nodiscard]] Plane background() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// What Recipe::change is a filter on. `saturation` is in the frame's units.
Plane change_of(ConstPlaneView frame, ConstPlaneView background, float saturation);

/// Tries a target's filters on single frames.
class Trial {
 public:
  /// What the scores of a frame are measured against.
  struct Levels {
    double deviation;  ///< See Calibration, as for `excess`.
    double excess;
    double noise;     ///< The deviation that white noise gives the scores.
    double contrast;  ///< The deviation of the scene's brightness.
    double usual;     ///< The response expected of an object, which a verifier's z is relative to.
  };
  struct Spot {
    double x, y;
    double value;  ///< A peak's score above empty ground, or a patch's zoom, which mirrors if
                   ///< negative.
  };

  explicit Trial(Target target, int threads = 0);
  ~Trial();

  /// With a background, which may be empty, the target's moving recipe is used.
  Levels look(const FrameView& frame, ConstPlaneView background);
  /// The highest peaks of that frame.
  [[nodiscard]] std::vector<Spot> peaks(int count) const;
  /// The verifier's features of each patch of that frame, a row each.
  [[nodiscard]] Plane features(std::span<const Spot> patches) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace faintly
