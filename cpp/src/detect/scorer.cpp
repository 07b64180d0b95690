#include "detect/scorer.hpp"

#include "detect/filter_scorer.hpp"
#include "detect/outline_scorer.hpp"

namespace faintly {

std::unique_ptr<Scorer> make_scorer(const Target& target, const Backdrop& backdrop,
                                    std::optional<double> min_distance, int threads) {
  if (target.outlines) return make_outline_scorer(*target.outlines, threads);
  return std::make_unique<FilterScorer>(target, backdrop, min_distance, threads);
}

}  // namespace faintly
