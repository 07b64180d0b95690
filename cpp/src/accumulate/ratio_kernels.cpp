#include "accumulate/ratio_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "accumulate/ratio_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

template <class D>
HWY_INLINE auto evaluate(D d, const float* scores, const Parabola& p) {
  const auto score = hn::LoadU(d, scores);
  const auto u =
      clamp(d, hn::Mul(hn::Sub(score, hn::Set(d, p.centre)), hn::Set(d, p.scale)), p.low, p.high);
  const auto value =
      hn::MulAdd(hn::MulAdd(u, hn::Set(d, p.a), hn::Set(d, p.b)), u, hn::Set(d, p.c));
  return hn::IfThenZeroElse(hn::IsNaN(score), value);
}

void add_log_ratios(const float* scores, const Parabola& parabola, float* out, int count) {
  each_vector(0, count, [=](auto d, int x) HWY_ATTR {
    hn::StoreU(hn::Add(hn::LoadU(d, out + x), evaluate(d, scores + x, parabola)), d, out + x);
  });
}

void add_ratios(const float* scores, const Parabola& parabola, float* out, int count) {
  each_vector(0, count, [=](auto d, int x) HWY_ATTR {
    const auto ratio = bounded_exp(d, clamp(d, evaluate(d, scores + x, parabola), -40, 40));
    hn::StoreU(hn::Add(hn::LoadU(d, out + x), ratio), d, out + x);
  });
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(add_log_ratios);
void add_log_ratios(const float* scores, const Parabola& parabola, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(add_log_ratios)(scores, parabola, out, count);
}

HWY_EXPORT(add_ratios);
void add_ratios(const float* scores, const Parabola& parabola, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(add_ratios)(scores, parabola, out, count);
}

}  // namespace faintly
#endif
