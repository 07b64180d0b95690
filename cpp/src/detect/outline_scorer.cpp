#include "detect/outline_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "detect/outline_rescoring.hpp"
#include "detect/suppression.hpp"
#include "faintly/peaks.hpp"
#include "image/eigen.hpp"
#include "image/require.hpp"
#include "outline/planes.hpp"
#include "outline/sweep.hpp"

namespace faintly {
namespace {

using outline::Figure;

constexpr float faint_height = 3.5F;  // The z of an outline that needs the memory.
constexpr float rescored_height = 3.6F;
constexpr float explained_share = 0.4F;
// Fitted to simulated errors. The propagation takes neighbouring edge points to be independent.
constexpr double covariance_gain = 1;
constexpr double least_variance = 0;

class OutlineScorer final : public Scorer {
 public:
  OutlineScorer(const Outlines& outlines, int threads)
      : threads_(threads),
        figures_(outline::figures_of(outlines, threads)),
        log_figures_(std::log(static_cast<float>(figures_.size()))),
        sweep_(figures_, threads),
        calibrator_(0, threads) {}

  void score(const Image& image, bool afresh, Scored& out) override {
    const Size size = size_of(image.pixels);
    require_room(size);
    out.scores.resize(size.rows, size.columns);
    out.best.resize(size.rows, size.columns);
    field_.compute(image, outline::grey_level(image.pixels), threads_);
    sweep_.run(field_, out.scores, out.best);
    const float level = std::sqrt(rescored_height * rescored_height + 2 * log_figures_);
    rescore_peaks(field_, figures_, sweep_.spreads(), level, out, threads_);
    if (!image.seen.empty()) {
      auto scores = as_array(out.scores.view());
      scores = (as_array(image.seen.view()) != 0)
                   .select(scores, std::numeric_limits<float>::quiet_NaN());
    }

    // The calibrator tells how new the frame is. The best of N scores is no Gaussian, though: its
    // likelihood ratio is that of one figure, over N.
    if (afresh) calibrator_.reset();
    out.calibration = calibrator_.update(out.scores);
    out.calibration.centre = log_figures_ / faint_height;
    out.calibration.deviation = 1;
    out.calibration.height = faint_height;
  }

  std::vector<Candidate> find(const Image& image, const Scored& scored, ConstPlaneView combined,
                              float level) override {
    std::vector<Candidate> candidates;
    std::vector<Anchor> anchors;
    for (const Peak& peak : find_peaks(combined, level, {2, 2}, threads_)) {
      const auto x = static_cast<int>(std::lround(peak.x)),
                 y = static_cast<int>(std::lround(peak.y));
      const Figure& figure = figures_[scored.best(y, x)];
      // The frame's number is not yet needed, so it carries the anchor's through the suppression.
      candidates.push_back({.detection = {.frame = std::ssize(anchors),
                                          .x = peak.x + figure.centre.x,
                                          .y = peak.y + figure.centre.y,
                                          .width = figure.width,
                                          .height = figure.height,
                                          .label = figure.shape->name},
                            .combined = peak.score});
      anchors.push_back(
          {&figure, x, y, {peak.x + figure.centroid.x, peak.y + figure.centroid.y}, peak.score});
    }
    suppress(candidates, 1, [&](const Candidate& better, const Candidate& worse) {
      return explains(anchors[better.detection.frame], anchors[worse.detection.frame]);
    });
    for (Candidate& candidate : candidates) {
      candidate.detection.placement = place(anchors[candidate.detection.frame], image.pixels);
    }
    return candidates;
  }

 private:
  struct Anchor {
    const Figure* figure;
    int x, y;
    Point centroid;
    float score;

    [[nodiscard]] bool holds(const Anchor& other) const {
      return std::abs(other.x - x - figure->centre.x) <= figure->width / 2 &&
             std::abs(other.y - y - figure->centre.y) <= figure->height / 2;
    }
  };

  /// The rule of sequential thresholding, and beyond it a peak that is made of a better one's edge.
  static bool explains(const Anchor& better, const Anchor& worse) {
    return better.holds(worse) || worse.holds(better) ||
           better.score *
                   echo(*better.figure, *worse.figure, worse.x - better.x, worse.y - better.y) >
               explained_share * worse.score;
  }

  static Placement place(const Anchor& anchor, ConstPlaneView image) {
    const auto [xx, xy, yy] = centroid_covariance(*anchor.figure, image, anchor.centroid);
    return {anchor.centroid,
            anchor.figure->pose,
            {covariance_gain * xx + least_variance, covariance_gain * xy,
             covariance_gain * yy + least_variance}};
  }

  /// Each shape must fit in some pose.
  void require_room(Size frame) const {
    bool fits = false;
    for (auto figure = figures_.begin(); figure != figures_.end(); ++figure) {
      const Size size{static_cast<int>(std::lround(figure->height)),
                      static_cast<int>(std::lround(figure->width))};
      fits = fits || (size.rows <= frame.rows && size.columns <= frame.columns);
      if (figure + 1 != figures_.end() && figure[1].shape == figure->shape) continue;
      require(std::exchange(fits, false), "the shape '", figure->shape->name, "' is ", size,
              ", larger than the frame, ", frame);
    }
  }

  int threads_;
  std::vector<Figure> figures_;
  float log_figures_;
  outline::Field field_;
  outline::Sweep sweep_;
  Calibrator calibrator_;
};

}  // namespace

std::unique_ptr<Scorer> make_outline_scorer(const Outlines& outlines, int threads) {
  return std::make_unique<OutlineScorer>(outlines, threads);
}

}  // namespace faintly
