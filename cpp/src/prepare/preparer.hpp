#pragma once

#include "faintly/frame.hpp"

namespace faintly {

/// How a frame relates to the one before it.
enum class Continuity : std::uint8_t {
  first,  ///< There was none, or none of this size.
  next,
  repeated,  ///< An exact copy, as from a frozen camera.
};

/// The first stage: turns each frame into what the scorers read.
class Preparer {
 public:
  Preparer(Mask mask, int threads);

  Continuity prepare(const FrameView& frame);
  [[nodiscard]] const Image& image() const { return image_; }
  void reset() { has_last_ = false; }

 private:
  Mask mask_;
  int threads_;
  Image image_;
  Image last_;
  bool has_last_ = false;
};

}  // namespace faintly
