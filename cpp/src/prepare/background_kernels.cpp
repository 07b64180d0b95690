#include "prepare/background_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "prepare/background_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

void learn_row(const float* frame, const float* paces, float offset, BackgroundRows rows,
               int count) {
  each_vector(0, count, [=](auto d, int x) HWY_ATTR {
    const auto mean = hn::Add(hn::LoadU(d, rows.mean + x), hn::Set(d, offset));
    const auto spread = hn::LoadU(d, rows.spread + x);
    const auto n = hn::Min(hn::Add(hn::LoadU(d, rows.counts + x), hn::Set(d, 1.0F)),
                           hn::Set(d, background_span));
    const auto pace = hn::LoadU(d, paces + x);
    const auto rate = hn::Div(pace, n);
    const auto difference = hn::Sub(hn::LoadU(d, frame + x), mean);
    // A share of the difference always counts, or a spread of 0 would stay 0.
    const auto limit =
        hn::MulAdd(hn::Abs(difference), hn::Set(d, 0.02F), hn::Mul(spread, hn::Set(d, 3.0F)));
    const auto settled = hn::Gt(n, hn::Set(d, 4.0F));
    const auto counted =
        hn::IfThenElse(settled, hn::Min(hn::Max(difference, hn::Neg(limit)), limit), difference);
    const auto spread_rate = hn::Max(rate, hn::Mul(pace, hn::Set(d, 1.0F / 24)));
    const auto next_spread = hn::MulAdd(hn::Sub(hn::Abs(counted), spread), spread_rate, spread);
    hn::StoreU(hn::MulAdd(counted, rate, mean), d, rows.mean + x);
    hn::StoreU(hn::IfThenElseZero(hn::Gt(next_spread, hn::Set(d, 1e-30F)), next_spread), d,
               rows.spread + x);
    hn::StoreU(n, d, rows.counts + x);
  });
}

void saturate_row(float* row, float level, float saturation, int count) {
  const float scale = 1 / HWY_MAX(saturation, 1e-30F);
  each_vector(0, count, [=](auto d, int x) HWY_ATTR {
    const auto u = clamp(
        d, hn::Abs(hn::Mul(hn::Sub(hn::LoadU(d, row + x), hn::Set(d, level)), hn::Set(d, scale))),
        0, 1e6F);
    hn::StoreU(hn::Div(u, hn::Sqrt(hn::MulAdd(u, u, hn::Set(d, 1.0F)))), d, row + x);
  });
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(learn_row);
void learn_row(const float* frame, const float* paces, float offset, BackgroundRows rows,
               int count) {
  HWY_DYNAMIC_DISPATCH(learn_row)(frame, paces, offset, rows, count);
}

HWY_EXPORT(saturate_row);
void saturate_row(float* row, float level, float saturation, int count) {
  HWY_DYNAMIC_DISPATCH(saturate_row)(row, level, saturation, count);
}

}  // namespace faintly
#endif
