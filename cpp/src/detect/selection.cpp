#include "detect/selection.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "image/require.hpp"

namespace faintly {
namespace {

constexpr double lowest_binned = -14.5;
constexpr double bin_width = 0.08;

double least_score_for(const DetectorOptions& options) {
  require(!(options.threshold && options.false_alarms),
          "give a threshold or a number of false alarms, not both");
  require(options.false_alarms.value_or(1) > 0, "false alarms per frame must be above 0, not ",
          options.false_alarms.value_or(1));
  require(options.top.value_or(1) >= 1, "top must be at least 1, not ", options.top.value_or(1));
  if (options.false_alarms) return lowest_binned;
  const double probability = options.threshold.value_or(options.top ? 0.0 : 0.5);
  require(probability >= 0 && probability < 1,
          "the threshold is a probability, from 0 to below 1, not ", probability);
  return std::log(probability / (1 - probability));
}

double probability_of(double score) { return 1 / (1 + std::exp(-score)); }

}  // namespace

Selection::Selection(const DetectorOptions& options)
    : least_score_(least_score_for(options)),
      top_(options.top),
      false_alarms_(options.false_alarms) {}

std::optional<double> Selection::least_score() const {
  return top_ && std::isinf(least_score_) ? std::nullopt : std::optional(least_score_);
}

bool Selection::wants_more(std::size_t count) const {
  return !least_score() && std::cmp_less(count, top_.value_or(0));
}

void Selection::reset() { frames_ = 0; }

/// The lowest score above which recent frames held no more false alarms than are allowed, going by
/// their probabilities.
double Selection::affordable_score(const std::vector<Candidate>& candidates) {
  frames_ = std::min(frames_ + 1, 200);
  for (double& expected : expected_false_) expected *= 1 - 1.0 / frames_;
  for (const auto& candidate : candidates) {
    const double place = (candidate.detection.score - lowest_binned) / bin_width;
    if (place < 0) break;
    expected_false_[static_cast<int>(std::min(place, bins - 1.0))] +=
        probability_of(-candidate.detection.score) / frames_;
  }
  double allowed = false_alarms_.value_or(0);
  int bin = bins;
  while (bin > 0 && (allowed -= expected_false_[bin - 1]) >= 0) --bin;
  return lowest_binned + bin * bin_width;
}

void Selection::choose(const std::vector<Candidate>& candidates, std::vector<Detection>& out) {
  const double least = false_alarms_ ? affordable_score(candidates) : least_score_;
  out.clear();
  for (const auto& candidate : candidates) {
    if (candidate.detection.score < least || std::ssize(out) == top_) break;
    Detection& found = out.emplace_back(candidate.detection);
    found.label = candidate.label;
    found.probability = probability_of(found.score);
  }
}

}  // namespace faintly
