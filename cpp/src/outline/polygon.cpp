#include "outline/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace faintly::outline {

Bounds bounds_of(std::span<const Point> polygon) {
  Bounds bounds{as_vector(polygon.front()), as_vector(polygon.front())};
  for (const Point point : polygon) {
    bounds = {bounds.low.cwiseMin(as_vector(point)), bounds.high.cwiseMax(as_vector(point))};
  }
  return bounds;
}

double signed_area(std::span<const Point> polygon) {
  double twice = 0;
  for (int i = 1; i + 1 < std::ssize(polygon); ++i) {
    const Vector origin = as_vector(polygon.front());
    twice += cross(as_vector(polygon[i]) - origin, as_vector(polygon[i + 1]) - origin);
  }
  return twice / 2;
}

double perimeter(std::span<const Point> polygon) {
  double length = 0;
  for (int i = 0; i < std::ssize(polygon); ++i) {
    length += (vertex(polygon, i, 1) - vertex(polygon, i)).norm();
  }
  return length;
}

bool crosses_itself(std::span<const Point> polygon) {
  const auto side = [&](int edge, const Vector& point) {
    return cross(vertex(polygon, edge, 1) - vertex(polygon, edge), point - vertex(polygon, edge));
  };
  // An end that lies on the other edge's line counts as being on one side of it, so that a
  // crossing at a vertex is seen too.
  const auto straddles = [&](int edge, int other) {
    return (side(edge, vertex(polygon, other)) > 0) != (side(edge, vertex(polygon, other, 1)) > 0);
  };
  const auto left = [&](int edge) {
    return std::min(polygon[edge].x, vertex(polygon, edge, 1).x());
  };
  const int count = static_cast<int>(polygon.size());
  std::vector<int> edges(count);
  std::iota(edges.begin(), edges.end(), 0);
  std::ranges::sort(edges, std::less(), left);
  for (auto a = edges.begin(); a != edges.end(); ++a) {
    const double right = std::max(polygon[*a].x, vertex(polygon, *a, 1).x());
    for (auto b = a + 1; b != edges.end() && left(*b) <= right; ++b) {
      const int apart = std::abs(*a - *b);
      if (apart > 1 && apart < count - 1 && straddles(*a, *b) && straddles(*b, *a) &&
          std::abs(side(*a, vertex(polygon, *b)) - side(*a, vertex(polygon, *b, 1))) > 1e-9) {
        return true;
      }
    }
  }
  return false;
}

std::vector<Point> posed(std::span<const Point> polygon, Pose pose) {
  const double turn = pose.angle * std::numbers::pi / 180;
  const double flip = pose.mirrored ? -1 : 1;
  const Eigen::Matrix2d map{{flip * std::cos(turn), std::sin(turn)},
                            {-flip * std::sin(turn), std::cos(turn)}};
  const Vector middle = as_vector(centroid(polygon));
  std::vector<Point> moved(polygon.size());
  std::ranges::transform(polygon, moved.begin(), [&](Point point) {
    return as_point(pose.scale * map * (as_vector(point) - middle));
  });
  return moved;
}

std::vector<Point> resampled(std::span<const Point> polygon) {
  const double length = perimeter(polygon);
  const double step = length / std::ceil(length);
  std::vector<Point> points;
  double ahead = step / 2;
  for (int i = 0; i < std::ssize(polygon); ++i) {
    const Vector edge = vertex(polygon, i, 1) - vertex(polygon, i);
    while (ahead < edge.norm()) {
      points.push_back(as_point(vertex(polygon, i) + ahead * edge.normalized()));
      ahead += step;
    }
    ahead -= edge.norm();
  }
  return points;
}

std::vector<Vector> normals(std::span<const Point> chain) {
  std::vector<Vector> all;
  for (int i = 0; i < std::ssize(chain); ++i) {
    Eigen::Matrix<double, 2, 5> near;
    for (int k = 0; k < 5; ++k) near.col(k) = vertex(chain, i, k - 2) - vertex(chain, i);
    // This form is exact for whole pixels, so that equal directions come out equal.
    const Vector sum = near.rowwise().sum();
    const Eigen::Matrix2d scatter = 5 * near * near.transpose() - sum * sum.transpose();
    const double tangent = std::atan2(2 * scatter(0, 1), scatter(0, 0) - scatter(1, 1)) / 2;
    all.emplace_back(-std::sin(tangent), std::cos(tangent));
  }
  return all;
}

}  // namespace faintly::outline
