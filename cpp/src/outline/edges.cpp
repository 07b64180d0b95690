#include "outline/edges.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "image/eigen.hpp"
#include "image/require.hpp"
#include "outline/planes.hpp"

namespace faintly::outline {
namespace {

constexpr int steps_per_snr = 32;
constexpr int table_end = 32 * steps_per_snr;

double step_response(const Grid<double>& kernel) {
  const auto weights = as_array(kernel.view());
  return (weights.rightCols(2).sum() - weights.leftCols(2).sum()) / 2;
}

double norm_of(const Grid<double>& kernel) { return as_array(kernel.view()).matrix().norm(); }

/// The mean of value(t) under density(t) on [0, end], by Simpson's rule.
template <class Density, class Value>
double mean_under(const Density& density, const Value& value, double end) {
  constexpr int pieces = 256;
  double moment = 0, mass = 0;
  for (int i = 0; i <= pieces; ++i) {
    const double t = end * i / pieces;
    const double weight = density(t) * (i % pieces == 0 ? 1 : 2 + 2 * (i % 2));
    moment += weight * value(t);
    mass += weight;
  }
  return moment / mass;
}

/// The density of N(0, 1) / N(mean, 1).
double quotient_density(double z, double mean) {
  const double u = 1 + z * z;
  const double q = mean / std::sqrt(2 * u);
  return std::exp(-z * z * q * q) *
         (std::exp(-q * q) + q * std::erf(q) / std::numbers::inv_sqrtpi) / (std::numbers::pi * u);
}

std::vector<EdgelVariances> edgel_table() {
  const auto slope = derivative_kernel();
  const auto cubic = facet_kernel(3, 0);
  const double concentration = std::pow(step_response(slope) / norm_of(slope), 2);
  const double unit = norm_of(facet_kernel(2, 0)) / (3 * norm_of(cubic));
  const double cubic_snr = step_response(cubic) / norm_of(cubic);
  std::vector<EdgelVariances> table;
  for (int i = 0; i <= table_end; ++i) {
    const double snr = static_cast<double>(i) / steps_per_snr;
    const double kappa = concentration * snr * snr;
    const double distance =
        mean_under([&](double v) { return quotient_density(v / unit, snr * cubic_snr); },
                   [](double v) { return v * v; }, 1);
    const double sideways =
        mean_under([&](double t) { return std::exp(kappa * (std::cos(t) - 1)); },
                   [](double t) { return std::pow(std::sin(t), 2); },
                   std::min(std::numbers::pi, 12 / std::sqrt(kappa + 1)));
    table.push_back({distance * (1 - sideways), distance * sideways});
  }
  return table;
}

}  // namespace

Grid<double> facet_kernel(int i, int j) {
  require(i >= 0 && j >= 0 && i <= 3 - j, "a cubic has no term x^", i, " y^", j);
  const auto column = [](int of_x, int of_y) {
    return (of_x + of_y) * (of_x + of_y + 1) / 2 + of_y;
  };
  Eigen::MatrixXd monomials(25, 10);
  for (int pixel = 0; pixel < 25; ++pixel) {
    const int x = pixel % 5 - 2, y = pixel / 5 - 2;
    for (int a = 0; a <= 3; ++a) {
      for (int b = 0; a + b <= 3; ++b)
        monomials(pixel, column(a, b)) = std::pow(x, a) * std::pow(y, b);
    }
  }
  const Eigen::MatrixXd gram = monomials.transpose().lazyProduct(monomials);
  const Eigen::VectorXd weights =
      monomials * gram.llt().solve(Eigen::VectorXd::Unit(10, column(i, j)));
  return Grid<double>(View<const double>{weights.data(), 5, 5, 5});
}

Grid<double> derivative_kernel(double half_side) {
  require(half_side >= 0 && half_side <= 2.5, "the half-side must be from 0 to 2.5, not ",
          half_side);
  Grid<double> kernel = facet_kernel(1, 0);
  as_array(kernel.view()) +=
      half_side * half_side *
      (as_array(facet_kernel(3, 0).view()) + as_array(facet_kernel(1, 2).view()) / 3);
  return kernel;
}

Gradient contrast_gradient(ConstPlaneView image) {
  require_frame_size(size_of(image));
  static const Grid<double> kernel = derivative_kernel();
  const double response = step_response(kernel);
  std::vector<Term> across, down;
  for (int y = -2; y <= 2; ++y) {
    for (const int x : {-2, 2, -1, 1}) {
      const auto weight = static_cast<float>(kernel(y + 2, x + 2) / response);
      across.push_back({x, y, weight});
      down.push_back({y, x, weight});
    }
  }
  return {filtered(image, across), filtered(image, down)};
}

Plane clutter_level(const Gradient& gradient) {
  Plane level = gradient.x;
  as_array(level.view()) =
      (as_array(gradient.x.view()).square() + as_array(gradient.y.view()).square()).min(1e30F) / 2;
  level = box_mean(level, 3);
  as_array(level.view()) = (as_array(level.view()) + 1).sqrt() / 2;
  return level;
}

EdgelVariances edgel_covariance(double snr) {
  require(snr >= 0, "an SNR must be 0 or more, not ", snr);
  static const std::vector<EdgelVariances> table = edgel_table();
  const double place = std::min<double>(snr * steps_per_snr, table_end);
  const int below = std::min(static_cast<int>(place), table_end - 1);
  const auto &low = table[below], &high = table[below + 1];
  return {low.across + (place - below) * (high.across - low.across),
          low.along + (place - below) * (high.along - low.along)};
}

}  // namespace faintly::outline
