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
constexpr float most_emergence = 1e-4F;

double side_of(const Target& target) {
  return std::min(target.width, target.height) / target.binning;
}

/// Of 2 * reach + 1 velocities along each axis that cover the target's speed, in pixels per frame.
double spacing_for(const Target& target, int reach) {
  return std::max(0.9 * target.speed / target.binning / (reach + 0.5), 0.6);
}

int cell_for(const Target& target, int reach) {
  const double wanted = std::max(1.1 * spacing_for(target, reach), side_of(target) / 8);
  return 1 << std::max(static_cast<int>(std::lround(std::log2(wanted))), 1);
}

/// Three velocities along each axis will do, unless objects move by much of their own size.
int reach_for(const Target& target) {
  int reach = 1;
  while (reach < 4 && spacing_for(target, reach) > 0.4 * side_of(target)) ++reach;
  // At most 25 states for every four pixels.
  while (2 * reach + 1 > 2.5 * cell_for(target, reach)) --reach;
  return reach;
}

Motion motion_for(const Target& target, int cell) {
  const int reach = reach_for(target);
  const double spacing = spacing_for(target, reach) / cell;
  // A cell's own width already stands for much of a step's uncertainty.
  const auto stray = static_cast<float>(std::max(0.075 * spacing * spacing, 0.04));
  const Eigen::Vector3f along(stray, 1 - 2 * stray, stray);
  Plane kernel(3, 3);
  as_array(kernel.view()) = (along * along.transpose()).array();
  return {.kernels = {kernel},
          .emergence = least_emergence * static_cast<float>(cell * cell),
          .disappearance = disappearance,
          .velocities = {.reach = reach, .spacing = static_cast<float>(spacing)},
          .jumps = {.probability = 0.025F,
                    .radius = std::max(static_cast<int>(std::lround(4.5 * spacing)), 2)}};
}

int window_for(const Target& target, int cell) {
  return static_cast<int>(std::clamp(std::round(0.45 * side_of(target) / cell), 2.0, 6.0));
}

}  // namespace

Memory::Memory(const Target& target, int threads)
    : cell_(cell_for(target, reach_for(target))),
      pixels_per_cell_(cell_ * target.binning),
      threads_(threads),
      forward_(motion_for(target, cell_), window_for(target, cell_), threads),
      backward_(motion_for(target, cell_), window_for(target, cell_), threads) {}

void Memory::note_objects(int count) {
  frames_ = std::min(frames_ + 1, 16);
  objects_ += (static_cast<float>(count) - objects_) / static_cast<float>(std::max(frames_, 4));
  const auto area = static_cast<float>(cell_ * cell_);
  const auto cells = static_cast<float>(std::max(forward_.rows() * forward_.columns(), 1));
  forward_.set_emergence(
      std::clamp(disappearance * objects_ / cells, least_emergence * area, most_emergence * area));
}

void Memory::remember(const Scene& scene, ConstPlaneView scores, const Calibration& calibration,
                      Recollection& out) {
  if (scene.continuity == Continuity::first) {
    forward_.reset();
    objects_ = 0;
    note_objects(0);
    frames_ = 0;
    drift_x_ = drift_y_ = 0;
  }
  const auto whole_cells = [&](double& drift, double step) {
    drift += step / pixels_per_cell_;
    const double whole = std::round(drift);
    drift -= whole;
    return static_cast<int>(whole);
  };
  out.dx = whole_cells(drift_x_, scene.dx);
  out.dy = whole_cells(drift_y_, scene.dy);
  if (out.dx != 0 || out.dy != 0) forward_.shift(out.dx, out.dy);

  out.log_ratios.resize(ceil_div(scores.rows, cell_), ceil_div(scores.columns, cell_));
  log_ratios(scores, calibration, out.log_ratios, cell_, threads_);
  forward_.update(std::array<ConstPlaneView, 1>{out.log_ratios});
  out.evidence.resize(out.log_ratios.rows(), out.log_ratios.columns());
  forward_.evidence(out.evidence);
  out.bias = std::log(forward_.motion().emergence.value / static_cast<float>(cell_ * cell_) *
                      disappearance / least_emergence);
}

// Objects move backwards in time as they do forwards, so the same recursion serves.
void Memory::look_back(Recollection& frame, const Recollection* later, bool wanted) {
  if (later == nullptr) {
    backward_.reset();
    backward_.set_emergence(forward_.motion().emergence.value);
  } else if (later->dx != 0 || later->dy != 0) {
    backward_.shift(-later->dx, -later->dy);
  }
  backward_.update(std::array<ConstPlaneView, 1>{frame.log_ratios});
  if (!wanted || later == nullptr) return;
  ahead_.resize(frame.evidence.rows(), frame.evidence.columns());
  backward_.evidence(ahead_);
  as_array(frame.evidence.view()) += as_array(ahead_.view()) + std::log(disappearance);
}

ConstPlaneView Memory::combine(ConstPlaneView scores, const Calibration& calibration,
                               const Recollection& frame) {
  if (calibration.memory == 0) return scores;
  const float gain = calibration.memory * calibration.deviation / calibration.height;
  combined_.resize(scores.rows, scores.columns);
  parallel_bands(threads_, scores.rows, [&](int first, int end) {
    for (int y = first; y < end; ++y) add_to_row(scores, frame.evidence, y, gain, frame.bias);
  });
  return combined_;
}

/// Adds gain * (evidence + bias), interpolated between the cells' centres.
void Memory::add_to_row(ConstPlaneView scores, const Plane& evidence, int y, float gain,
                        float bias) {
  const float place = std::clamp((static_cast<float>(y) + 0.5F) / static_cast<float>(cell_) - 0.5F,
                                 0.0F, static_cast<float>(evidence.rows() - 1));
  const int above = static_cast<int>(place);
  const float share = place - static_cast<float>(above);

  constexpr int lead = 16;
  thread_local Plane scratch;
  scratch.resize(2, evidence.columns() * cell_ + lead + 1);
  float* row = scratch.row(0) + lead;
  float* spare = scratch.row(1) + lead;
  int count = evidence.columns();
  std::fill_n(spare, count, bias);
  weighted_sum(
      std::array<Tap<float>, 3>{{{evidence.row(above), 1 - share},
                                 {evidence.row(std::min(above + 1, evidence.rows() - 1)), share},
                                 {spare, 1}}},
      row, count);
  for (; count < evidence.columns() * cell_; count *= 2) {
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
