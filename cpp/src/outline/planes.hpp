#pragma once

#include <span>
#include <vector>

#include "faintly/plane.hpp"

/// Small filters on whole planes, past whose edges the last pixel is repeated.
namespace faintly::outline {

/// A weight at an offset.
struct Term {
  int x = 0;
  int y = 0;
  float weight = 1;
};

/// A plane that can be read up to `margin` pixels past its edges.
class Padded {
 public:
  Padded(ConstPlaneView plane, int margin);
  /// The plane itself.
  [[nodiscard]] ConstPlaneView view() const { return all_.view().crop(inner_); }

 private:
  Plane all_;
  Region inner_;
};

/// out(y, x) += sum of weight * plane(y + term.y, x + term.x), within the region.
void add_terms(ConstPlaneView plane, std::span<const Term> terms, Region region, PlaneView out);

Plane filtered(ConstPlaneView plane, std::span<const Term> terms);
Plane box_mean(ConstPlaneView plane, int radius);

/// A third of the usual step between neighbouring pixels that differ. It stands where a formula
/// for 8-bit images would have 1, and is above 0 even for a constant image.
float grey_level(ConstPlaneView image);

}  // namespace faintly::outline
