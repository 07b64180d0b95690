#pragma once

#include <array>
#include <optional>
#include <vector>

#include "detect/scorer.hpp"
#include "faintly/detector.hpp"

namespace faintly {

/// Chooses which of a frame's candidates are reported, as the options ask.
class Selection {
 public:
  explicit Selection(const DetectorOptions& options);

  /// The score down to which candidates are needed, unless `top` alone decides.
  [[nodiscard]] std::optional<double> least_score() const;
  /// Whether so many candidates are too few for `top`, and lower ones would be taken.
  [[nodiscard]] bool wants_more(std::size_t count) const;

  /// The candidates come best first.
  void choose(const std::vector<Candidate>& candidates, std::vector<Detection>& out);
  void reset();

 private:
  double affordable_score(const std::vector<Candidate>& candidates);

  static constexpr int bins = 400;
  double least_score_;
  std::optional<int> top_;
  std::optional<double> false_alarms_;
  std::array<double, bins> expected_false_{};  // Per frame and by score, as a running mean.
  int frames_ = 0;
};

}  // namespace faintly
