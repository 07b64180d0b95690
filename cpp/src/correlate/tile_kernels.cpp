#include "correlate/tile_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "correlate/tile_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

/// Pixels of one part of a packed row, whose odd pixels start at `odd`. A vector's `x` is even.
template <class D>
HWY_INLINE auto load_part(D d, const float* even, const float* odd, int x, int part) {
  if constexpr (hn::MaxLanes(D()) == 1)
    return hn::LoadU(d, (x % 2 == 0 ? even : odd) + x / 2 * 2 + part);
#if HWY_TARGET != HWY_SCALAR
  else {
    const auto a = hn::LoadU(d, even + x), b = hn::LoadU(d, odd + x);
    return part == 0 ? hn::OddEven(hn::DupEven(b), a) : hn::OddEven(b, hn::DupOdd(a));
  }
#endif
}

/// As map_vectors, with each vector at an even x.
template <class Body>
HWY_INLINE HWY_FLATTEN void map_pairs(int count, const Body body) {
  map_vectors(0, count / 2 * 2, body);
  if (count % 2 == 1) body(hn::CappedTag<float, 1>(), count - 1);
}

/// A tile's rows are too short for the processor to notice that they are streams.
HWY_INLINE void prefetch_ahead(PlaneView out, int y) {
  constexpr int ahead = 6;
  if (y + ahead >= out.rows) return;
  for (int x = 0; x < out.columns + 15; x += 16) __builtin_prefetch(out.row(y + ahead) + x, 1);
}

// A plain loop, which the compiler vectorises for each target.
HWY_INLINE void pack_row(const float* HWY_RESTRICT real, Levels re,
                         const float* HWY_RESTRICT imaginary, Levels im, float* HWY_RESTRICT even,
                         float* HWY_RESTRICT odd, int count) {
  for (std::ptrdiff_t x = 0; x < count; x += 2) {
    even[x] = (real[x] - re.offset) * re.scale;
    odd[x] = (real[x + 1] - re.offset) * re.scale;
    even[x + 1] = (imaginary[x] - im.offset) * im.scale;
    odd[x + 1] = (imaginary[x + 1] - im.offset) * im.scale;
  }
}

void pack(ConstPlaneView real, Levels real_levels, ConstPlaneView imaginary,
          Levels imaginary_levels, PlaneView packed) {
  for (int y = 0; y < real.rows; ++y) {
    pack_row(real.row(y), real_levels, imaginary.row(y), imaginary_levels, packed.row(y),
             packed.row(y) + real.columns, real.columns);
  }
}

void unpack(ConstPlaneView packed, int part, Affine map, PlaneView out) {
  for (int y = 0; y < out.rows; ++y) {
    const float *even = packed.row(y), *odd = even + packed.columns / 2;
    float* result = out.row(y);
    prefetch_ahead(out, y);
    map_pairs(out.columns, [=](auto d, int x) HWY_ATTR {
      const auto value = load_part(d, even, odd, x, part);
      hn::StoreU(hn::MulAdd(value, hn::Set(d, map.gain), hn::Set(d, map.bias)), d, result + x);
    });
  }
}

void unpack_squared(ConstPlaneView packed, int part, Affine map, float gain, bool add,
                    PlaneView out) {
  for (int y = 0; y < out.rows; ++y) {
    const float *even = packed.row(y), *odd = even + packed.columns / 2;
    float* result = out.row(y);
    if (!add) prefetch_ahead(out, y);
    each_vector(0, out.columns, [=](auto d, int x) HWY_ATTR {
      const auto value =
          hn::MulAdd(load_part(d, even, odd, x, part), hn::Set(d, map.gain), hn::Set(d, map.bias));
      const auto before = add ? hn::LoadU(d, result + x) : hn::Zero(d);
      hn::StoreU(hn::MulAdd(hn::Mul(value, hn::Set(d, gain)), value, before), d, result + x);
    });
  }
}

void unpack_normalised(ConstPlaneView packed, int part, float sign, ConstPlaneView gains,
                       PlaneView out) {
  for (int y = 0; y < out.rows; ++y) {
    const float *even = packed.row(y), *odd = even + packed.columns / 2;
    const float* gain = gains.row(y);
    float* result = out.row(y);
    prefetch_ahead(out, y);
    map_pairs(out.columns, [=](auto d, int x) HWY_ATTR {
      const auto value = hn::Mul(load_part(d, even, odd, x, part),
                                 hn::Mul(hn::LoadU(d, gain + x), hn::Set(d, sign)));
      hn::StoreU(clamp(d, value, -1, 1), d, result + x);
    });
  }
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(pack);
void pack(ConstPlaneView real, Levels real_levels, ConstPlaneView imaginary,
          Levels imaginary_levels, PlaneView packed) {
  HWY_DYNAMIC_DISPATCH(pack)(real, real_levels, imaginary, imaginary_levels, packed);
}

HWY_EXPORT(unpack);
void unpack(ConstPlaneView packed, int part, Affine map, PlaneView out) {
  HWY_DYNAMIC_DISPATCH(unpack)(packed, part, map, out);
}

HWY_EXPORT(unpack_squared);
void unpack_squared(ConstPlaneView packed, int part, Affine map, float gain, bool add,
                    PlaneView out) {
  HWY_DYNAMIC_DISPATCH(unpack_squared)(packed, part, map, gain, add, out);
}

HWY_EXPORT(unpack_normalised);
void unpack_normalised(ConstPlaneView packed, int part, float sign, ConstPlaneView gains,
                       PlaneView out) {
  HWY_DYNAMIC_DISPATCH(unpack_normalised)(packed, part, sign, gains, out);
}

}  // namespace faintly
#endif
