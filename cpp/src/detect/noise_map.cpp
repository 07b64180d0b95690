#include "detect/noise_map.hpp"

#include <algorithm>
#include <cmath>

#include "image/eigen.hpp"
#include "image/noise.hpp"
#include "image/statistics.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

constexpr int block_side = 32;
constexpr int interval = 16;  // Frames between measures.

Region block_at(int row, int column, ConstPlaneView frame) {
  const auto edge = [](int index, int length) {
    return index * length / std::max(length / block_side, 1);
  };
  const int x = edge(column, frame.columns), y = edge(row, frame.rows);
  return {x, y, edge(column + 1, frame.columns) - x, edge(row + 1, frame.rows) - y};
}

}  // namespace

void NoiseMap::measure(const Image& image, int threads) {
  const ConstPlaneView frame = image.pixels;
  measures_ = std::min(measures_ + 1, 4);
  parallel_for(threads, noise_.rows(), [&](int row, int /*worker*/) {
    for (int column = 0; column < noise_.columns(); ++column) {
      const Region block = block_at(row, column, frame);
      // What fills a hole is smooth, but not quite flat.
      const bool filled =
          !image.seen.empty() &&
          4 * (as_array(image.seen.view().crop(block)) == 0).count() > block.rows * block.columns;
      const float now = filled ? 0 : white_noise(frame.crop(block), 10);
      noise_(row, column) += (now - noise_(row, column)) / static_cast<float>(measures_);
    }
  });
  // Flat blocks are saturated or masked, and say nothing of the rest.
  sample_evenly(noise_, noise_.rows() * noise_.columns(), samples_);
  std::erase(samples_, 0.0F);
  usual_ = quantile(samples_, 0.4);
}

/// The block's noise, if it is higher than usual beyond doubt, and otherwise 0.
float NoiseMap::raised_noise(int row, int column) const {
  const int top = std::max(row - 1, 0), left = std::max(column - 1, 0);
  const auto near =
      as_array(noise_.view().crop({left, top, std::min(column + 2, noise_.columns()) - left,
                                   std::min(row + 2, noise_.rows()) - top}));
  if (near.mean() < 1.25F * usual_ && noise_(row, column) < 1.7F * usual_) return 0;
  // Where the noise changes within a block, its median hides the noisier part.
  return std::max(noise_(row, column), (near.mean() + 3 * near.maxCoeff()) / 4);
}

float NoiseMap::level(const Image& image, double norm, bool afresh, Plane& scores, int threads) {
  const ConstPlaneView frame = image.pixels;
  if (afresh || noise_.empty()) {
    noise_.assign(std::max(frame.rows / block_side, 1), std::max(frame.columns / block_side, 1), 0);
    frames_ = measures_ = 0;
  }
  if (frames_ == 0) measure(image, threads);
  frames_ = (frames_ + 1) % interval;
  if (as_array(noise_.view()).maxCoeff() < 1.25F * usual_) return 0;

  samples_.clear();
  for (int row = 0; row < noise_.rows(); ++row) {
    for (int column = 0; column < noise_.columns(); ++column) {
      if (raised_noise(row, column) > 0) continue;
      sample_evenly(scores.view().crop(block_at(row, column, frame)),
                    1 + 1024 / (noise_.rows() * noise_.columns()), scratch_);
      samples_.insert(samples_.end(), scratch_.begin(), scratch_.end());
    }
  }
  const double deviation = std::max<double>(
      robust_deviation(samples_, quantile(samples_, 0.5), scratch_), usual_ * norm);
  if (deviation == 0) return 0;
  parallel_for(threads, noise_.rows(), [&](int row, int /*worker*/) {
    for (int column = 0; column < noise_.columns(); ++column) {
      const double noise = raised_noise(row, column);
      const double extra =
          (noise * noise - double{usual_} * usual_) * std::pow(norm / deviation, 2);
      if (extra > 0.2)
        as_array(scores.view().crop(block_at(row, column, frame))) /=
            static_cast<float>(std::sqrt(1 + extra));
    }
  });
  return static_cast<float>(deviation);
}

}  // namespace faintly
