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
  if (first == 0 && row[0] >= threshold) return 0;
  int x = first == 0 ? 1 : first;
  for (; x + lanes(d) < count; x += lanes(d)) {
    const auto value = hn::LoadU(d, row + x);
    const auto high = hn::Ge(value, hn::Set(d, threshold));
    if (hn::AllFalse(d, high)) continue;
    auto unbeaten = high;
    for (const float* near : {row + x - 1, row + x + 1, above + x - 1, above + x, above + x + 1,
                              below + x - 1, below + x, below + x + 1})
      unbeaten = hn::AndNot(hn::Gt(hn::LoadU(d, near), value), unbeaten);
    const auto lane = hn::FindFirstTrue(d, unbeaten);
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
