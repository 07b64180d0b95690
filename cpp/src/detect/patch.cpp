#include "detect/patch.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "image/rows.hpp"

namespace faintly {
namespace {

constexpr int side = 20;
constexpr int gradient_cells = 5;
constexpr int brightness_cells = 6;
constexpr int directions = 4;
constexpr int gradient_features = directions * gradient_cells * gradient_cells;
constexpr int brightness_features = brightness_cells * brightness_cells;
static_assert(gradient_features + brightness_features + 4 == patch_features);

using Patch = Eigen::Matrix<float, side, side>;

/// Calls add(index, weight) for the pixels under a tent, whose weights sum to 1.
template <class Add>
void under_tent(double centre, double radius, const Add& add) {
  const int first = static_cast<int>(std::floor(centre - radius)) + 1;
  const int end = static_cast<int>(std::ceil(centre + radius));
  double total = 0;
  for (int index = first; index < end; ++index) total += radius - std::abs(index - centre);
  for (int index = first; index < end; ++index)
    add(index, static_cast<float>((radius - std::abs(index - centre)) / total));
}

/// The box with ground all round it. The edge is repeated, since a mirror would make spots of
/// whatever it cuts.
Patch cut_patch(ConstPlaneView plane, ConstPlaneView background, Place place) {
  const double margin = 1.4 * std::sqrt(std::abs(place.width) * place.height);
  const double step_x = (place.width + std::copysign(margin, place.width)) / side;
  const double step_y = (place.height + margin) / side;
  const double radius_x = std::max(1.2, 0.8 * std::abs(step_x)),
               radius_y = std::max(1.2, 0.8 * step_y);
  const double reach = std::abs(step_x) * side / 2 + radius_x;
  const int left = std::clamp(static_cast<int>(place.x - reach), 0, plane.columns - 1);
  const int count =
      std::clamp(static_cast<int>(place.x + reach) + 1, left, plane.columns - 1) - left + 1;

  thread_local Eigen::Matrix<float, side, Eigen::Dynamic, Eigen::RowMajor> rows;
  thread_local std::vector<Tap<float>> taps;
  if (rows.cols() < count) rows.resize(side, count);
  for (int i = 0; i < side; ++i) {
    taps.clear();
    under_tent(place.y + (i - (side - 1) / 2.0) * step_y, radius_y, [&](int y, float weight) {
      y = std::clamp(y, 0, plane.rows - 1);
      taps.push_back({plane.row(y) + left, weight});
      if (!background.empty()) taps.push_back({background.row(y) + left, -weight});
    });
    weighted_sum(taps, rows.row(i).data(), count);
  }
  Patch patch = Patch::Zero();
  for (int j = 0; j < side; ++j) {
    under_tent(place.x + (j - (side - 1) / 2.0) * step_x, radius_x, [&](int x, float weight) {
      patch.col(j) += weight * rows.col(std::clamp(x - left, 0, count - 1));
    });
  }
  return patch;
}

/// Weighted means over `cells` x `cells` overlapping tents.
template <int cells>
Eigen::Matrix<float, cells * cells, 1> pooled(const Patch& patch) {
  static const Eigen::Matrix<float, side, cells> tents = [] {
    Eigen::Matrix<float, side, cells> weights =
        decltype(weights)::NullaryExpr([](Eigen::Index pixel, Eigen::Index cell) {
          return std::max(1 - std::abs((static_cast<float>(pixel) + 0.5F) * cells / side - 0.5F -
                                       static_cast<float>(cell)),
                          0.0F);
        });
    weights.array().rowwise() /= weights.colwise().sum().array().eval();
    return weights;
  }();
  const Eigen::Matrix<float, side, cells> half = patch.lazyProduct(tents);
  const Eigen::Matrix<float, cells, cells> whole = tents.transpose().lazyProduct(half);
  return whole.reshaped();
}

}  // namespace

void describe_patch(ConstPlaneView plane, ConstPlaneView background, Place place, Exposure exposure,
                    std::span<float, patch_features> out) {
  Patch patch = cut_patch(plane, background, place);
  // The background may lag behind a change of the frame's level.
  patch = (patch.array() - (background.empty() ? exposure.mean : patch.mean())) / exposure.contrast;
  const float mean = patch.mean();
  patch.array() -= mean;

  Patch gx = Patch::Zero(), gy = Patch::Zero();
  gx.middleCols<side - 2>(1) = (patch.rightCols<side - 2>() - patch.leftCols<side - 2>()) / 2;
  gy.middleRows<side - 2>(1) = (patch.bottomRows<side - 2>() - patch.topRows<side - 2>()) / 2;
  const Patch energy = gx.array().square() + gy.array().square() + 1e-12F;
  const Patch per_energy = energy.cwiseInverse();

  Eigen::Map<Eigen::Matrix<float, patch_features, 1>> features(out.data());
  auto gradients = features.head<gradient_features>();
  constexpr float diagonal = std::numbers::sqrt2_v<float> / 2;
  constexpr std::array<std::array<float, 2>, directions> axes{
      {{1, 0}, {diagonal, diagonal}, {0, 1}, {-diagonal, diagonal}}};
  for (int index = 0; index < directions; ++index) {
    constexpr int count = gradient_cells * gradient_cells;
    const Patch along =
        (axes[index][0] * gx + axes[index][1] * gy).array().abs().cube() * per_energy.array();
    gradients.segment<count>(index * count) = pooled<gradient_cells>(along);
  }
  gradients = (gradients / (gradients.sum() + 1e-6F)).cwiseSqrt();

  const auto brightness = pooled<brightness_cells>(patch);
  features.segment<brightness_features>(gradient_features) =
      0.2F * brightness / (brightness.norm() + 1e-6F);

  const float deviation = patch.norm() / side + 0.02F;
  const float peak = mean + patch.block<side / 2, side / 2>(side / 4, side / 4).maxCoeff();
  features.tail<4>() << 0.1F * std::log(deviation),
      0.1F * std::log(energy.cwiseSqrt().mean() + 0.01F), 0.2F * std::tanh(peak / 3),
      0.2F * std::tanh(mean / 3);
  // The last says how much of the patch is noise, for a frame with a background.
  if (!background.empty())
    features.tail<1>()(0) = 0.3F * std::tanh(exposure.noise / exposure.contrast / deviation);
}

float contrast_in(std::span<const float, patch_features> features) {
  return std::exp(features[gradient_features + brightness_features] / 0.1F);
}

}  // namespace faintly
