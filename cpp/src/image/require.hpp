#pragma once

#include <cstdint>
#include <locale>
#include <ostream>
#include <span>
#include <sstream>
#include <stdexcept>

#include "faintly/limits.hpp"
#include "faintly/plane.hpp"

namespace faintly {

template <class... Parts>
[[noreturn, gnu::noinline]] void refuse(const Parts&... parts) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  (message << ... << parts);
  throw std::invalid_argument(message.str());
}

/// Throws std::invalid_argument, with the parts as its message, unless `condition` holds.
template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) refuse(parts...);
}

/// Prints as width x height.
struct Size {
  int rows = 0;
  int columns = 0;

  bool operator==(const Size& other) const = default;
  friend std::ostream& operator<<(std::ostream& out, Size size) {
    return out << size.columns << 'x' << size.rows;
  }
};

template <class T>
Size size_of(const View<T>& view) {
  return {view.rows, view.columns};
}

template <class T>
Size size_of(const Grid<T>& grid) {
  return {grid.rows(), grid.columns()};
}

inline void require_frame_size(Size size) {
  require(size.rows > 0 && size.columns > 0, "the image is empty: its size is ", size);
  require(size.rows <= limits::frame_side && size.columns <= limits::frame_side &&
              std::int64_t{size.rows} * size.columns <= limits::frame_pixels,
          "the image is ", size, ", over the limit of ", limits::frame_side, " pixels a side and ",
          limits::frame_pixels, " in all");
}

template <class T>
void require_planes(const char* name, std::span<const View<T>> planes, std::size_t count,
                    Size size) {
  require(planes.size() == count, name, " must be ", count, " planes, not ", planes.size());
  for (const auto& plane : planes) {
    require(size_of(plane) == size, name, " must be ", size, ", not ", size_of(plane));
  }
}

}  // namespace faintly
