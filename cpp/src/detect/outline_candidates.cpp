#include "detect/outline_candidates.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "detect/outline_persistence.hpp"
#include "detect/suppression.hpp"

namespace faintly {
namespace {

constexpr float explained_share = 0.4F;
constexpr double touching_gap = 4;  // Pixels between two boxes.

/// A figure at a peak.
struct Sighting {
  const outline::Figure* figure;
  int x, y;  // The anchor.
  Point centroid;
  float score;  // In this frame alone.
};

bool holds(const Detection& box, const Sighting& other) {
  return std::abs(other.x - box.x) <= box.width / 2 && std::abs(other.y - box.y) <= box.height / 2;
}

bool touch(const Detection& a, const Detection& b) {
  return std::abs(a.x - b.x) < (a.width + b.width) / 2 + touching_gap &&
         std::abs(a.y - b.y) < (a.height + b.height) / 2 + touching_gap;
}

/// The propagation gives the error's shape. It takes the edge points to be independent, and their
/// SNR saturates, so its size comes from the score, by a fit to simulated errors.
Covariance calibrated(Covariance propagated, float score) {
  const double signal = std::pow(std::clamp(score, 3.0F, 25.0F), 2);
  const double gain = 680 / signal, round = 1.8 / signal;
  return {gain * propagated.xx + round, gain * propagated.xy, gain * propagated.yy + round};
}

}  // namespace

std::vector<Candidate> outline_candidates(std::span<const Peak> peaks,
                                          std::span<const outline::Figure> figures,
                                          const Image& image, const Scored& scored, float plain) {
  std::vector<Candidate> candidates;
  std::map<std::pair<double, double>, Sighting> by_centre;
  for (const Peak& peak : peaks) {
    const auto x = static_cast<int>(std::lround(peak.x)), y = static_cast<int>(std::lround(peak.y));
    const outline::Figure& figure = figures[figure_at(scored, y, x)];
    const Detection box{.x = peak.x + figure.centre.x,
                        .y = peak.y + figure.centre.y,
                        .width = figure.width,
                        .height = figure.height};
    const Point centroid{peak.x + figure.centroid.x, peak.y + figure.centroid.y};
    by_centre.insert({{box.x, box.y}, {&figure, x, y, centroid, scored.scores(y, x)}});
    candidates.push_back({.detection = box, .label = figure.shape->name, .combined = peak.score});
  }
  const auto sighting = [&](const Candidate& each) -> const Sighting& {
    return by_centre.at({each.detection.x, each.detection.y});
  };

  suppress(candidates, 1.3, [&](const Candidate& better, const Candidate& worse) {
    const Sighting &first = sighting(better), &second = sighting(worse);
    // The rule of sequential thresholding.
    if (holds(better.detection, second) || holds(worse.detection, first)) return true;
    if (!touch(better.detection, worse.detection)) return false;
    // Other shapes fit parts of an object in every frame, so beside one the memory proves nothing,
    // and nor does a score that is made of that object's own edge.
    return second.score < plain || first.score * echo(*first.figure, *second.figure,
                                                      second.x - first.x, second.y - first.y) >
                                       explained_share * second.score;
  });

  for (Candidate& candidate : candidates) {
    const Sighting& seen = sighting(candidate);
    const Covariance propagated = centroid_covariance(*seen.figure, image.pixels, seen.centroid);
    candidate.detection.placement = {seen.centroid, seen.figure->pose,
                                     calibrated(propagated, seen.score)};
  }
  return candidates;
}

}  // namespace faintly
