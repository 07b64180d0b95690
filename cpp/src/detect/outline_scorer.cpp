#include "detect/outline_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <tuple>
#include <utility>

#include "detect/outline_candidates.hpp"
#include "detect/outline_persistence.hpp"
#include "detect/outline_rescoring.hpp"
#include "faintly/peaks.hpp"
#include "image/eigen.hpp"
#include "image/require.hpp"
#include "outline/planes.hpp"
#include "outline/sweep.hpp"

namespace faintly {
namespace {

using outline::Figure;

// Heights are in one figure's standard deviations.
constexpr float plain_height = 5.6F;  // One frame is enough.
constexpr float faint_height = 4;     // Assumed of an outline that needs the memory.
constexpr float rescored_height = 3.6F;
constexpr float lead_height = 2.9F;
constexpr float kept_height = 2.5F;  // A lead is dropped below this.
constexpr float lead_trust = 0.8F;  // The share of the charge for N figures that a lead is let off.

class OutlineScorer final : public Scorer {
 public:
  OutlineScorer(const Outlines& outlines, int threads)
      : threads_(threads),
        figures_(outline::figures_of(outlines, threads)),
        log_figures_(std::log(static_cast<float>(figures_.size()))),
        sweep_(figures_, threads),
        persistence_(threads) {}

  void score(const Image& image, bool afresh, Scored& out) override {
    const Size size = size_of(image.pixels);
    require_room(size);
    out.scores.resize(size.rows, size.columns);
    out.best.resize(size.rows, size.columns);
    field_.compute(image, outline::grey_level(image.pixels), threads_);
    sweep_.run(field_, out.scores, out.best);
    const Rescorer rescorer{field_, figures_, sweep_, threads_};
    rescorer.replace(leads_of(out, among_all(rescored_height), threads_), among_all(plain_height),
                     out);
    if (afresh) leads_.clear();
    leads_ = rescorer.follow(leads_, head_start(), kept_height, out);
    if (!image.seen.empty()) {
      auto scores = as_array(out.scores.view());
      scores = (as_array(image.seen.view()) != 0)
                   .select(scores, std::numeric_limits<float>::quiet_NaN());
    }

    out.calibration = persistence_.update(out, afresh, among_all(plain_height) + head_start());
    // The best of N scores is no Gaussian: its likelihood ratio is that of one figure, over N.
    out.calibration.centre = log_figures_ / faint_height;
    out.calibration.deviation = 1;
    out.calibration.height = faint_height;
    if (!afresh) add_leads(out);
  }

  void find(const Image& image, const Scored& scored, ConstPlaneView combined, float level,
            std::vector<Candidate>& out) override {
    auto peaks = find_peaks(combined, level, {2, 2}, threads_);
    for (Peak& peak : peaks) {
      const auto x = static_cast<int>(std::lround(peak.x)),
                 y = static_cast<int>(std::lround(peak.y));
      if (scored.best(y, x) >= standing_bit) peak.score = std::min(peak.score, scored.scores(y, x));
    }
    std::erase_if(peaks, [&](const Peak& peak) { return !(peak.score >= level); });
    std::ranges::sort(peaks, std::greater(),
                      [](const Peak& peak) { return std::tuple(peak.score, -peak.y, -peak.x); });
    const float plain = among_all(plain_height) + 2 * scored.calibration.memory * head_start();
    out = outline_candidates(peaks, figures_, image, scored, plain);
  }

 private:
  /// The height that the best of all the figures reaches as seldom as one figure reaches `height`.
  [[nodiscard]] float among_all(float height) const {
    return std::sqrt(height * height + 2 * log_figures_);
  }

  [[nodiscard]] float head_start() const { return lead_trust * log_figures_ / faint_height; }

  void add_leads(const Scored& scored) {
    std::ranges::copy(leads_of(scored, among_all(lead_height), threads_),
                      std::back_inserter(leads_));
    std::ranges::sort(leads_);
    leads_.erase(std::ranges::unique(leads_).begin(), leads_.end());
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
  Persistence persistence_;
  std::vector<Lead> leads_;
};

}  // namespace

std::unique_ptr<Scorer> make_outline_scorer(const Outlines& outlines, int threads) {
  return std::make_unique<OutlineScorer>(outlines, threads);
}

}  // namespace faintly
