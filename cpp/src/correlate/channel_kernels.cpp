#include "correlate/channel_kernels.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "correlate/channel_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

template <class D>
HWY_INLINE auto load_mean(D d, BoxMeans means, int x) {
  return hn::Mul(hn::LoadU(d, means.sums + x),
                 hn::Mul(hn::LoadU(d, means.column_shares + x), hn::Set(d, means.row_share)));
}

void scale_row(const float* in, float level, float gain, float* out, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const auto value = hn::Mul(hn::Sub(hn::LoadU(d, in + x), hn::Set(d, level)), hn::Set(d, gain));
    hn::StoreU(clamp(d, value, -1e10F, 1e10F), d, out + x);
  });
}

void detail_row(const float* in, BoxMeans means, float* details, float* energies, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const auto detail = hn::Sub(hn::LoadU(d, in + x), load_mean(d, means, x));
    hn::StoreU(detail, d, details + x);
    hn::StoreU(hn::Mul(detail, detail), d, energies + x);
  });
}

void contrast_row(const float* details, BoxMeans energies, float* out, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const auto spread = hn::Sqrt(hn::Add(load_mean(d, energies, x), hn::Set(d, 1.0F)));
    hn::StoreU(hn::Div(hn::LoadU(d, details + x), spread), d, out + x);
  });
}

HWY_INLINE void pointwise_row(Feature feature, const float* in, float* out, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const auto value = hn::LoadU(d, in + x);
    auto result = value;
    if (feature == Feature::magnitude) result = hn::Abs(value);
    if (feature == Feature::square) result = hn::Mul(value, value);
    if (feature == Feature::cube) result = hn::Mul(value, hn::Mul(value, value));
    hn::StoreU(result, d, out + x);
  });
}

HWY_INLINE void gradient_row(Feature feature, ConstPlaneView values, int y, float* out) {
  constexpr float diagonal = 0.70710678F;
  const int eighths = static_cast<int>(feature) - static_cast<int>(Feature::gradient_0);
  const float cosine = std::cos(0.78539816F * static_cast<float>(eighths));
  const float sine = std::sin(0.78539816F * static_cast<float>(eighths));
  const float* row = values.row(y);
  const float* above = values.row(std::max(y - 1, 0));
  const float* below = values.row(std::min(y + 1, values.rows - 1));
  const auto store = [=](auto d, int left, int x, int right) HWY_ATTR {
    const auto dx = hn::Sub(hn::LoadU(d, row + right), hn::LoadU(d, row + left));
    const auto dy = hn::Sub(hn::LoadU(d, below + x), hn::LoadU(d, above + x));
    auto rise = hn::Sqrt(hn::MulAdd(dx, dx, hn::Mul(dy, dy)));
    if (feature != Feature::gradient) {
      const auto along = hn::Abs(hn::MulAdd(dx, hn::Set(d, cosine), hn::Mul(dy, hn::Set(d, sine))));
      rise = hn::Mul(hn::Max(hn::NegMulAdd(rise, hn::Set(d, diagonal), along), hn::Zero(d)),
                     hn::Set(d, 1 / (1 - diagonal)));
    }
    hn::StoreU(hn::Mul(rise, hn::Set(d, 0.5F)), d, out + x);
  };
  const int last = values.columns - 1;
  for (const int x : {0, last}) {
    store(hn::CappedTag<float, 1>(), std::max(x - 1, 0), x, std::min(x + 1, last));
  }
  map_vectors(0, last - 1, [=](auto d, int x) HWY_ATTR { store(d, x, x + 1, x + 2); });
}

void feature_row(Feature feature, ConstPlaneView values, int y, float* out) {
  if (feature < Feature::gradient) {
    pointwise_row(feature, values.row(y), out, values.columns);
  } else {
    gradient_row(feature, values, y, out);
  }
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(scale_row);
void scale_row(const float* in, float level, float gain, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(scale_row)(in, level, gain, out, count);
}

HWY_EXPORT(detail_row);
void detail_row(const float* in, BoxMeans means, float* details, float* energies, int count) {
  HWY_DYNAMIC_DISPATCH(detail_row)(in, means, details, energies, count);
}

HWY_EXPORT(contrast_row);
void contrast_row(const float* details, BoxMeans energies, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(contrast_row)(details, energies, out, count);
}

HWY_EXPORT(feature_row);
void feature_row(Feature feature, ConstPlaneView values, int y, float* out) {
  HWY_DYNAMIC_DISPATCH(feature_row)(feature, values, y, out);
}

}  // namespace faintly
#endif
