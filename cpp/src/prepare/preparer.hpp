#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "faintly/frame.hpp"
#include "prepare/background.hpp"
#include "prepare/camera.hpp"

namespace faintly {

/// How a frame relates to the one before it.
enum class Continuity : std::uint8_t {
  first,  ///< There was none, or it showed another scene.
  next,
  repeated,  ///< An exact copy, as from a frozen camera.
};

/// A frame as the scorers read it.
struct Scene {
  std::shared_ptr<const Image> image;
  Continuity continuity = Continuity::first;
  double dx = 0, dy = 0;  ///< How far the scenery has moved in the picture since the last frame.
};

/// The frames before a scene, without what moved. Valid until the next frame is prepared.
struct Backdrop {
  ConstPlaneView pixels{};  ///< Empty if there is none.
  int age = 0;              ///< The frames that it is made of.
  bool moved = false;       ///< Whether its place or contrast has just changed.
};

/// The first stage: converts each frame, and follows the camera and the background.
class Preparer {
 public:
  struct Options {
    Mask mask{};
    bool stills = false;
    bool background = false;
    bool without_spikes = false;
    int threads = 1;
  };
  explicit Preparer(Options options);

  Scene prepare(const FrameView& frame);
  [[nodiscard]] const Backdrop& backdrop() const { return backdrop_; }
  /// Adds the frame to the background, but not where there are objects.
  void learn(std::span<const Region> objects);
  void reset() { last_.reset(); }

 private:
  std::shared_ptr<Image> spare_image();
  void follow(Scene& scene);

  Options options_;
  std::vector<std::shared_ptr<Image>> images_;  // Each is used again once nothing else holds it.
  std::shared_ptr<const Image> last_;
  Camera camera_;
  Background background_;
  Backdrop backdrop_;
};

}  // namespace faintly
