#include "prepare/preparer.hpp"

#include <algorithm>
#include <utility>

#include "image/require.hpp"

namespace faintly {
namespace {

bool same_pixels(const Plane& a, const Plane& b) {
  for (int y = 0; y < a.rows(); ++y) {
    if (!std::equal(a.row(y), a.row(y) + a.columns(), b.row(y))) return false;
  }
  return true;
}

}  // namespace

Preparer::Preparer(Mask mask, int threads) : mask_(std::move(mask)), threads_(threads) {
  bool any = mask_.empty();
  for (int y = 0; y < mask_.rows() && !any; ++y) {
    any = std::any_of(mask_.row(y), mask_.row(y) + mask_.columns(),
                      [](auto look) { return look != 0; });
  }
  require(any, "the mask leaves out every pixel: it must be true where to look");
}

Continuity Preparer::prepare(const FrameView& frame) {
  convert(frame, mask_, last_, threads_);
  std::swap(image_, last_);
  const bool follows =
      std::exchange(has_last_, true) && size_of(image_.pixels) == size_of(last_.pixels);
  if (!follows) return Continuity::first;
  return same_pixels(image_.pixels, last_.pixels) ? Continuity::repeated : Continuity::next;
}

}  // namespace faintly
