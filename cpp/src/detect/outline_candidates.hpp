#pragma once

#include <span>
#include <vector>

#include "detect/scorer.hpp"
#include "faintly/peaks.hpp"
#include "outline/figure.hpp"

namespace faintly {

/// Names and places the peaks, which come best first, and drops those that a better one explains.
/// `plain` is the score that is enough in one frame.
std::vector<Candidate> outline_candidates(std::span<const Peak> peaks,
                                          std::span<const outline::Figure> figures,
                                          const Image& image, const Scored& scored, float plain);

}  // namespace faintly
