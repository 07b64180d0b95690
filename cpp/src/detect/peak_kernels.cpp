#include "detect/peak_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/peak_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

int next_candidate(const float* above, const float* row, const float* below, float threshold,
                   int first, int count) {
  const hn::ScalableTag<float> d;
  int x = first;
  for (; x + lanes(d) <= count; x += lanes(d)) {
    const auto value = hn::LoadU(d, row + x);
    const auto high = hn::Ge(value, hn::Set(d, threshold));
    if (hn::AllFalse(d, high)) continue;
    const auto beaten =
        hn::Or(hn::Gt(hn::LoadU(d, above + x), value), hn::Gt(hn::LoadU(d, below + x), value));
    const auto lane = hn::FindFirstTrue(d, hn::AndNot(beaten, high));
    if (lane >= 0) return x + static_cast<int>(lane);
  }
  while (x < count && !(row[x] >= threshold)) ++x;
  return x;
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(next_candidate);
int next_candidate(const float* above, const float* row, const float* below, float threshold,
                   int first, int count) {
  return HWY_DYNAMIC_DISPATCH(next_candidate)(above, row, below, threshold, first, count);
}

}  // namespace faintly
#endif
