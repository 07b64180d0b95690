#include "correlate/tile_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "correlate/tile_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

template <class D>
HWY_INLINE auto load_levelled(D d, const float* in, Levels levels) {
  return hn::Mul(hn::Sub(hn::LoadU(d, in), hn::Set(d, levels.offset)), hn::Set(d, levels.scale));
}

template <class D>
HWY_INLINE auto load_part(D d, const float* packed, int part) {
  auto real = hn::Zero(d), imaginary = real;
  hn::LoadInterleaved2(d, packed, real, imaginary);
  return part == 0 ? real : imaginary;
}

/// A tile's rows are too short for the processor to notice that they are streams.
HWY_INLINE void prefetch_ahead(PlaneView out, int y) {
  constexpr int ahead = 6;
  if (y + ahead >= out.rows) return;
  for (int x = 0; x < out.columns + 15; x += 16) __builtin_prefetch(out.row(y + ahead) + x, 1);
}

void pack(ConstPlaneView real, Levels real_levels, ConstPlaneView imaginary,
          Levels imaginary_levels, PlaneView packed) {
  for (int y = 0; y < real.rows; ++y) {
    const float* a = real.row(y);
    const float* b = imaginary.row(y);
    float* out = packed.row(y);
    map_vectors(0, real.columns, [=](auto d, int x) HWY_ATTR {
      hn::StoreInterleaved2(load_levelled(d, a + x, real_levels),
                            load_levelled(d, b + x, imaginary_levels), d, out + 2 * x);
    });
  }
}

void split(ConstPlaneView packed, PlaneView out) {
  const int count = packed.columns / 2;
  for (int y = 0; y < packed.rows; ++y) {
    const float* in = packed.row(y);
    float* parts = out.row(y);
    map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
      auto real = hn::Zero(d), imaginary = real;
      hn::LoadInterleaved2(d, in + 2 * x, real, imaginary);
      hn::StoreU(real, d, parts + x);
      hn::StoreU(imaginary, d, parts + count + x);
    });
  }
}

template <bool several>
HWY_INLINE void sum_products(ConstPlaneView a, ConstPlaneView b, PlaneView packed) {
  const int count = packed.columns / 2;
  for (int y = 0; y < packed.rows; ++y) {
    const float* first = a.row(y);
    const float* second = b.row(y);
    float* out = packed.row(y);
    map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
      auto ar = hn::LoadU(d, first + x), ai = hn::LoadU(d, first + count + x);
      auto br = hn::LoadU(d, second + x), bi = hn::LoadU(d, second + count + x);
      auto real = hn::MulAdd(ar, br, hn::Mul(ai, bi));
      auto imaginary = hn::MulSub(ai, br, hn::Mul(ar, bi));
      for (int row = y + packed.rows; several && row < a.rows; row += packed.rows) {
        ar = hn::LoadU(d, a.row(row) + x), ai = hn::LoadU(d, a.row(row) + count + x);
        br = hn::LoadU(d, b.row(row) + x), bi = hn::LoadU(d, b.row(row) + count + x);
        real = hn::MulAdd(ar, br, hn::MulAdd(ai, bi, real));
        imaginary = hn::MulAdd(ai, br, hn::NegMulAdd(ar, bi, imaginary));
      }
      hn::StoreInterleaved2(real, imaginary, d, out + 2 * x);
    });
  }
}

void multiply_conjugate(ConstPlaneView a, ConstPlaneView b, PlaneView packed) {
  if (a.rows > packed.rows) {
    sum_products<true>(a, b, packed);
  } else {
    sum_products<false>(a, b, packed);
  }
}

void unpack(ConstPlaneView packed, int part, Affine map, PlaneView out) {
  for (int y = 0; y < out.rows; ++y) {
    const float* in = packed.row(y);
    float* result = out.row(y);
    prefetch_ahead(out, y);
    map_vectors(0, out.columns, [=](auto d, int x) HWY_ATTR {
      const auto value = load_part(d, in + 2 * x, part);
      hn::StoreU(hn::MulAdd(value, hn::Set(d, map.gain), hn::Set(d, map.bias)), d, result + x);
    });
  }
}

void unpack_squared(ConstPlaneView packed, int part, Affine map, float gain, bool add,
                    PlaneView out) {
  for (int y = 0; y < out.rows; ++y) {
    const float* in = packed.row(y);
    float* result = out.row(y);
    if (!add) prefetch_ahead(out, y);
    each_vector(0, out.columns, [=](auto d, int x) HWY_ATTR {
      const auto value =
          hn::MulAdd(load_part(d, in + 2 * x, part), hn::Set(d, map.gain), hn::Set(d, map.bias));
      const auto before = add ? hn::LoadU(d, result + x) : hn::Zero(d);
      hn::StoreU(hn::MulAdd(hn::Mul(value, hn::Set(d, gain)), value, before), d, result + x);
    });
  }
}

void unpack_normalised(ConstPlaneView packed, int part, ConstPlaneView gains, PlaneView out) {
  for (int y = 0; y < out.rows; ++y) {
    const float* in = packed.row(y);
    const float* gain = gains.row(y);
    float* result = out.row(y);
    prefetch_ahead(out, y);
    map_vectors(0, out.columns, [=](auto d, int x) HWY_ATTR {
      const auto value = hn::Mul(load_part(d, in + 2 * x, part), hn::LoadU(d, gain + x));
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

HWY_EXPORT(split);
void split(ConstPlaneView packed, PlaneView out) { HWY_DYNAMIC_DISPATCH(split)(packed, out); }

HWY_EXPORT(multiply_conjugate);
void multiply_conjugate(ConstPlaneView a, ConstPlaneView b, PlaneView packed) {
  HWY_DYNAMIC_DISPATCH(multiply_conjugate)(a, b, packed);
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
void unpack_normalised(ConstPlaneView packed, int part, ConstPlaneView gains, PlaneView out) {
  HWY_DYNAMIC_DISPATCH(unpack_normalised)(packed, part, gains, out);
}

}  // namespace faintly
#endif
