#include "faintly/frame.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <type_traits>

#include "image/fill.hpp"
#include "image/grey.hpp"
#include "image/require.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

/// The median of a few pixels, if they are doubles. Other types fit a float as they are.
template <class T>
double offset_of(const T* pixels, const FrameView& frame) {
  if (!std::is_floating_point_v<T>) return 0;
  constexpr std::ptrdiff_t side = 16;
  // Values next to the type's largest are a usual mark for missing pixels.
  constexpr double marker = std::is_same_v<T, double> ? 1e300 : 3e38;
  std::array<double, side * side> samples{};
  auto* end = samples.data();
  int huge = 0;
  for (std::ptrdiff_t i = 0; i < side * side; ++i) {
    const std::ptrdiff_t y = i / side * frame.rows / side;
    const std::ptrdiff_t x = i % side * frame.columns / side;
    const double value = pixels[y * frame.row_stride + x * samples_per_pixel(frame.colour)];
    if (std::abs(value) <= 1e30) *end++ = value;
    huge += std::abs(value) > 1e30 && std::abs(value) < marker ? 1 : 0;
  }
  require(huge < side * side, "the image's values are over the limit of 1e30: scale them down");
  if (!std::is_same_v<T, double>) return 0;
  auto* middle = samples.data() + (end - samples.data()) / 2;
  std::nth_element(samples.data(), middle, end);
  return *middle;
}

void convert_first_sensor(const FrameView& frame, const Mask& mask, Image& image, int threads) {
  const Size size{frame.rows, frame.columns};
  require_readable(frame);
  require(mask.empty() || size_of(mask) == size, "the mask is ", size_of(mask),
          " but the frame is ", size);
  threads = thread_count(threads);

  image.pixels.resize(size.rows, size.columns);
  image.offset =
      std::visit([&](const auto* pixels) { return offset_of(pixels, frame); }, frame.pixels);
  std::atomic<bool> holes = !mask.empty();
  parallel_bands(threads, size.rows, [&](int first, int end) {
    const PlaneView band = image.pixels.view().crop({0, first, size.columns, end - first});
    if (to_grey(frame, 0, first, image.offset, band)) holes = true;
    for (int y = first; y < end && !mask.empty(); ++y) {
      float* row = image.pixels.row(y);
      const std::uint8_t* wanted = mask.row(y);
      for (int x = 0; x < size.columns; ++x) {
        row[x] = wanted[x] != 0 ? row[x] : std::numeric_limits<float>::quiet_NaN();
      }
    }
  });

  image.seen = mask;
  if (holes) fill_holes(image.pixels, image.seen, threads);
}

}  // namespace

void convert(const FrameView& frame, const Mask& mask, Image& image, int threads) {
  require(frame.sensors >= 1 && frame.sensors <= most_sensors, "a frame has from 1 to ",
          most_sensors, " sensors, not ", frame.sensors);
  convert_first_sensor(frame, mask, image, threads);
  image.other_sensors.resize(frame.sensors - 1);
  FrameView rest = frame;
  for (Image& sensor : image.other_sensors) {
    std::visit([&](auto& pixels) { pixels += frame.sensor_stride; }, rest.pixels);
    convert_first_sensor(rest, mask, sensor, threads);
  }
}

}  // namespace faintly
