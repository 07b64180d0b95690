#include <algorithm>
#include <cmath>

#include "image/require.hpp"
#include "outline/polygon.hpp"

namespace faintly::outline {
namespace {

using Matrix = Eigen::Matrix<double, 2, 2, Eigen::RowMajor>;

Vector perpendicular(const Vector& v) { return {v.y(), -v.x()}; }

}  // namespace

Point centroid(std::span<const Point> polygon) {
  const double area = signed_area(polygon);
  require(std::isfinite(area), "the polygon has a vertex that is not a number");
  require(std::abs(area) > 1e-12 * std::pow(perimeter(polygon), 2), "the polygon has no area");
  const Vector origin = as_vector(polygon.front());
  Vector sum = Vector::Zero();
  for (int i = 1; i + 1 < std::ssize(polygon); ++i) {
    const Vector here = as_vector(polygon[i]) - origin;
    const Vector next = as_vector(polygon[i + 1]) - origin;
    sum += cross(here, next) * (here + next);
  }
  return as_point(origin + sum / (6 * area));
}

std::vector<Jacobian> centroid_jacobians(std::span<const Point> polygon) {
  const Vector middle = as_vector(centroid(polygon));
  const double area = signed_area(polygon);
  std::vector<Jacobian> jacobians(polygon.size());
  for (int i = 0; i < std::ssize(polygon); ++i) {
    const Vector before = vertex(polygon, i, -1) - middle;
    const Vector here = vertex(polygon, i) - middle;
    const Vector after = vertex(polygon, i, 1) - middle;
    Matrix::Map(jacobians[i].data()) =
        ((2 * here + before) * perpendicular(here - before).transpose() +
         (2 * here + after) * perpendicular(after - here).transpose()) /
        (6 * area);
  }
  return jacobians;
}

Covariance centroid_covariance(std::span<const Point> polygon,
                               std::span<const Covariance> covariances) {
  require(polygon.size() == covariances.size(), "there are ", polygon.size(), " vertices but ",
          covariances.size(), " covariances");
  Matrix sum = Matrix::Zero();
  auto next = covariances.begin();
  for (const Jacobian& values : centroid_jacobians(polygon)) {
    const auto [xx, xy, yy] = *next++;
    const auto jacobian = Matrix::Map(values.data());
    sum += jacobian * Matrix{{xx, xy}, {xy, yy}} * jacobian.transpose();
  }
  return {sum(0, 0), sum(0, 1), sum(1, 1)};
}

}  // namespace faintly::outline
