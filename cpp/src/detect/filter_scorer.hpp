#pragma once

#include <vector>

#include "detect/scorer.hpp"
#include "faintly/bank.hpp"

namespace faintly {

/// Scores by correlation, so that the scores of empty ground are alike everywhere.
class FilterScorer final : public Scorer {
 public:
  FilterScorer(const Target& target, int threads);

  void score(const Image& image, bool afresh, Scored& out) override;
  std::vector<Candidate> find(const Image& image, const Scored& scored, ConstPlaneView combined,
                              float level) override;

 private:
  void level_edges(const Mask& seen, Plane& scores);

  const Target& target_;
  int threads_;
  Bank bank_;
  Calibrator calibrator_;
  double filter_norm_;
  Plane response_;
  std::vector<float> row_gains_, column_gains_;
};

}  // namespace faintly
