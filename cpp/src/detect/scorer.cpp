#include "detect/scorer.hpp"

#include "detect/filter_scorer.hpp"

namespace faintly {

std::unique_ptr<Scorer> make_scorer(const Target& target, int threads) {
  return std::make_unique<FilterScorer>(target, threads);
}

}  // namespace faintly
