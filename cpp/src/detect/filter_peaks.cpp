#include "detect/filter_peaks.hpp"

#include <algorithm>
#include <cmath>

#include "detect/suppression.hpp"

namespace faintly {
namespace {

constexpr double sidelobe_height = 0.25;
constexpr double sidelobe_reach = 1.5;  // In box sizes: the template is larger than the box.
constexpr double same_place = 0.65;     // In box sizes, for the peaks of two appearances.

template <class T>
T nearest(View<const T> grid, double x, double y, int binning) {
  const auto index = [binning](double position, int count) {
    return std::clamp(static_cast<int>(std::floor(to_binned(position, binning) + 0.501)), 0,
                      count - 1);
  };
  return grid(index(y, grid.rows), index(x, grid.columns));
}

}  // namespace

const Recipe& recipe_of(const Target& target, const Scored& scored) {
  return scored.moving ? target.moving : target.still;
}

const Appearance& appearance_at(const Target& target, const Scored& scored, double x, double y) {
  return recipe_of(target, scored)
      .appearances[scored.best.empty() ? 0 : nearest(scored.best.view(), x, y, target.binning)];
}

/// Noise splits one object's peak, while a clear frame can show two that are close.
PeakRadius FilterPeaks::radius_for(double trust) const {
  const auto along = [&](double side) {
    const double usual = std::max((0.5 * (1 - trust) + 0.28 * trust) * side, 2.0);
    const double radius = std::min(usual, 0.7 * min_distance_.value_or(2 * usual));
    return std::max(static_cast<int>(std::lround(radius / target_.binning)), 1);
  };
  return {along(target_.width), along(target_.height)};
}

Candidate FilterPeaks::candidate_at(const Scored& scored, ConstPlaneView background,
                                    const Peak& peak) const {
  const int binning = target_.binning;
  const double x = (peak.x + 0.5) * binning - 0.5, y = (peak.y + 0.5) * binning - 0.5;
  const auto& [filter, width, height] = appearance_at(target_, scored, x, y);
  // The anchor of an even template lies half a pixel past its centre.
  const auto centred = [binning](double position, int side) {
    return side % 2 == 0 ? position - 0.5 * binning : position;
  };
  const float score = nearest(scored.scores.view(), x, y, binning);
  const double rise = std::isnan(score) ? 0 : score - scored.calibration.centre;
  return {
      .detection = {.x = centred(x, filter.columns()),
                    .y = centred(y, filter.rows()),
                    .width = width,
                    .height = height},
      .label = target_.label,
      .combined = peak.score,
      .rise = rise,
      .fit = rise * binning / scored.norm,
      .borrowed = background.empty() || rise <= 0 ? 0 : -nearest(background, x, y, binning) / rise};
}

void FilterPeaks::find(const Scored& scored, ConstPlaneView combined, ConstPlaneView background,
                       float level, std::vector<Candidate>& out) {
  find_peaks(combined, level, radius_for(scored.trust), peaks_, threads_);
  out.clear();
  for (const Peak& peak : peaks_) out.push_back(candidate_at(scored, background, peak));
  suppress(out, sidelobe_reach, [&](const Candidate& better, const Candidate& worse) {
    if (worse.fit < sidelobe_height * better.fit) return true;
    const Detection &a = better.detection, &b = worse.detection;
    return !min_distance_ && std::abs(a.x - b.x) < same_place * a.width &&
           std::abs(a.y - b.y) < same_place * a.height &&
           &appearance_at(target_, scored, a.x, a.y) != &appearance_at(target_, scored, b.x, b.y);
  });
}

}  // namespace faintly
