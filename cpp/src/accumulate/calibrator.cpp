#include "faintly/calibrator.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <utility>

#include "image/eigen.hpp"
#include "image/noise.hpp"
#include "image/require.hpp"
#include "image/statistics.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();
constexpr double wanted_samples = 8192;  // They give the deviation to about 1%.
constexpr double tail_level = 0.002;
constexpr float gaussian_tail = 2.878F;  // In deviations, at that level.
constexpr float chance_excess = 1.1F;    // As much as sampling alone makes.
constexpr float highest_height = 6;

/// Forgets at the given rate, once there are enough frames to do so.
void follow(float& mean, float value, int frames, int span) {
  mean += (value - mean) / static_cast<float>(std::min(frames, span));
}

}  // namespace

Calibrator::Calibrator(float clutter_gain, int threads) : threads_(thread_count(threads)) {
  reset(clutter_gain);
}

void Calibrator::reset(std::optional<float> clutter_gain) {
  const float gain = clutter_gain.value_or(clutter_gain_);
  require(gain >= 0 && gain <= 1e6F, "clutter_gain must be from 0 to 1e6, not ", gain);
  clutter_gain_ = gain;
  frames_ = 0;
  bulk_ = tail_ = top_ = repetition_ = noise_share_ = 0;
  last_clipped_.clear();
}

/// Samples every `step`th row and column, and returns how many samples are of use. The rest are
/// NaN.
int Calibrator::sample(ConstPlaneView score, const LinearResponse& linear, int step, float flat) {
  const int down = ceil_div(score.rows, step);
  const int across = ceil_div(score.columns, step);
  const auto count = static_cast<std::size_t>(down) * across;
  const bool has_frame = !linear.frame.empty();
  scores_.resize(count);
  responses_.resize(has_frame ? count : 0);
  noise_.resize(has_frame ? count : 0);
  // A PSR goes on changing for a ring's width into a flat area, though its response does not.
  const bool derived = has_frame && linear.response.data != score.data;
  const Range span = derived ? range_of(linear.response, threads_) : Range{};
  const float flat_response = 2e-6F * (span.high - span.low);
  std::atomic<int> useful = 0;
  parallel_bands(threads_, down, [&](int first, int end) {
    int found = 0;
    for (int row = first; row < end; ++row) {
      const int y = row * step;
      const int other_y = neighbours(y, score.rows).second;
      auto index = static_cast<std::size_t>(row) * across;
      for (int x = 0; x < score.columns; x += step, ++index) {
        const float value = score(y, x);
        const auto changes = [&](ConstPlaneView plane, float least) {
          const float change =
              std::abs(plane(y, x) - plane(y, neighbours(x, score.columns).second)) +
              std::abs(plane(y, x) - plane(other_y, x));
          return change > least && std::isfinite(change);
        };
        const bool alive =
            changes(score, flat) && (!derived || changes(linear.response, flat_response));
        found += alive ? 1 : 0;
        scores_[index] = alive ? value : missing;
        if (!has_frame) continue;
        responses_[index] = alive ? linear.response(y, x) : missing;
        noise_[index] = alive ? noise_at(linear.frame, y, x) : missing;
      }
    }
    useful += found;
  });
  return useful;
}

/// The correlation of the sampled scores with the last frame's.
float Calibrator::repetition(float centre, float deviation) {
  std::swap(clipped_, last_clipped_);
  clipped_.resize(scores_.size());
  std::ranges::transform(scores_, clipped_.begin(), [&](float score) {
    return std::isnan(score) ? 0 : std::clamp((score - centre) / deviation, -3.0F, 3.0F);
  });
  if (frames_ == 1) return repetition_ = 0;
  if (last_clipped_.size() != clipped_.size()) return repetition_;
  const auto dot = [](const std::vector<float>& a, const std::vector<float>& b) {
    return as_vector(a).dot(as_vector(b));
  };
  const float now = dot(clipped_, last_clipped_) / std::max(dot(clipped_, clipped_), 1.0F);
  follow(repetition_, now, frames_ - 1, 4);
  // A frame that is nearly a copy must not wait for the running mean to notice.
  return std::clamp(now > 0.8F ? std::max(now, repetition_) : repetition_, 0.0F, 1.0F);
}

/// The share of white noise in the response's variance.
float Calibrator::noise_share(double noise, double all) {
  if (noise_.empty()) return 1;
  const double ratio = all > 0 ? std::min(noise / all, 1.2) : 0;
  follow(noise_share_, static_cast<float>(ratio * ratio), frames_, 4);
  return std::min(noise_share_, 1.0F);
}

Calibration Calibrator::update(ConstPlaneView score, const LinearResponse& linear) {
  require_frame_size(size_of(score));
  require(linear.frame.empty() || (size_of(linear.frame) == size_of(score) &&
                                   size_of(linear.response) == size_of(score)),
          "the frame and its response must have the scores' size, ", size_of(score));
  const Range range = range_of(score, threads_);
  const float flat = 2e-6F * (range.high - range.low);

  // An odd step keeps clear of the blocks of compressed video.
  const double pixels = static_cast<double>(score.rows) * score.columns;
  int step = static_cast<int>(std::sqrt(pixels / wanted_samples)) | 1;
  int useful = sample(score, linear, step, flat);
  while (useful < wanted_samples / 8 && step > 1) {
    step = step / 3 | 1;
    useful = sample(score, linear, step, flat);
  }
  if (useful == 0) return {.centre = std::isfinite(range.high) ? range.high : 0, .freshness = 0};

  frames_ = std::min(frames_ + 1, 1000);
  float centre = 0, bulk = 0, trough = 0, noise = 0, response = 0;
  parallel_for(threads_, 2, [&](int half, int /*worker*/) {
    if (half == 0) {
      centre = quantile(scores_, 0.5);
      bulk = std::max(robust_deviation(scores_, centre, scratch_), flat);
      trough = quantile(scores_, tail_level);
      return;
    }
    noise = robust_deviation(noise_, 0, noise_);
    if (!linear.without_background)
      response = robust_deviation(responses_, quantile(responses_, 0.5), responses_);
  });
  // Averaging steadies the deviation, but a jump of gain must be followed at once.
  const bool steady = std::abs(bulk - bulk_) < 0.15F * bulk_;
  follow(bulk_, bulk, steady ? frames_ : 1, 4);
  follow(tail_, (centre - trough) / (gaussian_tail * bulk), frames_, 8);
  const float excess = std::max(tail_ - chance_excess, 0.0F);
  const float deviation = bulk_ * (1 + clutter_gain_ * excess);
  follow(top_, (range.high - centre) / deviation, frames_, 16);

  const float repeated = repetition(centre, bulk);
  const float white =
      noise_share(noise * linear.filter_norm, linear.without_background ? bulk : response);
  const float fresh = std::min(1 - repeated, linear.without_background ? 1 : white);
  // A codec smooths noise into blotches, and moves them about, so they last longer than one place
  // shows.
  const float lasting = 1 + 3 * std::max(1 - 2 * white, 0.0F);
  return {.centre = centre,
          .deviation = deviation,
          .height = std::clamp(0.45F * top_, 2.0F, highest_height),
          .freshness = std::max(std::pow(1 - repeated, lasting), 0.5F / (1 + lasting)),
          .memory = frames_ > 1 ? fresh : 0,
          .excess = excess,
          .peak = range.high - centre,
          .noise = noise};
}

}  // namespace faintly
