#pragma once

#include <optional>
#include <vector>

#include "detect/scorer.hpp"
#include "faintly/peaks.hpp"

namespace faintly {

/// From the frame's pixels to the binned ones.
inline double to_binned(double position, int binning) { return (position + 0.5) / binning - 0.5; }

const Recipe& recipe_of(const Target& target, const Scored& scored);

/// The appearance that scored highest at a place in the frame's pixels.
const Appearance& appearance_at(const Target& target, const Scored& scored, double x, double y);

/// Turns the peaks of a target's filters into boxes, without their side lobes.
class FilterPeaks {
 public:
  FilterPeaks(const Target& target, std::optional<double> min_distance, int threads)
      : target_(target), min_distance_(min_distance), threads_(threads) {}

  /// As Scorer::find, but for the log odds. `background` is its response, and may be empty.
  void find(const Scored& scored, ConstPlaneView combined, ConstPlaneView background, float level,
            std::vector<Candidate>& out);

 private:
  [[nodiscard]] PeakRadius radius_for(double trust) const;
  [[nodiscard]] Candidate candidate_at(const Scored& scored, ConstPlaneView background,
                                       const Peak& peak) const;

  const Target& target_;
  std::optional<double> min_distance_;
  int threads_;
  std::vector<Peak> peaks_;
};

}  // namespace faintly
