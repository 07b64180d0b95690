#pragma once

#include "faintly/frame.hpp"

/// The edge model of Liu and Haralick, "FLIR ATR using location uncertainty", 2000.
namespace faintly::outline {

/// The 5x5 kernel that gives the coefficient of x^i y^j in a least-squares cubic.
Grid<double> facet_kernel(int i, int j);

/// The integrated directional derivative along x: the cubic's slope averaged over a square of
/// half-side L, which is K_10 + L^2 (K_30 + K_12 / 3). The default L gives the steadiest direction.
Grid<double> derivative_kernel(double half_side = 1.75);

struct Gradient {
  Plane x;
  Plane y;
};

/// That derivative, scaled so that a step of height h gives h. Edge pixels are repeated.
Gradient contrast_gradient(ConstPlaneView image);

/// In square pixels.
struct EdgelVariances {
  double across = 0;
  double along = 0;
};

/// How far off a step's edge point is found, at an SNR of contrast / noise: in a von Mises
/// direction, and at a distance that is a quotient of normals, cut at one pixel. It is interpolated
/// in a table that ends at 32.
EdgelVariances edgel_covariance(double snr);

}  // namespace faintly::outline
