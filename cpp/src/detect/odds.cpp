#include "detect/odds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "detect/filter_peaks.hpp"
#include "detect/memory.hpp"
#include "detect/suppression.hpp"
#include "detect/verification.hpp"

namespace faintly {
namespace {

/// Mixes the log odds of a peak's strength with the verifier's.
double blended(double of_strength, double verified, double trust) {
  if (trust == 0 || trust == 1) return trust == 0 ? of_strength : verified;
  // Strength grows without bound, and would drown the verifier at any trust below 1.
  const double doubt = 1 - trust;
  const double scale = 2 * doubt / trust;
  return trust * verified +
         doubt * (of_strength > 0 ? scale * std::log1p(of_strength / scale) : of_strength);
}

/// The lowest score on the way from one peak to the other, as a share of the second's.
double saddle(const Target& target, const Scored& scored, ConstPlaneView combined,
              const Detection& from, const Candidate& to) {
  double lowest = to.combined;
  for (const double share : {0.3, 0.4, 0.5, 0.6, 0.7}) {
    const auto index = [&](double a, double b, int count) {
      const double place = to_binned(std::lerp(a, b, share), target.binning);
      return std::clamp(static_cast<int>(std::lround(place)), 0, count - 1);
    };
    lowest = std::fmin(lowest, combined(index(from.y, to.detection.y, combined.rows),
                                        index(from.x, to.detection.x, combined.columns)));
  }
  return (lowest - scored.calibration.centre) / (to.combined - scored.calibration.centre);
}

/// An object that is larger than the examples, or of another shape, gives several peaks.
void doubt_second_peaks(const Target& target, const Scored& scored, ConstPlaneView combined,
                        std::vector<Candidate>& candidates) {
  const double reach = 1.5;  // In boxes.
  suppress(candidates, reach, [&](const Candidate& better, Candidate& worse) {
    const Detection &a = better.detection, &b = worse.detection;
    if (a.score < 0) return false;
    const double apart = std::hypot((a.x - b.x) / a.width, (a.y - b.y) / a.height);
    const double joined = saddle(target, scored, combined, a, worse);
    worse.overlap = std::max(worse.overlap, std::clamp((reach - apart) / 0.4, 0.0, 1.0) *
                                                std::clamp((joined - 0.2) / 0.3, 0.0, 1.0));
    return false;
  });
  for (Candidate& each : candidates) {
    double& score = each.detection.score;
    if (score > 0) score *= std::pow(0.1, each.overlap);
  }
}

}  // namespace

double strength_that_counts(const Scored& scored) {
  return scored.trust > 0 ? least_verified_strength : std::numeric_limits<double>::infinity();
}

void sort_by_score(std::vector<Candidate>& candidates) {
  std::ranges::sort(candidates, {}, [](const Candidate& each) {
    const Detection& found = each.detection;
    return std::tuple(-found.score, each.target, found.y, found.x);
  });
}

void give_odds(const Target& target, const Scored& scored, ConstPlaneView combined,
               std::vector<Candidate>& candidates) {
  for (Candidate& each : candidates) {
    const double strength = strength_of(each.combined, scored.calibration);
    each.detection.score = blended(target.score_map.score(strength), each.log_odds, scored.trust);
  }
  sort_by_score(candidates);
  if (target.outlines) return;
  doubt_second_peaks(target, scored, combined, candidates);
  sort_by_score(candidates);
}

}  // namespace faintly
