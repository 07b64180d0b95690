#include "image/grey.hpp"

#include <cmath>
#include <limits>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/grey.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

// Plain loops, which the compiler vectorises for each target.
template <Colour colour, class T>
HWY_INLINE bool convert_row(const T* HWY_RESTRICT in, double offset, float* HWY_RESTRICT out,
                            int count) {
  using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
  constexpr std::ptrdiff_t step = samples_per_pixel(colour);
  constexpr int red = colour == Colour::bgr || colour == Colour::bgra ? 2 : 0;
  int missing = 0;
  for (int x = 0; x < count; ++x) {
    const T* pixel = in + x * step;
    Real value = pixel[0];
    if constexpr (colour != Colour::grey) {
      // In this form, equal samples give exactly their value.
      const Real green = pixel[1];
      value = green + Real(0.299) * (Real(pixel[red]) - green) +
              Real(0.114) * (Real(pixel[2 - red]) - green);
    }
    if constexpr (std::is_floating_point_v<T>) {
      const bool present = std::abs(value) <= Real(1e30);
      missing |= present ? 0 : 1;
      value = (present ? value : std::numeric_limits<Real>::quiet_NaN()) - Real(offset);
    }
    out[x] = static_cast<float>(value);
  }
  return missing != 0;
}

template <class T>
bool convert_pixels(const FrameView& frame, int y, double offset, float* out) {
  const T* in = std::get<const T*>(frame.pixels) + y * frame.row_stride;
  switch (frame.colour) {
    case Colour::rgb: return convert_row<Colour::rgb>(in, offset, out, frame.columns);
    case Colour::rgba: return convert_row<Colour::rgba>(in, offset, out, frame.columns);
    case Colour::bgr: return convert_row<Colour::bgr>(in, offset, out, frame.columns);
    case Colour::bgra: return convert_row<Colour::bgra>(in, offset, out, frame.columns);
    default: return convert_row<Colour::grey>(in, offset, out, frame.columns);
  }
}

bool grey_row(const FrameView& frame, int y, double offset, float* out) {
  return std::visit([&]<class T>(const T* /*pixels*/)
                        HWY_ATTR { return convert_pixels<T>(frame, y, offset, out); },
                    frame.pixels);
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(grey_row);
bool grey_row(const FrameView& frame, int y, double offset, float* out) {
  return HWY_DYNAMIC_DISPATCH(grey_row)(frame, y, offset, out);
}

}  // namespace faintly
#endif
