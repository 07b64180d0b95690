#pragma once

#include <complex>
#include <vector>

#include "faintly/frame.hpp"

namespace faintly::outline {

/// With G the Gaussian gradient as a complex number, in grey levels:
///
///   Z = G^2,   F0 = Z / (|Z| + 3 box_7(|Z|) + 1),   F = F0 - box_7(F0).
///
/// Squaring drops the sign of the contrast, the division levels the clutter, and the subtraction
/// cancels ramps and grain that runs one way.
class Field {
 public:
  /// F can be read so far past the frame's edges. It is 0 there, and where nothing was seen.
  static constexpr int margin = 8;

  void compute(const Image& image, float grey_level, int threads);

  [[nodiscard]] ConstPlaneView real() const { return real_.view().crop(frame_); }
  [[nodiscard]] ConstPlaneView imaginary() const { return imaginary_.view().crop(frame_); }

 private:
  Plane real_, imaginary_;
  Region frame_;
  std::vector<Plane> scratch_;
};

/// A pixel beside an outline, with W = M^2 / |M| for the shape's own gradient M.
struct RimPixel {
  int x = 0;
  int y = 0;
  std::complex<float> weight;
};

/// The double-angle score is D = sum Re(F conj(W)) over a rim, whose weights have unit norm.
using Rim = std::vector<RimPixel>;

/// The pixels on both sides of the outline, in raster order, counted from the anchor.
Rim rim_of(ConstPlaneView cover, int anchor_x, int anchor_y);

}  // namespace faintly::outline
