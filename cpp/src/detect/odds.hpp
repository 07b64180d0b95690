#pragma once

#include <vector>

#include "detect/scorer.hpp"

namespace faintly {

/// The strength down to which a frame's peaks may prove probable, whatever is asked for.
double strength_that_counts(const Scored& scored);

/// Scores one target's candidates in a frame, and puts the best first. `combined` is the plane
/// that they were found in.
void give_odds(const Target& target, const Scored& scored, ConstPlaneView combined,
               std::vector<Candidate>& candidates);

void sort_by_score(std::vector<Candidate>& candidates);

}  // namespace faintly
