#include "correlate/phase_kernels.hpp"

#include <array>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "correlate/phase_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {
namespace {

using Tag = hn::CappedTag<float, 16>;  // A phase's width is a multiple of that.

struct Complex {
  hn::Vec<Tag> re, im;
};

HWY_INLINE Complex operator+(Complex a, Complex b) {
  return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
}
HWY_INLINE Complex operator-(Complex a, Complex b) {
  return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
}
HWY_INLINE Complex operator*(Complex a, Complex b) {
  return {hn::MulSub(a.re, b.re, hn::Mul(a.im, b.im)), hn::MulAdd(a.re, b.im, hn::Mul(a.im, b.re))};
}
HWY_INLINE Complex operator*(float gain, Complex a) {
  return {hn::Mul(hn::Set(Tag(), gain), a.re), hn::Mul(hn::Set(Tag(), gain), a.im)};
}
HWY_INLINE Complex conjugate_times(Complex a, Complex b) {
  return {hn::MulAdd(a.re, b.re, hn::Mul(a.im, b.im)), hn::MulSub(a.re, b.im, hn::Mul(a.im, b.re))};
}
HWY_INLINE Complex plus_i_times(Complex a, Complex b) {
  return {hn::Sub(a.re, b.im), hn::Add(a.im, b.re)};
}
HWY_INLINE Complex less_i_times(Complex a, Complex b) {
  return {hn::Add(a.re, b.im), hn::Sub(a.im, b.re)};
}

/// The DFT of a few values.
template <std::size_t count>
HWY_INLINE std::array<Complex, count> butterfly(const std::array<Complex, count>& v) {
  if constexpr (count == 2) {
    return {v[0] + v[1], v[0] - v[1]};
  } else if constexpr (count == 3) {
    const Complex sum = v[1] + v[2], middle = v[0] - 0.5F * sum;
    const Complex side = std::numbers::sqrt3_v<float> / 2 * (v[1] - v[2]);
    return {v[0] + sum, less_i_times(middle, side), plus_i_times(middle, side)};
  } else if constexpr (count == 4) {
    const Complex a = v[0] + v[2], b = v[0] - v[2], c = v[1] + v[3], e = v[1] - v[3];
    return {a + c, less_i_times(b, e), a - c, plus_i_times(b, e)};
  } else {
    return v;
  }
}

HWY_INLINE Complex load_apart(const float* re, std::ptrdiff_t distance) {
  return {hn::LoadU(Tag(), re), hn::LoadU(Tag(), re + distance)};
}
HWY_INLINE void store_apart(Complex value, float* re, std::ptrdiff_t distance) {
  hn::StoreU(value.re, Tag(), re);
  hn::StoreU(value.im, Tag(), re + distance);
}
HWY_INLINE Complex load_pairs(const float* pairs) {
  Complex value{};
  hn::LoadInterleaved2(Tag(), pairs, value.re, value.im);
  return value;
}
HWY_INLINE void store_pairs(Complex value, float* pairs) {
  hn::StoreInterleaved2(value.re, value.im, Tag(), pairs);
}
HWY_INLINE Complex broadcast(ConstPlaneView table, int index) {
  return {hn::Set(Tag(), table(0, index)), hn::Set(Tag(), table(1, index))};
}

template <int phases>
HWY_INLINE void join(ConstPlaneView packed, ConstPlaneView across, ConstPlaneView down,
                     PlaneView spectrum) {
  const int count = packed.columns / 4, step = lanes(Tag());
  for (int y = 0; y < packed.rows; y += phases) {
    for (int x = 0; x < count; x += step) {
      const Complex turn = load_apart(across.row(0) + x, across.stride);
      std::array<Complex, phases> low{}, high{};
      for (int a = 0; a < phases; ++a) {
        const Complex even = load_pairs(&packed(y + a, 2 * x));
        const Complex odd = turn * load_pairs(&packed(y + a, 2 * (count + x)));
        low[a] = a == 0 ? even + odd : broadcast(down, y + a) * (even + odd);
        high[a] = a == 0 ? even - odd : broadcast(down, y + a) * (even - odd);
      }
      low = butterfly(low);
      high = butterfly(high);
      for (int a = 0; a < phases; ++a) {
        float* out = &spectrum(y, 0) + 4 * (phases * x + a * step);
        store_apart(low[a], out, step);
        store_apart(high[a], out + 2 * step, step);
      }
    }
  }
}

template <int phases>
HWY_INLINE void multiply(ConstPlaneView first, ConstPlaneView second, ConstPlaneView across,
                         ConstPlaneView down, PlaneView packed) {
  const int count = packed.columns / 4, step = lanes(Tag());
  for (int y = 0; y < packed.rows; y += phases) {
    for (int x = 0; x < count; x += step) {
      const auto product = [=](int row, int index) HWY_ATTR {
        const int at = 4 * phases * x + 2 * index * step;
        return conjugate_times(load_apart(first.row(row) + at, step),
                               load_apart(second.row(row) + at, step));
      };
      std::array<Complex, phases> low{}, high{};
      for (int a = 0; a < phases; ++a) low[a] = product(y, 2 * a), high[a] = product(y, 2 * a + 1);
      for (int row = y + packed.rows; row < first.rows; row += packed.rows) {
        for (int a = 0; a < phases; ++a)
          low[a] = low[a] + product(row, 2 * a), high[a] = high[a] + product(row, 2 * a + 1);
      }
      low = butterfly(low);
      high = butterfly(high);
      const Complex turn = load_apart(across.row(0) + x, across.stride);
      for (int a = 0; a < phases; ++a) {
        const Complex even = low[a] + high[a], odd = turn * (low[a] - high[a]);
        store_pairs(a == 0 ? even : broadcast(down, y + a) * even, &packed(y + a, 2 * x));
        store_pairs(a == 0 ? odd : broadcast(down, y + a) * odd, &packed(y + a, 2 * (count + x)));
      }
    }
  }
}

}  // namespace

HWY_FLATTEN void join_phases(ConstPlaneView packed, const Twiddles& twiddles, PlaneView spectrum) {
  switch (twiddles.phases) {
    case 1: return join<1>(packed, twiddles.across, twiddles.down, spectrum);
    case 2: return join<2>(packed, twiddles.across, twiddles.down, spectrum);
    case 3: return join<3>(packed, twiddles.across, twiddles.down, spectrum);
    default: return join<4>(packed, twiddles.across, twiddles.down, spectrum);
  }
}

HWY_FLATTEN void multiply_into_phases(ConstPlaneView a, ConstPlaneView b, const Twiddles& twiddles,
                                      PlaneView packed) {
  switch (twiddles.phases) {
    case 1: return multiply<1>(a, b, twiddles.across, twiddles.down, packed);
    case 2: return multiply<2>(a, b, twiddles.across, twiddles.down, packed);
    case 3: return multiply<3>(a, b, twiddles.across, twiddles.down, packed);
    default: return multiply<4>(a, b, twiddles.across, twiddles.down, packed);
  }
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(join_phases);
void join_phases(ConstPlaneView packed, const Twiddles& twiddles, PlaneView spectrum) {
  HWY_DYNAMIC_DISPATCH(join_phases)(packed, twiddles, spectrum);
}

HWY_EXPORT(multiply_into_phases);
void multiply_into_phases(ConstPlaneView a, ConstPlaneView b, const Twiddles& twiddles,
                          PlaneView packed) {
  HWY_DYNAMIC_DISPATCH(multiply_into_phases)(a, b, twiddles, packed);
}

}  // namespace faintly
#endif
