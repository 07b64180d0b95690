#include "outline/field_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "outline/field_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

using outline::ComplexRow;

void square_row(ComplexRow<const float> gradient, ComplexRow<float> z, float* size, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    // A wild pixel's square must not overflow.
    const auto a = clamp(d, hn::LoadU(d, gradient.real + x), -1e15F, 1e15F);
    const auto b = clamp(d, hn::LoadU(d, gradient.imaginary + x), -1e15F, 1e15F);
    hn::StoreU(hn::NegMulAdd(b, b, hn::Mul(a, a)), d, z.real + x);
    hn::StoreU(hn::Mul(hn::Add(a, a), b), d, z.imaginary + x);
    hn::StoreU(hn::MulAdd(b, b, hn::Mul(a, a)), d, size + x);
  });
}

void level_row(ComplexRow<const float> z, const float* size, const float* mean_size,
               ComplexRow<float> out, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const auto one = hn::Set(d, 1.0F);
    const auto gain = hn::Div(one, hn::MulAdd(hn::LoadU(d, mean_size + x), hn::Set(d, 3.0F),
                                              hn::Add(hn::LoadU(d, size + x), one)));
    hn::StoreU(hn::Mul(hn::LoadU(d, z.real + x), gain), d, out.real + x);
    hn::StoreU(hn::Mul(hn::LoadU(d, z.imaginary + x), gain), d, out.imaginary + x);
  });
}

void project_row(ComplexRow<const float> row, std::complex<float> direction, int middle,
                 std::uint8_t* out, int count) {
  const auto level = static_cast<float>(middle);
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const auto value = hn::MulAdd(hn::LoadU(d, row.real + x), hn::Set(d, direction.real()),
                                  hn::MulAdd(hn::LoadU(d, row.imaginary + x),
                                             hn::Set(d, direction.imag()), hn::Set(d, level)));
    const hn::Rebind<std::uint8_t, decltype(d)> bytes;
    hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(clamp(d, value, 0, 2 * level))), bytes, out + x);
  });
}

float score_patch(const outline::Field& field, const outline::Rim& rim, int x, int y,
                  outline::Patch& out) {
  constexpr int reach = outline::patch_reach;
  static_assert(reach == 2);
  const ConstPlaneView real = field.real(), imaginary = field.imaginary();
  const hn::CappedTag<float, 8> d;
  float seen = 0;
  for (int first = 0; first <= 2 * reach; first += lanes(d)) {
    auto a = hn::Zero(d), b = a, c = a, e = a, f = a;
    seen = 0;
    for (const auto& pixel : rim) {
      const int row = y + pixel.y, column = x + pixel.x;
      if (row < 0 || row >= real.rows || column < 0 || column >= real.columns) continue;
      const float u = pixel.weight.real(), v = pixel.weight.imag();
      seen += u * u + v * v;
      const auto term = [&](auto sum, int dy) HWY_ATTR {
        const int from = column + first - reach;
        return hn::MulAdd(
            hn::Set(d, u), hn::LoadU(d, real.row(row + dy) + from),
            hn::MulAdd(hn::Set(d, v), hn::LoadU(d, imaginary.row(row + dy) + from), sum));
      };
      a = term(a, -2);
      b = term(b, -1);
      c = term(c, 0);
      e = term(e, 1);
      f = term(f, 2);
    }
    hn::StoreU(a, d, &out[0][first]);
    hn::StoreU(b, d, &out[1][first]);
    hn::StoreU(c, d, &out[2][first]);
    hn::StoreU(e, d, &out[3][first]);
    hn::StoreU(f, d, &out[4][first]);
  }
  return seen;
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(square_row);
void outline::square_row(ComplexRow<const float> gradient, ComplexRow<float> z, float* size,
                         int count) {
  HWY_DYNAMIC_DISPATCH(square_row)(gradient, z, size, count);
}

HWY_EXPORT(level_row);
void outline::level_row(ComplexRow<const float> z, const float* size, const float* mean_size,
                        ComplexRow<float> out, int count) {
  HWY_DYNAMIC_DISPATCH(level_row)(z, size, mean_size, out, count);
}

HWY_EXPORT(project_row);
void outline::project_row(ComplexRow<const float> row, std::complex<float> direction, int middle,
                          std::uint8_t* out, int count) {
  HWY_DYNAMIC_DISPATCH(project_row)(row, direction, middle, out, count);
}

HWY_EXPORT(score_patch);
float outline::score_patch(const Field& field, const Rim& rim, int x, int y, Patch& out) {
  return HWY_DYNAMIC_DISPATCH(score_patch)(field, rim, x, y, out);
}

}  // namespace faintly
#endif
