#pragma once

#include <faintly/faintly.hpp>
#include <filesystem>
#include <vector>

namespace bench {

/// A file of three 32-bit integers (planes, rows, columns), and then the pixels.
template <class T>
std::vector<faintly::Grid<T>> read_planes(const std::filesystem::path& path);

/// Planes for results, and their views.
struct Stack {
  explicit Stack(std::vector<faintly::Plane> given);
  Stack(std::size_t count, int rows, int columns);
  Stack(const Stack& other) : Stack(other.planes) {}
  Stack& operator=(const Stack& other) = delete;

  /// The middle pixel of the last plane, by which the caller checks the result.
  [[nodiscard]] double sample() const;

  std::vector<faintly::Plane> planes;
  std::vector<faintly::PlaneView> views;
};

}  // namespace bench
