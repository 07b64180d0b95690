// Loops over a row, for kernels. Included once per vector target, after hwy/highway.h.
#if defined(FAINTLY_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FAINTLY_LANES_INL
#undef FAINTLY_LANES_INL
#else
#define FAINTLY_LANES_INL
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
HWY_INLINE int lanes(D d) {
  return static_cast<int>(hn::Lanes(d));
}

/// Calls body(d, x) so that the vectors at x cover [first, end) exactly once.
template <class T = float, class Body>
HWY_INLINE HWY_FLATTEN void each_vector(int first, int end, const Body body) {
  const hn::ScalableTag<T> d;
  int x = first;
  for (; x + lanes(d) <= end; x += lanes(d)) body(d, x);
  for (; x < end; ++x) body(hn::CappedTag<T, 1>(), x);
}

/// The same, but the last vector steps back over the one before it. That is quicker, and right
/// when the body does not read what it writes.
template <class T = float, class Body>
HWY_INLINE HWY_FLATTEN void map_vectors(int first, int end, const Body body) {
  const hn::ScalableTag<T> d;
  if (end < lanes(d)) {
    for (int x = first; x < end; ++x) body(hn::CappedTag<T, 1>(), x);
    return;
  }
  int x = first;
  for (; x + lanes(d) <= end; x += lanes(d)) body(d, x);
  if (x < end) body(d, end - lanes(d));
}

template <class D, class V>
HWY_INLINE V clamp(D d, V value, float low, float high) {
  return hn::Min(hn::Max(value, hn::Set(d, low)), hn::Set(d, high));
}

/// exp(x) for |x| <= 80, to 3e-7. Knowing the range makes it twice as quick as the library's.
template <class D, class V>
HWY_INLINE V bounded_exp(D d, V x) {
  // Adding 1.5 * 2^23 rounds to a whole number n, and leaves it in the lowest bits.
  const auto rounder = hn::Set(d, 12582912.0F);
  const auto shifted = hn::MulAdd(x, hn::Set(d, 1.44269504F), rounder);
  const auto n = hn::Sub(shifted, rounder);
  const auto r =
      hn::MulAdd(n, hn::Set(d, 2.12194440e-4F), hn::NegMulAdd(n, hn::Set(d, 0.693359375F), x));
  const auto r2 = hn::Mul(r, r);
  const auto high = hn::MulAdd(r, hn::Set(d, 0.0083125271F), hn::Set(d, 0.0418901206F));
  const auto middle = hn::MulAdd(r, hn::Set(d, 0.166671145F), hn::Set(d, 0.499992317F));
  const auto power = hn::MulAdd(hn::MulAdd(high, r2, middle), r2, hn::Add(r, hn::Set(d, 1.0F)));
  const hn::RebindToSigned<D> bits;
  return hn::BitCast(
      d, hn::Add(hn::BitCast(bits, power), hn::ShiftLeft<23>(hn::BitCast(bits, shifted))));
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
