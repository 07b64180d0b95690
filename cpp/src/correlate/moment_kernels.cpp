#include "correlate/moment_kernels.hpp"

#include <algorithm>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "correlate/moment_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

using Doubles = hn::CappedTag<double, 8>;

/// In each run of 2 * `half` lanes, adds the last lane of the first half to the second half.
template <int half, class V>
HWY_INLINE V join_halves(V value) {
  const Doubles d;
  const hn::RebindToSigned<Doubles> whole;
  if (half >= lanes(d)) return value;
  const auto lane = hn::Iota(whole, 0);
  const auto second = hn::IfThenElseZero(hn::RebindMask(d, hn::TestBit(lane, hn::Set(whole, half))),
                                         hn::Set(d, 1.0));
  const auto from = hn::Or(hn::And(lane, hn::Set(whole, -2 * half)), hn::Set(whole, half - 1));
  // A shuffle within pairs is much the quicker.
  const auto last =
      half == 1 ? hn::DupEven(value) : hn::TableLookupLanes(value, hn::IndicesFromVec(d, from));
  return hn::MulAdd(last, second, value);
}

/// The running sums of `value`, going on from `carry`.
template <class V>
HWY_INLINE V running_sums(V value, V& carry) {
  const Doubles d;
  value = join_halves<4>(join_halves<2>(join_halves<1>(value)));
  const auto sums = hn::Add(value, carry);
  const auto last_lane = hn::Set(hn::RebindToSigned<Doubles>(), lanes(d) - 1);
  carry = hn::Add(carry, hn::TableLookupLanes(value, hn::IndicesFromVec(d, last_lane)));
  return sums;
}

template <class D>
HWY_INLINE auto load_less(D d, const float* in, double offset) {
  return hn::Sub(hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, D>(), in)), hn::Set(d, offset));
}

