#include "correlate/moment_kernels.hpp"

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "correlate/moment_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

using Doubles = hn::CappedTag<double, 8>;

template <int distance, class V>
HWY_INLINE V add_lanes_before(V value) {
  const Doubles d;
  if (distance >= lanes(d)) return value;
  static constexpr std::int64_t lane_before[] = {0, 0, 0, 0, 0, 1,
                                                 2, 3, 4, 5, 6, 7};  // NOLINT(*-c-arrays)
  const auto before =
      hn::TableLookupLanes(value, hn::SetTableIndices(d, lane_before + 4 - distance));
  return hn::Add(value, hn::IfThenElseZero(hn::Not(hn::FirstN(d, distance)), before));
}

/// The running sums of `value`, going on from `carry`.
template <class V>
HWY_INLINE V running_sums(V value, V& carry) {
  const Doubles d;
  value = add_lanes_before<4>(add_lanes_before<2>(add_lanes_before<1>(value)));
  const auto sums = hn::Add(value, carry);
  const auto last_lane = hn::Set(hn::RebindToSigned<Doubles>(), lanes(d) - 1);
  carry = hn::Add(carry, hn::TableLookupLanes(value, hn::IndicesFromVec(d, last_lane)));
  return sums;
}

template <class D>
HWY_INLINE auto load_less(D d, const float* in, double offset) {
  return hn::Sub(hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, D>(), in)), hn::Set(d, offset));
}

void integrate_row(const float* in, double offset, double scale, MomentRows last, MomentRows next,
                   int count) {
  const Doubles d;
  auto sum = hn::Zero(d), squares = sum;
  // A Grid's rows are padded to whole vectors.
  for (int x = 0; x < count; x += lanes(d)) {
    const auto value = hn::Mul(load_less(d, in + x, offset), hn::Set(d, scale));
    hn::StoreU(hn::Add(hn::LoadU(d, last.sums + x), running_sums(value, sum)), d, next.sums + x);
    hn::StoreU(
        hn::Add(hn::LoadU(d, last.squares + x), running_sums(hn::Mul(value, value), squares)), d,
        next.squares + x);
  }
}

void inverse_norms(MomentRows windows, double area, float floor, float* out, int count) {
  const double per_pixel = 1 / area;
  map_vectors<double>(0, count, [=](auto d, int x) HWY_ATTR {
    const hn::Rebind<float, decltype(d)> narrow;
    const auto sum = hn::LoadU(d, windows.sums + x);
    const auto mean = hn::Mul(sum, hn::Set(d, per_pixel));
    const auto energy =
        hn::DemoteTo(narrow, hn::NegMulAdd(sum, mean, hn::LoadU(d, windows.squares + x)));
    const auto least = hn::Set(narrow, floor * floor);
    const auto inverse = hn::Div(hn::Set(narrow, 1.0F), hn::Sqrt(hn::Max(energy, least)));
    hn::StoreU(hn::IfThenElseZero(hn::Gt(energy, least), inverse), narrow, out + x);
  });
}

void slide_columns(const float* entering, const float* leaving, float offset, MomentRows columns,
                   int count) {
  each_vector<double>(0, count, [=](auto d, int x) HWY_ATTR {
    const auto in = load_less(d, entering + x, offset), out = load_less(d, leaving + x, offset);
    const auto change = hn::Sub(in, out);
    hn::StoreU(hn::Add(hn::LoadU(d, columns.sums + x), change), d, columns.sums + x);
    hn::StoreU(hn::MulAdd(change, hn::Add(in, out), hn::LoadU(d, columns.squares + x)), d,
               columns.squares + x);
  });
}

void sum_rings(MomentRows outer_columns, int outer, MomentRows inner_columns, int inner,
               MomentRows rings, int count) {
  const Doubles d;
  const auto change = [=](const double* wide, const double* narrow) HWY_ATTR {
    return hn::Sub(hn::Sub(hn::LoadU(d, wide + outer), hn::LoadU(d, wide - outer - 1)),
                   hn::Sub(hn::LoadU(d, narrow + inner), hn::LoadU(d, narrow - inner - 1)));
  };
  auto sum = hn::Zero(d), squares = sum;
  for (int x = -outer; x < count; x += lanes(d)) {
    hn::StoreU(running_sums(change(outer_columns.sums + x, inner_columns.sums + x), sum), d,
               rings.sums + x);
    hn::StoreU(running_sums(change(outer_columns.squares + x, inner_columns.squares + x), squares),
               d, rings.squares + x);
  }
}

void standardise_row(const float* in, float offset, MomentRows rings, const double* counts,
                     double floor, float* out, int count) {
  const double scale = 1 / floor;
  map_vectors<double>(0, count, [=](auto d, int x) HWY_ATTR {
    const hn::Rebind<float, decltype(d)> narrow;
    const auto n = hn::LoadU(d, counts + x);
    const auto sum = hn::LoadU(d, rings.sums + x);
    // Both are n times what they stand for, which saves dividing in double precision.
    const auto rise = hn::Mul(hn::MulSub(n, load_less(d, in + x, offset), sum), hn::Set(d, scale));
    const auto spread = hn::Mul(hn::MulSub(n, hn::LoadU(d, rings.squares + x), hn::Mul(sum, sum)),
                                hn::Set(d, scale * scale));
    const auto floored = hn::DemoteTo(narrow, hn::Max(spread, hn::Mul(n, n)));
    const auto ratio = hn::Div(
        hn::DemoteTo(narrow, hn::IfThenElseZero(hn::Gt(n, hn::Zero(d)), rise)), hn::Sqrt(floored));
    hn::StoreU(hn::IfThenElseZero(hn::IsFinite(ratio), ratio), narrow, out + x);
    __builtin_prefetch(out + x + 512, 1);
  });
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(integrate_row);
void integrate_row(const float* in, double offset, double scale, MomentRows last, MomentRows next,
                   int count) {
  HWY_DYNAMIC_DISPATCH(integrate_row)(in, offset, scale, last, next, count);
}

HWY_EXPORT(inverse_norms);
void inverse_norms(MomentRows windows, double area, float floor, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(inverse_norms)(windows, area, floor, out, count);
}

HWY_EXPORT(slide_columns);
void slide_columns(const float* entering, const float* leaving, float offset, MomentRows columns,
                   int count) {
  HWY_DYNAMIC_DISPATCH(slide_columns)(entering, leaving, offset, columns, count);
}

HWY_EXPORT(sum_rings);
void sum_rings(MomentRows outer_columns, int outer, MomentRows inner_columns, int inner,
               MomentRows rings, int count) {
  HWY_DYNAMIC_DISPATCH(sum_rings)(outer_columns, outer, inner_columns, inner, rings, count);
}

HWY_EXPORT(standardise_row);
void standardise_row(const float* in, float offset, MomentRows rings, const double* counts,
                     double floor, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(standardise_row)(in, offset, rings, counts, floor, out, count);
}

}  // namespace faintly
#endif
