#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "faintly/plane.hpp"

namespace faintly {

/// The samples of one pixel. Colour is turned to grey with the weights of Rec. 601.
enum class Colour : std::uint8_t { grey, rgb, rgba, bgr, bgra };

constexpr int samples_per_pixel(Colour colour) {
  if (colour == Colour::grey) return 1;
  return colour == Colour::rgb || colour == Colour::bgr ? 3 : 4;
}

inline constexpr int most_sensors = 256;

/// A borrowed image. A pixel that is not finite, or is beyond ±1e30, is missing.
struct FrameView {
  using Pixels =
      std::variant<const std::uint8_t*, const std::uint16_t*, const float*, const double*>;

  /// `row_stride` counts samples, not bytes. 0 means that the rows follow one another.
  FrameView(Pixels pixels, int rows, int columns, std::ptrdiff_t row_stride = 0,
            Colour colour = Colour::grey)
      : pixels(pixels),
        rows(rows),
        columns(columns),
        row_stride(row_stride != 0 ? row_stride
                                   : std::ptrdiff_t{columns} * samples_per_pixel(colour)),
        colour(colour) {}
  FrameView(ConstPlaneView plane)
      : FrameView(plane.data, plane.rows, plane.columns, plane.stride) {}
  FrameView(const Plane& plane) : FrameView(plane.view()) {}

  Pixels pixels;
  int rows;
  int columns;
  std::ptrdiff_t row_stride;
  Colour colour;
  /// Aligned images of one scene, each of which starts `sensor_stride` samples after the last.
  int sensors = 1;
  std::ptrdiff_t sensor_stride = 0;
};

/// Not 0 where a pixel counts. An empty mask leaves out nothing.
using Mask = Grid<std::uint8_t>;

/// A frame in single precision, with each missing pixel filled in from its surroundings.
struct Image {
  Plane pixels;
  double offset = 0;  ///< Taken out of `pixels`, so that they keep a double frame's detail.
  Mask seen;          ///< 0 where a pixel is masked out, or missing with all its neighbours.
  std::vector<Image> other_sensors{};  ///< All but the first, which is this image itself.

  [[nodiscard]] int sensors() const { return 1 + static_cast<int>(other_sensors.size()); }
  [[nodiscard]] const Image& sensor(int index) const {
    return index == 0 ? *this : other_sensors[index - 1];
  }
};

/// Converts `frame` into `image`, whose memory is reused. `threads` = 0 takes all usable cores.
void convert(const FrameView& frame, const Mask& mask, Image& image, int threads = 0);

}  // namespace faintly
