#include "detect/score_kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/score_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

void keep_clutter(float* response, float lowest, float highest, int count) {
  const float per_lowest = 1 / std::max(lowest, 1e-30F);
  const float per_highest = 1 / std::max(highest, 1e-30F);
  each_vector(0, count, [=](auto d, int x) HWY_ATTR {
    const auto value = hn::LoadU(d, response + x);
    const auto ratio = clamp(d, hn::Mul(value, hn::Set(d, per_lowest)), -1e4F, 1e4F);
    const auto square = hn::Mul(ratio, ratio);
    const auto real = hn::Div(square, hn::Add(square, hn::Set(d, 1.0F)));
    const auto fixed = clamp(
        d, hn::NegMulAdd(hn::Abs(value), hn::Set(d, 2 * per_highest), hn::Set(d, 3.0F)), 0, 1);
    hn::StoreU(hn::Mul(value, hn::Mul(real, fixed)), d, response + x);
  });
}

void level_row(float* scores, const float* fixed, float gain, const float* gains, int count) {
  each_vector(0, count, [=](auto d, int x) HWY_ATTR {
    auto value = hn::LoadU(d, scores + x);
    if (fixed != nullptr) value = hn::Sub(value, hn::LoadU(d, fixed + x));
    hn::StoreU(hn::Mul(value, hn::Mul(hn::LoadU(d, gains + x), hn::Set(d, gain))), d, scores + x);
  });
}

// A plain loop, which the compiler vectorises for each target.
void keep_best(const float* HWY_RESTRICT scores, std::uint16_t index, float* HWY_RESTRICT highest,
               std::uint16_t* HWY_RESTRICT best, int count) {
  for (int x = 0; x < count; ++x) {
    const bool better = scores[x] > highest[x];
    best[x] = better ? index : best[x];
    highest[x] = better ? scores[x] : highest[x];
  }
}

float squared_distance(const float* a, const float* b, int count) {
  const hn::ScalableTag<float> d;
  auto sum = hn::Zero(d);
  int x = 0;
  for (; x + lanes(d) <= count; x += lanes(d)) {
    const auto difference = hn::Sub(hn::LoadU(d, a + x), hn::LoadU(d, b + x));
    sum = hn::MulAdd(difference, difference, sum);
  }
  float rest = 0;
  for (; x < count; ++x) rest += (a[x] - b[x]) * (a[x] - b[x]);
  return rest + hn::GetLane(hn::SumOfLanes(d, sum));
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(keep_clutter);
void keep_clutter(float* response, float lowest, float highest, int count) {
  HWY_DYNAMIC_DISPATCH(keep_clutter)(response, lowest, highest, count);
}

HWY_EXPORT(level_row);
void level_row(float* scores, const float* fixed, float gain, const float* gains, int count) {
  HWY_DYNAMIC_DISPATCH(level_row)(scores, fixed, gain, gains, count);
}

HWY_EXPORT(squared_distance);
float squared_distance(const float* a, const float* b, int count) {
  return HWY_DYNAMIC_DISPATCH(squared_distance)(a, b, count);
}

HWY_EXPORT(keep_best);
void keep_best(const float* scores, std::uint16_t index, float* highest, std::uint16_t* best,
               int count) {
  HWY_DYNAMIC_DISPATCH(keep_best)(scores, index, highest, best, count);
}

}  // namespace faintly
#endif
