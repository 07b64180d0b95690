#include "image/grey.hpp"

#include <cmath>
#include <limits>
#include <type_traits>

#include "image/require.hpp"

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

template <Colour colour, class T>
bool convert_rows(const T* in, std::ptrdiff_t stride, double offset, PlaneView out) {
  constexpr int ahead = 16, line = 64 / sizeof(T);
  const int samples = out.columns * samples_per_pixel(colour);
  bool missing = false;
  for (int y = 0; y < out.rows; ++y) {
    // A tile's rows are too short for the processor to notice that they are streams.
    for (int x = 0; samples < stride && y + ahead < out.rows && x < samples + line - 1; x += line)
      __builtin_prefetch(in + (y + ahead) * stride + x);
    missing |= convert_row<colour>(in + y * stride, offset, out.row(y), out.columns);
  }
  return missing;
}

bool to_grey(const FrameView& frame, int left, int top, double offset, PlaneView out) {
  const auto convert = [&](const auto* pixels) HWY_ATTR {
    const std::ptrdiff_t stride = frame.row_stride;
    pixels += top * stride + std::ptrdiff_t{left} * samples_per_pixel(frame.colour);
    switch (frame.colour) {
      case Colour::rgb: return convert_rows<Colour::rgb>(pixels, stride, offset, out);
      case Colour::rgba: return convert_rows<Colour::rgba>(pixels, stride, offset, out);
      case Colour::bgr: return convert_rows<Colour::bgr>(pixels, stride, offset, out);
      case Colour::bgra: return convert_rows<Colour::bgra>(pixels, stride, offset, out);
      default: return convert_rows<Colour::grey>(pixels, stride, offset, out);
    }
  };
  return std::visit(convert, frame.pixels);
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(to_grey);
bool to_grey(const FrameView& frame, int left, int top, double offset, PlaneView out) {
  return HWY_DYNAMIC_DISPATCH(to_grey)(frame, left, top, offset, out);
}

void require_readable(const FrameView& frame) {
  const Size size{frame.rows, frame.columns};
  require_frame_size(size);
  require(std::visit([](const auto* pixels) { return pixels != nullptr; }, frame.pixels),
          "the frame's pixels are a null pointer");
  require(
      std::abs(frame.row_stride) >= std::ptrdiff_t{size.columns} * samples_per_pixel(frame.colour),
      "the row stride, ", frame.row_stride, ", is shorter than a row of the ", size, " frame");
}

}  // namespace faintly
#endif
