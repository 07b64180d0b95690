#include "detect/memory.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "image/eigen.hpp"
#include "image/rows.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

constexpr float disappearance = 0.03F;
// Per pixel. The least keeps plain noise free of detections.
constexpr float least_emergence = 1e-9F;
constexpr float most_emergence = 1e-6F;

/// Three velocities along each axis cover the target's speed, in pixels per frame. Five found no
/// more.
double velocity_spacing(const Target& target) { return std::max(0.6 * target.speed, 0.9); }

int cell_for(const Target& target) {
  const double wanted =
      std::max(1.1 * velocity_spacing(target), std::min(target.width, target.height) / 8);
  return 1 << std::max(static_cast<int>(std::lround(std::log2(wanted))), 1);
}

Motion motion_for(const Target& target, int cell) {
  const double spacing = velocity_spacing(target) / cell;
  // A cell's own width already stands for much of a step's uncertainty.
  const auto stray = static_cast<float>(std::max(0.075 * spacing * spacing, 0.04));
  const Eigen::Vector3f along(stray, 1 - 2 * stray, stray);
  Plane kernel(3, 3);
  as_array(kernel.view()) = (along * along.transpose()).array();
  return {.kernels = {kernel},
          .emergence = least_emergence * static_cast<float>(cell * cell),
          .disappearance = disappearance,
          .velocities = {.reach = 1, .spacing = static_cast<float>(spacing)},
          .jumps = {.probability = 0.04F,
                    .radius = std::max(static_cast<int>(std::lround(4.5 * spacing)), 2)}};
}

int window_for(const Target& target, int cell) {
  return static_cast<int>(
      std::clamp(std::round(0.5 * std::min(target.width, target.height) / cell), 2.0, 6.0));
}

}  // namespace

Memory::Memory(const Target& target, int threads)
    : cell_(cell_for(target)),
      threads_(threads),
      accumulator_(motion_for(target, cell_), window_for(target, cell_), threads) {}

void Memory::reset() {
  accumulator_.reset();
  objects_ = 0;
  note_objects(0);
}

void Memory::note_objects(int count) {
  objects_ += (static_cast<float>(count) - objects_) / 16;
  const auto area = static_cast<float>(cell_ * cell_);
  const auto cells = static_cast<float>(std::max(accumulator_.rows() * accumulator_.columns(), 1));
  accumulator_.set_emergence(
      std::clamp(disappearance * objects_ / cells, least_emergence * area, most_emergence * area));
}

ConstPlaneView Memory::add_evidence(ConstPlaneView scores, const Calibration& calibration) {
  log_ratios_.resize(ceil_div(scores.rows, cell_), ceil_div(scores.columns, cell_));
  log_ratios(scores, calibration, log_ratios_, cell_, threads_);
  accumulator_.update(std::array<ConstPlaneView, 1>{log_ratios_});
  if (calibration.memory == 0) return scores;

  evidence_.resize(log_ratios_.rows(), log_ratios_.columns());
  accumulator_.evidence(evidence_);
  const float emergence = accumulator_.motion().emergence.value / static_cast<float>(cell_ * cell_);
  const float gain = calibration.memory * calibration.deviation / calibration.height;
  const float bias = std::log(emergence * disappearance / least_emergence);
  combined_.resize(scores.rows, scores.columns);
  parallel_bands(threads_, scores.rows, [&](int first, int end) {
    for (int y = first; y < end; ++y) add_to_row(scores, y, gain, bias);
  });
  return combined_;
}

/// Adds gain * (evidence + bias), interpolated between the cells' centres.
void Memory::add_to_row(ConstPlaneView scores, int y, float gain, float bias) {
  const float place = std::clamp((static_cast<float>(y) + 0.5F) / static_cast<float>(cell_) - 0.5F,
                                 0.0F, static_cast<float>(evidence_.rows() - 1));
  const int above = static_cast<int>(place);
  const float share = place - static_cast<float>(above);

  constexpr int lead = 16;
  thread_local Plane scratch;
  scratch.resize(2, evidence_.columns() * cell_ + lead + 1);
  float* row = scratch.row(0) + lead;
  float* spare = scratch.row(1) + lead;
  int count = evidence_.columns();
  std::fill_n(spare, count, bias);
  weighted_sum(
      std::array<Tap<float>, 3>{{{evidence_.row(above), 1 - share},
                                 {evidence_.row(std::min(above + 1, evidence_.rows() - 1)), share},
                                 {spare, 1}}},
      row, count);
  for (; count < evidence_.columns() * cell_; count *= 2) {
    row[-1] = row[0];
    row[count] = row[count - 1];
    double_pixels(row, spare, count);
    std::swap(row, spare);
  }
  weighted_sum(std::array<Tap<float>, 2>{{{scores.row(y), 1}, {row, gain}}}, combined_.row(y),
               scores.columns);
}

// With full memory, d E - d^2 / 2 is a log likelihood ratio, whose tail in noise falls as exp(-t).
// So does that of z^2 / 2, which makes sqrt(2 d E - d^2) the counterpart of z.
double strength_of(double combined, const Calibration& calibration) {
  const double e = (combined - calibration.centre) / calibration.deviation;
  const double d = calibration.height;
  const double w = calibration.memory;
  return e <= d ? e : (1 - w) * e + w * std::sqrt(2 * d * e - d * d);
}

double combined_score_for(double strength, const Calibration& calibration) {
  const double d = calibration.height;
  const double w = calibration.memory;
  double e = strength;
  if (strength > d && std::isfinite(strength)) {
    // The root r = sqrt(2 d e - d^2) solves a r^2 + w r = c.
    const double a = (1 - w) / (2 * d);
    const double c = strength - a * d * d;
    const double r = 2 * c / (w + std::sqrt(w * w + 4 * a * c));
    e = (r * r + d * d) / (2 * d);
  }
  return calibration.centre + calibration.deviation * e;
}

}  // namespace faintly
