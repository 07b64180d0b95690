#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "faintly/outline_geometry.hpp"

namespace faintly::outline {

using Vector = Eigen::Vector2d;

inline Vector as_vector(Point point) { return {point.x, point.y}; }
inline Point as_point(const Vector& vector) { return {vector.x(), vector.y()}; }
inline double cross(const Vector& a, const Vector& b) { return a.x() * b.y() - a.y() * b.x(); }

/// The vertex `step` places on from `index`, round the polygon.
inline Vector vertex(std::span<const Point> polygon, std::ptrdiff_t index, int step = 0) {
  const auto count = std::ssize(polygon);
  return as_vector(polygon[(index + step + 2 * count) % count]);
}

struct Bounds {
  Vector low;
  Vector high;
};

Bounds bounds_of(std::span<const Point> polygon);
double signed_area(std::span<const Point> polygon);
double perimeter(std::span<const Point> polygon);
bool crosses_itself(std::span<const Point> polygon);

/// The polygon in a pose, with its centroid at the origin.
std::vector<Point> posed(std::span<const Point> polygon, Pose pose);

/// Points at even steps of about a pixel along the outline.
std::vector<Point> resampled(std::span<const Point> polygon);

/// The unit normal of the total-least-squares line through each vertex and its four neighbours.
std::vector<Vector> normals(std::span<const Point> chain);

}  // namespace faintly::outline
