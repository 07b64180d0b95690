#include "inputs.hpp"

#include <array>
#include <cstdint>
#include <fstream>
#include <utility>

namespace bench {

template <class T>
std::vector<faintly::Grid<T>> read_planes(const std::filesystem::path& path) {
  std::ifstream file;
  file.exceptions(std::ios::failbit);
  file.open(path, std::ios::binary);
  std::array<std::int32_t, 3> shape{};
  file.read(reinterpret_cast<char*>(shape.data()), sizeof(shape));
  const auto [count, rows, columns] = shape;
  std::vector planes(count, faintly::Grid<T>(rows, columns));
  for (auto& plane : planes) {
    for (int y = 0; y < rows; ++y) {
      file.read(reinterpret_cast<char*>(plane.row(y)), columns * sizeof(T));
    }
  }
  return planes;
}

template std::vector<faintly::Grid<std::uint8_t>> read_planes(const std::filesystem::path& path);
template std::vector<faintly::Grid<float>> read_planes(const std::filesystem::path& path);
template std::vector<faintly::Grid<double>> read_planes(const std::filesystem::path& path);

Stack::Stack(std::vector<faintly::Plane> given)
    : planes(std::move(given)), views(planes.begin(), planes.end()) {}

Stack::Stack(std::size_t count, int rows, int columns)
    : Stack(std::vector(count, faintly::Plane(rows, columns))) {}

double Stack::sample() const {
  const faintly::Plane& last = planes.back();
  return last(last.rows() / 2, last.columns() / 2);
}

}  // namespace bench
