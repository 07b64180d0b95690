#pragma once

#include <array>
#include <span>
#include <vector>

#include "faintly/frame.hpp"
#include "faintly/outlines.hpp"

/// Polygons are closed, and may run either way. One with no area throws std::invalid_argument.
namespace faintly::outline {

/// Q = sum c_i (p_i + p_(i+1)) / (3 sum c_i), with c_i = x_i y_(i+1) - x_(i+1) y_i.
Point centroid(std::span<const Point> polygon);

/// dQ / dp for one vertex p, row by row.
using Jacobian = std::array<double, 4>;
std::vector<Jacobian> centroid_jacobians(std::span<const Point> polygon);

/// sum J_i C_i J_i', to first order, for vertices that err independently.
Covariance centroid_covariance(std::span<const Point> polygon,
                               std::span<const Covariance> covariances);

/// The outer 8-connected chain of the mask's first piece, clockwise on the screen. Thin parts are
/// walked twice.
std::vector<Point> boundary_chain(const Mask& mask);

/// A polygon on pixels. Its box starts at the first pixel's outer corner, plus the shift.
struct Drawing {
  Plane cover;  ///< The share of each pixel that is inside.
  Point centroid;
  double width = 0;
  double height = 0;
};

/// `shift` is from 0 to 1 along each axis.
Drawing draw(std::span<const Point> polygon, Pose pose = {}, Point shift = {});

}  // namespace faintly::outline
