#include "detect/odds.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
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

/// How far the plane is above empty ground at a place in the frame's pixels. NaN outside it.
double rise_at(const Target& target, const Scored& scored, ConstPlaneView plane, Point place) {
  const double x = to_binned(place.x, target.binning) + 0.5,
               y = to_binned(place.y, target.binning) + 0.5;
  if (!(x >= 0 && y >= 0 && x < plane.columns && y < plane.rows)) return std::nan("");
  return plane(static_cast<int>(y), static_cast<int>(x)) - scored.calibration.centre;
}

/// The lowest score on the way from one peak to the other, as a share of the second's.
double saddle(const Target& target, const Scored& scored, ConstPlaneView combined,
              const Detection& from, const Candidate& to) {
  const double height = to.combined - scored.calibration.centre;
  double lowest = height;
  for (const double share : {0.3, 0.4, 0.5, 0.6, 0.7}) {
    const Point place{std::lerp(from.x, to.detection.x, share),
                      std::lerp(from.y, to.detection.y, share)};
    lowest = std::fmin(lowest, rise_at(target, scored, combined, place));
  }
  return lowest / height;
}

/// Whether a peak is only the place that something of the opposite sign has left, the ridge along
/// an edge, or the rim of a far deeper trough.
bool is_side_effect(const Target& target, const Scored& scored, const Candidate& candidate) {
  constexpr int directions = 24;
  const Detection& found = candidate.detection;
  const double chance = std::lerp(double{scored.calibration.deviation}, scored.noise, scored.trust);
  if (candidate.rise > 5 * chance && std::abs(candidate.borrowed - 1) < 0.2) return true;
  const double ridge = std::max(0.5 * candidate.rise, 2.5 * chance);
  const double trough = -std::max(2.5 * candidate.rise, 5 * chance);
  static const auto ways = [] {
    std::array<Point, directions> all{};
    for (int index = 0; index < directions; ++index) {
      const double angle = 2 * std::numbers::pi * index / directions;
      all[index] = {std::cos(angle), std::sin(angle)};
    }
    return all;
  }();
  for (const Point way : ways) {
    const Point step{found.width * way.x, found.height * way.y};
    bool on_ridge = true;
    for (const double boxes : {0.6, 1.0, 1.4, 1.8, 2.2}) {
      const double rise = rise_at(target, scored, scored.scores,
                                  {found.x + boxes * step.x, found.y + boxes * step.y});
      if (boxes < 1.5 && rise < trough) return true;
      on_ridge = on_ridge && rise > ridge;
      if (!on_ridge && boxes > 1.2) break;
    }
    if (on_ridge) return true;
  }
  return false;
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
  for (Candidate& each : candidates) {
    double& score = each.detection.score;
    if (score >= 0 && is_side_effect(target, scored, each)) score = -2 - 1 / (1 + score);
  }
  doubt_second_peaks(target, scored, combined, candidates);
  sort_by_score(candidates);
}

}  // namespace faintly
