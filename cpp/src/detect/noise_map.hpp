#pragma once

#include <vector>

#include "faintly/frame.hpp"

namespace faintly {

/// Scales scores down where the frame is noisier than elsewhere, so that one threshold serves all.
class NoiseMap {
 public:
  /// `norm` is the filter's. The noise is measured anew if `afresh`, and otherwise now and then.
  /// Returns the deviation of the scores in the quiet parts, or 0 if the noise is even.
  float level(const Image& image, double norm, bool afresh, Plane& scores, int threads);

 private:
  void measure(const Image& image, int threads);
  [[nodiscard]] float raised_noise(int row, int column) const;

  Plane noise_;  // By block, as a running mean.
  float usual_ = 0;
  int frames_ = 0, measures_ = 0;
  std::vector<float> samples_, scratch_;
};

}  // namespace faintly