/// Adds `entering` less `offset` to the sums down some columns, and takes `leaving` out.
template <class D>
HWY_INLINE void slide(D d, const Slide& rows, double offset, int x) {
  const hn::Rebind<float, D> narrow;
  const auto out = hn::PromoteTo(d, hn::LoadU(narrow, rows.leaving + x));
  const auto change = hn::Sub(hn::PromoteTo(d, hn::LoadU(narrow, rows.entering + x)), out);
  const auto both = hn::MulAdd(hn::Sub(out, hn::Set(d, offset)), hn::Set(d, 2.0), change);
  double *sums = rows.columns.sums + x, *squares = rows.columns.squares + x;
  hn::StoreU(hn::Add(hn::LoadU(d, sums), change), d, sums);
  hn::StoreU(hn::MulAdd(change, both, hn::LoadU(d, squares)), d, squares);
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

template <class D, class V>
HWY_INLINE void store_inverse_norm(D /*d*/, V energy, float floor, float* out) {
  const hn::Rebind<float, D> narrow;
  const auto least = hn::Set(narrow, floor * floor), own = hn::DemoteTo(narrow, energy);
  const auto inverse = hn::Div(hn::Set(narrow, 1.0F), hn::Sqrt(hn::Max(own, least)));
  hn::StoreU(hn::IfThenElseZero(hn::Gt(own, least), inverse), narrow, out);
}

void inverse_norms(MomentRows windows, double area, float floor, float* out, int count) {
  const double per_pixel = 1 / area;
  map_vectors<double>(0, count, [=](auto d, int x) HWY_ATTR {
    const auto sum = hn::LoadU(d, windows.sums + x);
    const auto mean = hn::Mul(sum, hn::Set(d, per_pixel));
    store_inverse_norm(d, hn::NegMulAdd(sum, mean, hn::LoadU(d, windows.squares + x)), floor,
                       out + x);
  });
}

void inverse_box_norms(ConstPlaneView pixels, float offset, double scale, float floor,
                       Grid<double>& scratch, PlaneView out) {
  const Doubles d;
  constexpr int lead = 8;  // Zeros: the sums before the first column.
  const int rows = pixels.rows - out.rows + 1, columns = pixels.columns - out.columns + 1;
  const double per_pixel = 1.0 / (static_cast<double>(rows) * columns);
  scratch.assign(6, lead + pixels.columns, 0);
  const auto moments = [&](int index) {
    return MomentRows{scratch.row(2 * index) + lead, scratch.row(2 * index + 1) + lead};
  };
  const MomentRows down = moments(0);
  thread_local std::vector<float> level;
  level.assign(pixels.columns + lead, offset);
  // Each row's norms are taken a turn late, since loads stall on stores that they partly overlap.
  for (int y = 0; y <= pixels.rows; ++y) {
    const MomentRows along = moments(1 + y % 2), last = moments(2 - y % 2);
    const Slide next{pixels.row(std::min(y, pixels.rows - 1)),
                     y >= rows ? pixels.row(y - rows) : level.data(), down};
    auto sum = hn::Zero(d), squares = sum;
    for (int x = 0; x < pixels.columns; x += lanes(d)) {
      slide(d, next, offset, x);
      if (y + 1 < rows) continue;
      hn::Store(running_sums(hn::Load(d, down.sums + x), sum), d, along.sums + x);
      hn::Store(running_sums(hn::Load(d, down.squares + x), squares), d, along.squares + x);
    }
    if (y < rows) continue;
    map_vectors<double>(0, out.columns, [=, row = out.row(y - rows)](auto tag, int x) HWY_ATTR {
      const auto over_box = [&](const double* sums) HWY_ATTR {
        return hn::Sub(hn::LoadU(tag, sums + x + columns - 1), hn::LoadU(tag, sums + x - 1));
      };
      const auto sum = over_box(last.sums);
      const auto energy =
          hn::NegMulAdd(sum, hn::Mul(sum, hn::Set(tag, per_pixel)), over_box(last.squares));
      store_inverse_norm(tag, hn::Mul(energy, hn::Set(tag, scale * scale)), floor, row + x);
    });
  }
}

void slide_columns(const std::array<Slide, 2>& slides, float offset, int count) {
  each_vector<double>(0, count, [=](auto d, int x) HWY_ATTR {
    for (const Slide& rows : slides) slide(d, rows, offset, x);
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
  for (int x = -(outer + 7) / 8 * 8; x < count; x += lanes(d)) {
    hn::StoreU(running_sums(change(outer_columns.sums + x, inner_columns.sums + x), sum), d,
               rings.sums + x);
    hn::StoreU(running_sums(change(outer_columns.squares + x, inner_columns.squares + x), squares),
               d, rings.squares + x);
  }
}

void standardise_row(const float* in, float offset, MomentRows rings, const double* counts,
                     double floor, float* out, int count, std::array<const float*, 2> upcoming) {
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
    for (const float* row : upcoming) __builtin_prefetch(row + x, 0, 2);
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

HWY_EXPORT(inverse_box_norms);
void inverse_box_norms(ConstPlaneView pixels, float offset, double scale, float floor,
                       Grid<double>& scratch, PlaneView out) {
  HWY_DYNAMIC_DISPATCH(inverse_box_norms)(pixels, offset, scale, floor, scratch, out);
}

HWY_EXPORT(slide_columns);
void slide_columns(const std::array<Slide, 2>& slides, float offset, int count) {
  HWY_DYNAMIC_DISPATCH(slide_columns)(slides, offset, count);
}

HWY_EXPORT(sum_rings);
void sum_rings(MomentRows outer_columns, int outer, MomentRows inner_columns, int inner,
               MomentRows rings, int count) {
  HWY_DYNAMIC_DISPATCH(sum_rings)(outer_columns, outer, inner_columns, inner, rings, count);
}

HWY_EXPORT(standardise_row);
void standardise_row(const float* in, float offset, MomentRows rings, const double* counts,
                     double floor, float* out, int count, std::array<const float*, 2> upcoming) {
  HWY_DYNAMIC_DISPATCH(standardise_row)(in, offset, rings, counts, floor, out, count, upcoming);
}

}  // namespace faintly
#endif
