#pragma once

#include <span>
#include <vector>

#include "faintly/plane.hpp"

namespace faintly {

struct Normal {
  double mean = 0;
  double deviation = 1;
};

/// The scores of N filters as fitted to labelled frames. Filter j belongs to subclass j.
struct ScoreDistributions {
  std::vector<Normal> empty{};                 ///< [j]: filter j where there is no object.
  std::vector<std::vector<Normal>> objects{};  ///< [j][k]: filter j on subclass k.
  /// Multiplies the ratios of all filters, as if they were independent. Similar filters then
  /// count the same evidence several times, so by default a subclass has its own filter's alone.
  bool joint = false;
};

/// log L of each subclass, from each filter's scores. A ratio of two normal densities turns back
/// in one tail, and is held at its turning point there. NaN scores say nothing.
void log_ratios(std::span<const ConstPlaneView> scores, const ScoreDistributions& distributions,
                std::span<const PlaneView> out, int threads = 0);

}  // namespace faintly
