#pragma once

#include <span>

#include "detect/scorer.hpp"
#include "outline/figure.hpp"

namespace faintly {

/// Around each peak of the sketches' scores that reaches `level`, puts exact scores in their place.
/// That of an outline which the frame's edge cuts is raised to the same spread as a whole one's.
void rescore_peaks(const outline::Field& field, std::span<const outline::Figure> figures,
                   std::span<const float> spreads, float level, Scored& scored, int threads);

}  // namespace faintly
