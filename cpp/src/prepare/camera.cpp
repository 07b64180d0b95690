#include "prepare/camera.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <utility>

#include "image/resample.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

using Vector = Eigen::Vector2d;

constexpr int least_side = 16;
constexpr int most_pixels = 40000;  // Of the finest level.
constexpr double tiny = 1e-300;

template <class Measure>
double median_of(const Blocks& blocks, const Measure& measure) {
  std::array<double, block_count> values{};
  std::ranges::transform(blocks, values.begin(), [&](const Block& block) {
    const double value = measure(block);
    return std::isfinite(value) ? value : 0;
  });
  std::ranges::nth_element(values, values.begin() + block_count / 2);
  return values[block_count / 2];
}

double correlation(const Block& block) { return block.ab / std::sqrt(block.aa * block.bb); }

/// The change of contrast, where the scene is clear enough to show one.
double gain_of(const Blocks& blocks) {
  if (median_of(blocks, correlation) < 0.9) return 1;
  const double gain = median_of(blocks, [](const Block& block) { return block.ab / block.bb; });
  const double fit = median_of(blocks, correlation);
  // Noise in the reference alone lowers the slope, by as much as the square of the correlation.
  return gain > 1.02 || gain < 0.98 * fit * fit ? gain : 1;
}

/// One Gauss-Newton step, in which blocks that fit badly count for less.
Vector step_of(const Blocks& blocks) {
  const double gain = gain_of(blocks);
  const double usual = median_of(blocks, [gain](const Block& block) { return block.misfit(gain); });
  Eigen::Matrix2d curvature = Eigen::Matrix2d::Zero();
  Vector slope = Vector::Zero();
  for (const Block& block : blocks) {
    const double weight = 1 / (usual + block.misfit(gain) + tiny);
    curvature += weight * Eigen::Matrix2d{{block.xx, block.xy}, {block.xy, block.yy}};
    slope += weight * Vector(block.xa / gain - block.xb, block.ya / gain - block.yb);
  }
  // A scene of stripes says nothing along them.
  curvature += 0.01 * curvature.trace() * Eigen::Matrix2d::Identity();
  const Vector step = curvature.inverse() * slope;
  return step.allFinite() ? Vector(step.cwiseMax(-1.5).cwiseMin(1.5)) : Vector::Zero();
}

/// How many more blocks fit clearly better than clearly worse.
int votes_for(const Blocks& challenger, const Blocks& holder) {
  const double gain = gain_of(challenger);
  int votes = 0;
  for (std::size_t index = 0; index < block_count; ++index) {
    const double after = challenger[index].misfit(gain), before = holder[index].misfit(gain);
    // About twice what chance gives, where smoothing leaves one free value in seven.
    const double margin = 1.05 + 2 * std::sqrt(7 / holder[index].pixels);
    votes += (before > margin * after ? 1 : 0) - (after > margin * before ? 1 : 0);
  }
  return votes;
}

}  // namespace

void Camera::build(ConstPlaneView frame, Pyramid& pyramid) const {
  const auto side_at = [&](int factor) { return std::min(frame.rows, frame.columns) / factor; };
  int factor = 2;
  while ((frame.rows / factor) * (frame.columns / factor) > most_pixels &&
         side_at(2 * factor) >= least_side)
    factor *= 2;
  std::size_t count = 0;
  for (; side_at(factor) >= least_side; factor *= 2, ++count) {
    if (count == pyramid.size()) pyramid.emplace_back();
    Level& level = pyramid[count];
    level.factor = factor;
    bin(count == 0 ? frame : pyramid[count - 1].sharp.view(), count == 0 ? factor : 2, level.sharp);
    blur(level.sharp, level.smooth);
  }
  pyramid.resize(count);
}

void Camera::restart(ConstPlaneView frame) {
  build(frame, current_);
  velocity_.setZero();
  trust_ = 0;
}

Blocks Camera::compare(const Pyramid& reference, std::size_t level, const Vector& shift,
                       bool sharp) {
  const auto plane = [&](const Pyramid& pyramid) {
    return (sharp ? pyramid[level].sharp : pyramid[level].smooth).view();
  };
  const Vector scaled = shift / current_[level].factor;
  if (scaled.isZero(0)) return compare_blocks(plane(current_), plane(reference), 0, threads_);
  translate(plane(reference), scaled.x(), scaled.y(), moved_, threads_);
  return compare_blocks(plane(current_), moved_,
                        static_cast<int>(std::ceil(scaled.lpNorm<Eigen::Infinity>())), threads_);
}

/// From the coarsest level to the finest.
Vector Camera::search(const Pyramid& reference, Vector shift) {
  for (std::size_t level = current_.size(); level-- > 0;) {
    for (int round = 0; round < (level == 0 ? 3 : 4); ++round) {
      const Vector step = step_of(compare(reference, level, shift));
      shift += step * current_[level].factor;
      if (step.norm() < (level == 0 ? 0.05 : 0.15)) break;
    }
  }
  return shift;
}

/// How much less the frame resembles the reference than each of its pixels does the next. Noise
/// lowers both alike, so this is near 0 for one scene however noisy, and high for two.
double Camera::strangeness(const Pyramid& reference, const Vector& shift) {
  const std::size_t level = std::min<std::size_t>(1, current_.size() - 1);
  return median_of(compare(reference, level, shift, true), [](const Block& block) {
    return block.a_neighbours / block.aa - (block.bb > 0 ? correlation(block) : 0);
  });
}

CameraStep Camera::follow(ConstPlaneView frame, ConstPlaneView reference, const Vector& rest) {
  std::swap(current_, last_);
  parallel_for(threads_, reference.empty() ? 1 : 2, [&](int index, int /*worker*/) {
    build(index == 0 ? frame : reference, index == 0 ? current_ : background_);
  });
  CameraStep step{.shift = rest};
  if (current_.empty()) return step;
  const Pyramid& target = reference.empty() ? last_ : background_;

  // Noise and moving objects would invent motion, so the blocks must agree that there is any.
  Blocks fit = compare(target, 0, rest);
  const Vector found = search(target, rest + velocity_);
  if ((found - rest).norm() > 0.05) {
    const Blocks moved = compare(target, 0, found);
    // Interpolation alone smooths the reference's noise, so the rival is the opposite shift.
    const int votes = votes_for(moved, compare(target, 0, 2 * rest - found));
    const bool sure = votes >= 7 && votes_for(moved, fit) >= 0;
    if (sure) trust_ = 16;
    if (sure || (trust_ > 0 && votes >= 1)) {
      step.shift = found;
      fit = moved;
    }
  }
  trust_ = std::max(trust_ - 1, 0);
  velocity_ += (step.shift - rest - velocity_) / 2;
  if (trust_ == 0) velocity_.setZero();

  const double gain = gain_of(fit);
  step.gain = static_cast<float>(gain);
  step.offset = static_cast<float>(
      median_of(fit, [gain](const Block& block) { return block.mean_a - gain * block.mean_b; }));
  step.cut = strangeness(last_, step.shift - rest) > 0.4;
  step.stale = !reference.empty() && trust_ > 0 && strangeness(background_, step.shift) > 0.1;
  if (step.cut) {
    velocity_.setZero();
    trust_ = 0;
  }
  return step;
}

}  // namespace faintly
