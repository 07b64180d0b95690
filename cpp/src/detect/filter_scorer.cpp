#include "detect/filter_scorer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "detect/suppression.hpp"
#include "faintly/peaks.hpp"
#include "image/eigen.hpp"
#include "image/require.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

constexpr double sidelobe_height = 0.35;
constexpr double sidelobe_reach = 1.5;  // In box sizes: the template is larger than the box.

PeakRadius radius_for(const Target& target) {
  const auto along = [](double side) {
    return std::max(static_cast<int>(std::lround(0.4 * side)), 2);
  };
  return {along(target.width), along(target.height)};
}

/// Near an edge the mirror shows a filter the same noise twice, which would breed false peaks
/// there. This gives, for each of `count` rows, the filter's norm over that of its folded copy.
std::vector<float> edge_gains(const Array<double>& weights, int count) {
  const int rows = static_cast<int>(weights.rows());
  std::vector<float> gains(count, 1);
  for (int y = 0; y < count; ++y) {
    const int top = y - rows / 2;
    if (top >= 0 && top + rows <= count) continue;
    Array<double> folded = Array<double>::Zero(2 * Eigen::Index{rows}, weights.cols());
    const int first = std::max(top - rows / 2, 0);
    for (int row = top; row < top + rows; ++row) {
      const int seen = row < 0 ? -1 - row : std::min(row, 2 * count - 1 - row);
      folded.row(seen - first) += weights.row(row - top);
    }
    // An odd filter all but cancels itself at the edge, and what is left must not be blown up.
    gains[y] = static_cast<float>(std::min(weights.matrix().norm() / folded.matrix().norm(), 1.4));
  }
  return gains;
}

}  // namespace

FilterScorer::FilterScorer(const Target& target, int threads)
    : target_(target),
      threads_(threads),
      bank_({target.filter}, threads),
      calibrator_(target.clutter_gain, threads),
      filter_norm_(as_array(target.filter.weights.view()).matrix().norm()) {}

void FilterScorer::level_edges(const Mask& seen, Plane& scores) {
  const Size size = size_of(scores);
  if (std::ssize(row_gains_) != size.rows || std::ssize(column_gains_) != size.columns) {
    const auto weights = as_array(target_.filter.weights.view());
    row_gains_ = edge_gains(weights, size.rows);
    column_gains_ = edge_gains(weights.transpose(), size.columns);
  }
  const int margin = target_.filter.columns() / 2;
  parallel_bands(threads_, size.rows, [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      float* row = scores.row(y);
      const float gain = row_gains_[y];
      for (int x = 0; gain != 1 && x < size.columns; ++x) row[x] *= gain;
      for (int x = 0; x < margin; ++x) row[x] *= column_gains_[x];
      for (int x = size.columns - margin; x < size.columns; ++x) row[x] *= column_gains_[x];
      for (int x = 0; !seen.empty() && x < size.columns; ++x) {
        row[x] = seen(y, x) != 0 ? row[x] : std::numeric_limits<float>::quiet_NaN();
      }
    }
  });
}

void FilterScorer::score(const Image& image, bool afresh, Scored& out) {
  const auto [rows, columns] = size_of(image.pixels);
  Plane& response = target_.filter.scoring == Scoring::raw ? out.scores : response_;
  out.scores.resize(rows, columns);
  response.resize(rows, columns);
  bank_.score(image, std::array{out.scores.view()}, std::array{response.view()});
  level_edges(image.seen, out.scores);
  if (afresh) calibrator_.reset();
  out.calibration = calibrator_.update(out.scores, {image.pixels, response, filter_norm_});
}

std::vector<Candidate> FilterScorer::find(const Image& /*image*/, const Scored& scored,
                                          ConstPlaneView combined, float level) {
  // The anchor of an even template lies half a pixel past its centre.
  const double dx = target_.filter.columns() % 2 == 0 ? -0.5 : 0;
  const double dy = target_.filter.rows() % 2 == 0 ? -0.5 : 0;
  std::vector<Candidate> candidates;
  for (const Peak& peak : find_peaks(combined, level, radius_for(target_), threads_)) {
    candidates.push_back({.detection = {.x = peak.x + dx,
                                        .y = peak.y + dy,
                                        .width = target_.width,
                                        .height = target_.height,
                                        .label = target_.label},
                          .combined = peak.score});
  }
  const auto rise = [&](const Detection& found) {
    return scored.scores(static_cast<int>(std::lround(found.y - dy)),
                         static_cast<int>(std::lround(found.x - dx))) -
           scored.calibration.centre;
  };
  suppress(candidates, sidelobe_reach, [&](const Candidate& better, const Candidate& worse) {
    return rise(worse.detection) < sidelobe_height * rise(better.detection);
  });
  return candidates;
}

}  // namespace faintly
