#include "outline/stroke_kernels.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "outline/stroke_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

using outline::EightRows;

template <class D>
HWY_INLINE auto sum_eight(D d, const EightRows& rows, std::ptrdiff_t x) {
  const auto pair = [&](int k) HWY_ATTR {
    return hn::Add(hn::LoadU(d, rows[k] + x), hn::LoadU(d, rows[k + 1] + x));
  };
  return hn::Add(hn::Add(pair(0), pair(2)), hn::Add(pair(4), pair(6)));
}

/// The sum of the rows - offset, in wider lanes.
template <class D>
HWY_INLINE auto sum_wide(D d, View<const std::uint8_t> rows, int offset, int x) {
  const hn::Rebind<std::uint8_t, D> bytes;
  auto sum = hn::Set(d, static_cast<hn::TFromD<D>>(-offset));
  for (int y = 0; y < rows.rows; ++y) {
    sum = hn::Add(sum, hn::PromoteTo(d, hn::LoadU(bytes, rows.row(y) + x)));
  }
  return sum;
}

void add_eights(std::span<const EightRows> groups, std::ptrdiff_t shift, View<std::uint8_t> sums) {
  for (int group = 0; group < sums.rows; ++group) {
    map_vectors<std::uint8_t>(
        0, sums.columns,
        [shift, rows = groups[group], out = sums.row(group)](auto d, int x)
            HWY_ATTR { hn::StoreU(sum_eight(d, rows, shift + x), d, out + x); });
  }
}

void average_eight(const EightRows& rows, bool negate, int middle, std::uint8_t* out, int count) {
  map_vectors<std::uint8_t>(0, count, [=](auto d, int x) HWY_ATTR {
    const auto mean = hn::ShiftRight<3>(hn::Add(sum_eight(d, rows, x), hn::Set(d, 4)));
    const auto top = hn::Set(d, static_cast<std::uint8_t>(2 * middle));
    hn::StoreU(negate ? hn::Sub(top, mean) : mean, d, out + x);
  });
}

void challenge(View<const std::uint8_t> rows, int offset, int gain, int index,
               outline::Leaders leaders) {
  const auto limit = static_cast<std::int16_t>(std::numeric_limits<std::int16_t>::max() / gain);
  // Entering twice changes nothing, so the last vector may step back.
  map_vectors<std::int16_t>(0, rows.columns, [=](auto d, int x) HWY_ATTR {
    const hn::RebindToUnsigned<decltype(d)> u;
    const auto top = hn::Set(d, limit);
    const auto sum = hn::Max(hn::Min(sum_wide(d, rows, offset, x), top), hn::Neg(top));
    const auto score = hn::Mul(sum, hn::Set(d, static_cast<std::int16_t>(gain)));
    const auto lead = hn::LoadU(d, leaders.scores + x);
    hn::StoreU(hn::Max(score, lead), d, leaders.scores + x);
    hn::StoreU(hn::IfThenElse(hn::RebindMask(u, hn::Gt(score, lead)),
                              hn::Set(u, static_cast<std::uint16_t>(index)),
                              hn::LoadU(u, leaders.indices + x)),
               u, leaders.indices + x);
  });
}

void add_energy(View<const std::uint8_t> rows, int offset, outline::Energy& energy) {
  const hn::ScalableTag<float> d;
  auto squares = hn::Zero(d), count = squares;
  // A sample need not reach the row's very end, but must be the same on every target.
  for (int x = 0; x + lanes(d) <= rows.columns / 16 * 16; x += lanes(d)) {
    const auto sum = hn::ConvertTo(d, sum_wide(hn::RebindToSigned<decltype(d)>(), rows, offset, x));
    squares = hn::MulAdd(sum, sum, squares);
    count = hn::Add(count, hn::Min(hn::Abs(sum), hn::Set(d, 1.0F)));
  }
  energy.squares += hn::GetLane(hn::SumOfLanes(d, squares));
  energy.count += hn::GetLane(hn::SumOfLanes(d, count));
}

void widen(const std::int16_t* in, float gain, float* out, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const hn::Rebind<std::int16_t, decltype(d)> narrow;
    const auto whole = hn::PromoteTo(hn::RebindToSigned<decltype(d)>(), hn::LoadU(narrow, in + x));
    hn::StoreU(hn::Mul(hn::ConvertTo(d, whole), hn::Set(d, gain)), d, out + x);
  });
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(add_eights);
void outline::add_eights(std::span<const EightRows> groups, std::ptrdiff_t shift,
                         View<std::uint8_t> sums) {
  HWY_DYNAMIC_DISPATCH(add_eights)(groups, shift, sums);
}

HWY_EXPORT(average_eight);
void outline::average_eight(const EightRows& rows, bool negate, int middle, std::uint8_t* out,
                            int count) {
  HWY_DYNAMIC_DISPATCH(average_eight)(rows, negate, middle, out, count);
}

HWY_EXPORT(challenge);
void outline::challenge(View<const std::uint8_t> rows, int offset, int gain, int index,
                        Leaders leaders) {
  HWY_DYNAMIC_DISPATCH(challenge)(rows, offset, gain, index, leaders);
}

HWY_EXPORT(add_energy);
void outline::add_energy(View<const std::uint8_t> rows, int offset, Energy& energy) {
  HWY_DYNAMIC_DISPATCH(add_energy)(rows, offset, energy);
}

HWY_EXPORT(widen);
void outline::widen(const std::int16_t* in, float gain, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(widen)(in, gain, out, count);
}

}  // namespace faintly
#endif
