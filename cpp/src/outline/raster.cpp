#include <algorithm>
#include <cmath>
#include <numeric>

#include "image/require.hpp"
#include "outline/polygon.hpp"

namespace faintly::outline {
namespace {

constexpr int lines_per_row = 8;

/// Where the edge cuts each scan line, the cover steps up or down for the rest of that line.
void add_steps(const Vector& from, const Vector& to, Plane& steps) {
  const auto line_at = [&](double y) {
    return std::clamp(static_cast<int>(std::ceil(y * lines_per_row - 0.5)), 0,
                      steps.rows() * lines_per_row);
  };
  const float step = (to.y() > from.y() ? 1.0F : -1.0F) / lines_per_row;
  const int end = line_at(std::max(from.y(), to.y()));
  for (int line = line_at(std::min(from.y(), to.y())); line < end; ++line) {
    const double along = ((line + 0.5) / lines_per_row - from.y()) / (to.y() - from.y());
    const double x = std::clamp(std::lerp(from.x(), to.x(), along), 0.0, steps.columns() - 1.0);
    const int column = std::min(static_cast<int>(x), steps.columns() - 2);
    const auto past = static_cast<float>(x - column);
    steps(line / lines_per_row, column) += step * (1 - past);
    steps(line / lines_per_row, column + 1) += step * past;
  }
}

}  // namespace

Drawing draw(std::span<const Point> polygon, Pose pose, Point shift) {
  require(std::min(shift.x, shift.y) >= 0 && shift.x <= 1 && shift.y <= 1,
          "the shift must be from 0 to 1");
  const auto points = posed(polygon, pose);
  const auto [low, high] = bounds_of(points);
  const Vector size = high - low;
  require((size.array() <= limits::template_side).all(), "the shape is ", size.x(), "x", size.y(),
          ", over the limit of ", limits::template_side, " pixels a side");
  const auto pixels = [](double length) {
    return std::max(static_cast<int>(std::ceil(length - 1e-6)), 1);
  };
  const int rows = pixels(size.y() + shift.y);
  const int columns = pixels(size.x() + shift.x);

  const Vector origin = as_vector(shift) - low;
  Plane steps(rows, columns + 1);
  for (int i = 0; i < std::ssize(points); ++i) {
    add_steps(vertex(points, i) + origin, vertex(points, i, 1) + origin, steps);
  }
  Plane cover(rows, columns);
  for (int y = 0; y < rows; ++y) {
    float sum = 0;
    for (int x = 0; x < columns; ++x) cover(y, x) = std::min(std::abs(sum += steps(y, x)), 1.0F);
  }
  return {std::move(cover), {origin.x() - 0.5, origin.y() - 0.5}, size.x(), size.y()};
}

std::vector<Point> boundary_chain(const Mask& mask) {
  using Pixel = Eigen::Vector2i;
  const auto inside = [&](const Pixel& at) {
    return at.minCoeff() >= 0 && at.x() < mask.columns() && at.y() < mask.rows() &&
           mask(at.y(), at.x()) != 0;
  };
  Pixel start(0, 0);
  while (start.y() < mask.rows() && !inside(start)) {
    start =
        start.x() + 1 < mask.columns() ? Pixel(start.x() + 1, start.y()) : Pixel(0, start.y() + 1);
  }
  require(inside(start), "the mask is empty");

  const std::array<Pixel, 8> moves{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  // The first way on, looking clockwise from the outside.
  const auto turn = [&](const Pixel& at, int heading) {
    for (int k = heading + 6; k < heading + 14; ++k) {
      if (inside(at + moves[k % 8])) return k % 8;
    }
    return -1;
  };
  std::vector<Point> chain;
  const int first = turn(start, 0);
  Pixel at = start;
  int heading = first;
  do {
    chain.push_back(as_point(at.cast<double>()));
    if (heading < 0) break;
    at += moves[heading];
    heading = turn(at, heading);
  } while (at != start || heading != first);
  return chain;
}

}  // namespace faintly::outline
