#include "accumulate/predictor.hpp"

#include <algorithm>

#include "image/threads.hpp"

namespace faintly {
namespace {

// The rows of `factors_`.
enum Factor : std::uint8_t {
  zeros,
  ones,
  newcomers,
  survival,
  subclass_factor,
  state_factor,
  factor_count
};

// A smaller probability becomes 0, so that no slow, subnormal number arises from it.
constexpr float negligible = 1e-22F;

void resize_zeroed(Plane& plane, int rows, int columns) {
  if (size_of(plane) != Size{rows, columns}) plane.assign(rows, columns, 0);
}

}  // namespace

void Predictor::begin(const Prediction& prediction, const Motion& motion, Belief& belief, int first,
                      int end) {
  prediction_ = &prediction;
  motion_ = &motion;
  belief_ = &belief;
  end_ = end;
  reach_ = prediction.plain ? prediction.reach : std::min(prediction.reach, belief.size.rows);
  const int pad = ceil_div(prediction.margin, 16) * 16;
  if (pad != pad_) ring_ = padded_ = {};
  pad_ = pad;

  const int columns = belief.size.columns;
  const int spreads = static_cast<int>(prediction.spreads.size());
  resize_zeroed(ring_, (3 * reach_ + 1) * spreads, columns + 2 * pad_);
  resize_zeroed(padded_, 1, columns + 2 * pad_);
  mixed_.resize(2 * spreads, columns);
  totals_.resize(prediction.subclasses, columns);
  factors_.resize(factor_count, columns);
  std::fill_n(factors_.row(ones), columns, 1.0F);
  std::fill_n(factors_.row(zeros), columns, 0.0F);
  std::fill_n(factors_.row(newcomers), columns, motion.emergence.value);

  for (int y = first - reach_; y < std::min(first + reach_, end); ++y) load(y);
  for (int y = end; y < end + reach_; ++y) load(y);
}

float* Predictor::slot(int y, int spread) {
  const int depth = 2 * reach_ + 1;
  const int index = y < end_ ? y % depth : depth + y - end_;
  return ring_.row(index * static_cast<int>(prediction_->spreads.size()) + spread) + pad_;
}

void Predictor::sum_into(float* out, Upcoming upcoming) {
  weighted_sum(taps_, out, belief_->size.columns, upcoming);
  taps_.clear();
}

/// Prepares `survivors` for row `y`.
void Predictor::find_survival(int y) {
  const Rate& q = motion_->disappearance;
  if (q.map.empty()) {
    taps_.push_back({belief_->scale.row(y), 1 - q.value});
    sum_into(factors_.row(subclass_factor));
    return;
  }
  taps_.assign({{factors_.row(ones), 1}, {q.map.row(y), -1}});
  sum_into(factors_.row(survival));
  multiply_rows(factors_.row(survival), belief_->scale.row(y), factors_.row(subclass_factor),
                belief_->size.columns);
}

const float* Predictor::stored_row(int y, const Prediction::Spread& spread) {
  y = std::min(y, belief_->size.rows - 1);
  return spread.velocity == Prediction::all_velocities
             ? belief_->weight(y, spread.subclass)
             : belief_->prior(y, spread.subclass, spread.velocity);
}

/// Row `y` of (1 - q) Q, with zeros on each side. The spreads must be taken in order.
const float* Predictor::survivors(int y, const Prediction::Spread& spread) {
  const int columns = belief_->size.columns;
  if (spread.velocity == 0) {
    multiply_rows(belief_->ratio(y, spread.subclass), factors_.row(subclass_factor),
                  factors_.row(state_factor), columns);
  }
  const bool whole = spread.velocity == Prediction::all_velocities;
  multiply_rows(stored_row(y, spread), factors_.row(whole ? subclass_factor : state_factor),
                padded_.row(0) + pad_, columns, negligible);
  return padded_.row(0) + pad_;
}

Tap<float> Predictor::emergence(int y, int state) const {
  const Plane& map = motion_->emergence.map;
  return {map.empty() ? factors_.row(newcomers) : map.row(y), prediction_->emergence_shares[state]};
}

/// Convolves row `y` of each spread along itself.
void Predictor::load(int y) {
  if (y < 0 || y >= belief_->size.rows) return;
  find_survival(y);
  int index = 0;
  for (const auto& spread : prediction_->spreads) {
    const float* row = survivors(y, spread);
    for (const auto& read : spread.across) taps_.push_back({row + read.dx, read.weight});
    sum_into(slot(y, index++), {stored_row(y + 1, spread)});
  }
}

/// Makes row `y` of P for each subclass and, in the belief, for each velocity.
void Predictor::predict(int y) {
  const Prediction& prediction = *prediction_;
  if (y + reach_ < end_) load(y + reach_);

  const int velocities = prediction.velocities;
  const int spreads = static_cast<int>(prediction.spreads.size());
  const int states = prediction.subclasses * velocities;
  const int last_step = static_cast<int>(prediction.mixtures.size());
  // Steps write to the two halves of `mixed_` in turn. The jumps' rows stay in the first half.
  const auto step_row = [&](int step, int index) {
    return mixed_.row(index < states ? step % 2 * spreads + index : index);
  };
  const auto finish = [&](int step, int index, Upcoming upcoming = {}) {
    if (step < last_step) return sum_into(step_row(step, index), upcoming);
    taps_.push_back(emergence(y, index));
    sum_into(velocities == 1 ? totals_.row(index)
                             : belief_->prior(y, index / velocities, index % velocities),
             upcoming);
  };

  for (int index = 0; index < spreads; ++index) {
    for (const auto& read : prediction.spreads[index].down) {
      const int from = y + read.dy;
      if (from >= 0 && from < belief_->size.rows)
        taps_.push_back({slot(from, index) + read.dx, read.weight});
    }
    finish(0, index, {index < prediction.subclasses ? rows_[index].log_ratio : nullptr});
  }
  for (int step = 1; step <= last_step; ++step) {
    for (int state = 0; state < states; ++state) {
      for (const auto& share : prediction.mixtures[step - 1][state]) {
        taps_.push_back({step_row(step - 1, share.from), share.weight});
      }
      finish(step, state);
    }
  }
  for (int subclass = 0; velocities > 1 && subclass < prediction.subclasses; ++subclass) {
    for (int velocity = 0; velocity < velocities; ++velocity)
      taps_.push_back({belief_->prior(y, subclass, velocity), 1});
    sum_into(totals_.row(subclass));
  }
}

PendingConvolution Predictor::pending(int y, int subclass) {
  const Prediction::Spread& spread = prediction_->spreads[subclass];
  PendingConvolution convolution{.taps = 2 * reach_ + 1, .emergence = emergence(y, subclass)};
  if (y + reach_ < end_) convolution.source = survivors(y + reach_, spread);
  for (const auto& read : spread.across) convolution.across[reach_ + read.dx] = read.weight;
  for (const auto& read : spread.down) convolution.down[reach_ + read.dy] = read.weight;
  for (int from = y - reach_; from <= y + reach_; ++from) {
    const bool inside = from >= 0 && from < belief_->size.rows;
    convolution.rows[from - y + reach_] = inside ? slot(from, subclass) : factors_.row(zeros);
  }
  return convolution;
}

bool Predictor::advance(int y, std::span<const ConstPlaneView> log_ratios, float limit,
                        TotalRows totals, std::span<const PlaneView> posterior) {
  const auto [rows, columns] = belief_->size;
  rows_.clear();
  for (int subclass = 0; subclass < belief_->subclasses; ++subclass) {
    rows_.push_back({totals_.row(subclass), log_ratios[subclass].row(y),
                     belief_->velocities > 1 ? belief_->ratio(y, subclass) : nullptr,
                     belief_->weight(y, subclass)});
  }
  std::fill_n(totals.prior, columns, 0.0F);
  std::fill_n(totals.weight, columns, 0.0F);

  bool clipped = false;
  if (!prediction_->plain) {
    predict(y);
    for (const auto& subclass : rows_) clipped |= weigh(subclass, limit, totals, columns);
    return clipped;
  }
  if (y + reach_ < end_) find_survival(y + reach_);
  for (int subclass = 0; subclass < belief_->subclasses; ++subclass) {
    PendingConvolution convolution = pending(y, subclass);
    convolution.upcoming = {stored_row(y + reach_ + 1, prediction_->spreads[subclass]),
                            log_ratios[subclass].row(std::min(y + 1, rows - 1)),
                            posterior.empty() ? totals.prior : posterior[subclass].row(y)};
    clipped |= predict_and_weigh(convolution, rows_[subclass], limit, totals, columns);
  }
  return clipped;
}

}  // namespace faintly
