#include "prepare/background.hpp"

#include <algorithm>
#include <utility>

#include "image/eigen.hpp"
#include "image/resample.hpp"
#include "image/threads.hpp"
#include "prepare/background_kernels.hpp"

namespace faintly {
namespace {

constexpr float pace_under_objects = 1.0F / 32;
constexpr int least_spared_age = 24;

}  // namespace

void Background::restart(ConstPlaneView frame) {
  bin(frame, 1, mean_, threads_);
  spread_.assign(frame.rows, frame.columns, 0);
  counts_.assign(frame.rows, frame.columns, 0);
  rest_.setZero();
  offset_ = 0;
  age_ = 0;
}

/// What comes into view starts from the frame.
void Background::move(ConstPlaneView frame, int dx, int dy) {
  for (Plane* plane : {&mean_, &spread_, &counts_}) {
    translate(*plane, dx, dy, scratch_, threads_);
    std::swap(*plane, scratch_);
  }
  const int columns = std::min(std::abs(dx), frame.columns),
            rows = std::min(std::abs(dy), frame.rows);
  for (const Region strip : {Region{dx > 0 ? frame.columns - columns : 0, 0, columns, frame.rows},
                             Region{0, dy > 0 ? frame.rows - rows : 0, frame.columns, rows}}) {
    if (strip.columns == 0 || strip.rows == 0) continue;
    as_array(mean_.view().crop(strip)) = as_array(frame.crop(strip));
    as_array(counts_.view().crop(strip)) = 0;
  }
}

void Background::follow(ConstPlaneView frame, const CameraStep& step) {
  const Eigen::Vector2d whole = step.shift.array().round();
  rest_ = step.shift - whole;
  // A change of level alone is left to `learn`, which saves a pass: filters do not see it.
  offset_ = step.offset;
  if (step.gain != 1 || !whole.isZero(0)) {
    parallel_bands(threads_, frame.rows, [&](int first, int end) {
      auto band = as_array(mean_.view().crop({0, first, frame.columns, end - first}));
      band = step.gain * band + step.offset;
    });
    offset_ = 0;
  }
  if (!whole.isZero(0)) move(frame, static_cast<int>(whole.x()), static_cast<int>(whole.y()));
  if (!rest_.isZero(0)) translate(mean_, rest_.x(), rest_.y(), expected_, threads_);
}

void Background::learn(ConstPlaneView frame, std::span<const Region> objects) {
  // A young background holds the objects themselves, and sparing it there would keep their ghosts.
  if (age_ < least_spared_age) objects = {};
  if (!rest_.isZero(0)) {
    translate(frame, -rest_.x(), -rest_.y(), scratch_, threads_);
    frame = scratch_;
  }
  parallel_bands(threads_, frame.rows, [&](int first, int end) {
    thread_local Plane paces;
    paces.resize(1, frame.columns);
    for (int y = first; y < end; ++y) {
      std::fill_n(paces.row(0), frame.columns, 1.0F);
      for (const Region& object : objects) {
        if (y < object.y || y >= object.y + object.rows) continue;
        std::fill(paces.row(0) + std::clamp(object.x, 0, frame.columns),
                  paces.row(0) + std::clamp(object.x + object.columns, 0, frame.columns),
                  pace_under_objects);
      }
      learn_row(frame.row(y), paces.row(0), offset_, {mean_.row(y), spread_.row(y), counts_.row(y)},
                frame.columns);
    }
  });
  age_ = std::min(age_ + 1, 1 << 30);
}

}  // namespace faintly
