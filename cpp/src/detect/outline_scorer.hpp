#pragma once

#include <memory>

#include "detect/scorer.hpp"
#include "faintly/outlines.hpp"

namespace faintly {

/// Scores all the poses of all the shapes as one plane, that of the best. The outlines must
/// outlive the scorer.
std::unique_ptr<Scorer> make_outline_scorer(const Outlines& outlines, int threads);

}  // namespace faintly
