#include "detect/outline_persistence.hpp"

#include <algorithm>
#include <cmath>

#include "image/eigen.hpp"
#include "image/statistics.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

constexpr int span = 16;  // Frames.
// The share of the scores' variance that repeats: as much as a few still objects give, and as much
// as calls for the whole remedy.
constexpr float harmless = 0.015F;
constexpr float cluttered = 0.04F;
constexpr float standing_excess = 1.2F;

void mark_row(const float* usual, float level, std::uint16_t* best, int count) {
  for (int x = 0; x < count; ++x) best[x] += usual[x] > level ? standing_bit : 0;
}

void discount_row(float* scores, float* usual, int count, float mean, float weight, float plain,
                  float rate) {
  for (int x = 0; x < count; ++x) {
    const float score = scores[x];
    const float excess = usual[x] > mean ? usual[x] - mean : 0;
    scores[x] = score - (score < plain ? weight : 0) * excess;
    // A plain object must leave no long shadow, and a missing pixel none at all.
    const float entered = score < plain ? score : (score >= plain ? plain : mean);
    usual[x] += rate * (entered - usual[x]);
  }
}

}  // namespace

Calibration Persistence::update(Scored& scored, bool afresh, float plain) {
  const PlaneView scores = scored.scores;
  if (afresh) {
    calibrator_.reset();
    frames_ = 0;
    repeated_ = 0;
    return {};
  }
  // The scores sink towards the frame's edges, which must not pass for repetition.
  const int step = std::min(scores.rows * scores.columns / 20000, scores.rows) | 1;
  const int gap = std::min(4, scores.columns - 1);
  const ConstPlaneView sample{scores.data, ceil_div(scores.rows, step), scores.columns,
                              scores.stride * step};
  changes_.resize(sample.rows, sample.columns - gap);
  as_array(changes_.view()) = as_array(sample).leftCols(changes_.columns()) -
                              as_array(sample).rightCols(changes_.columns());
  const Calibration calibration = calibrator_.update(changes_);

  if (frames_ == 0) usual_.assign(scores.rows, scores.columns, 0);
  frames_ = std::min(frames_ + 1, span);
  if (frames_ > 1) {
    repeated_ += (1 - calibration.freshness - repeated_) / static_cast<float>(frames_ - 1);
  }
  const Totals totals = totals_of(sample, 0);
  const auto mean = static_cast<float>(totals.sum / std::max(totals.count, 1.0));
  const float weight = std::clamp((repeated_ - harmless) / (cluttered - harmless), 0.0F, 1.0F);
  parallel_bands(threads_, scores.rows, [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      if (weight > 0.5F) {
        mark_row(usual_.row(y), mean + standing_excess, scored.best.row(y), scores.columns);
      }
      discount_row(scores.row(y), usual_.row(y), scores.columns, mean, weight, plain,
                   1 / static_cast<float>(frames_));
    }
  });
  return calibration;
}

}  // namespace faintly
