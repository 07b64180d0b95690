#pragma once

#include <vector>

#include "faintly/plane.hpp"

namespace faintly {

struct Peak {
  double x = 0;
  double y = 0;
  float score = 0;  ///< The value of the highest pixel.
};

/// How far a peak must be the highest, along each axis.
struct PeakRadius {
  int x = 4;
  int y = 4;
};

/// The maxima that reach `threshold`, highest first, placed between pixels by a parabola.
///
/// A plateau gives one peak, at its middle. Of equal neighbours the first in raster order wins.
/// NaN is missing, and a constant plane has no peak.
std::vector<Peak> find_peaks(ConstPlaneView plane, float threshold, PeakRadius radius = {},
                             int threads = 0);
/// The same into `out`, whose memory is used again.
void find_peaks(ConstPlaneView plane, float threshold, PeakRadius radius, std::vector<Peak>& out,
                int threads = 0);

}  // namespace faintly
