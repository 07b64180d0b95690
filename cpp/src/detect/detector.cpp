#include "faintly/detector.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "detect/memory.hpp"
#include "detect/scorer.hpp"
#include "detect/suppression.hpp"
#include "image/require.hpp"
#include "image/threads.hpp"
#include "prepare/preparer.hpp"

namespace faintly {
namespace {

double least_score(const DetectorOptions& options) {
  const double probability = options.threshold.value_or(options.top ? 0.0 : 0.5);
  require(probability >= 0 && probability < 1,
          "the threshold is a probability, from 0 to below 1, not ", probability);
  require(options.top.value_or(1) >= 1, "top must be at least 1, not ", options.top.value_or(1));
  return std::log(probability / (1 - probability));
}

}  // namespace

class Detector::Chain {
 public:
  Chain(Model checked, DetectorOptions options)
      : model(std::move(checked)),
        least_score_(least_score(options)),
        top_(options.top),
        stills_(options.stills),
        threads_(thread_count(options.threads)),
        preparer_(std::move(options.mask), threads_) {
    for (const auto& target : model.targets) {
      states_.push_back({make_scorer(target, threads_), Memory(target, threads_)});
    }
  }

  std::vector<Detection> process(const FrameView& frame) {
    const Continuity continuity = preparer_.prepare(frame);
    if (continuity != Continuity::repeated) {
      try {
        detect(stills_ || continuity == Continuity::first);
      } catch (...) {
        preparer_.reset();  // Or the same frame again would pass for a repeat of a good one.
        throw;
      }
    }
    for (auto& detection : found_) detection.frame = frame_;
    ++frame_;
    return found_;
  }

  void reset() {
    preparer_.reset();
    frame_ = 0;
  }

  Model model;

 private:
  struct TargetState {
    std::unique_ptr<Scorer> scorer;
    Memory memory;
    Scored scored{};
    ConstPlaneView combined{};
  };

  void detect(bool afresh) {
    for (auto& [scorer, memory, scored, combined] : states_) {
      if (afresh) memory.reset();
      scorer->score(preparer_.image(), afresh, scored);
      combined =
          stills_ ? scored.scores.view() : memory.add_evidence(scored.scores, scored.calibration);
    }

    // The memory counts probable objects whatever is asked for, so that options change no score.
    collect(top_ ? 0 : std::min(least_score_, 0.0));
    for (std::size_t target = 0; target < states_.size(); ++target) {
      states_[target].memory.note_objects(
          static_cast<int>(std::ranges::count_if(candidates_, [&](const Candidate& c) {
            return c.target == target && c.detection.score >= 0;
          })));
    }
    // Low peaks are many, so `top` goes down to them only as far as it must.
    for (const double strength : {3.0, 2.0, -std::numeric_limits<double>::infinity()}) {
      if (!top_ || std::ssize(candidates_) >= *top_ || least_score_ >= 0) break;
      double least = least_score_;
      for (const auto& target : model.targets)
        least = std::max(least, target.score_map.score(strength));
      collect(std::min(least, 0.0));
    }

    found_.clear();
    for (auto& candidate : candidates_) {
      if (candidate.detection.score < least_score_ || std::ssize(found_) == top_) break;
      found_.push_back(std::move(candidate.detection));
    }
  }

  /// Gathers every target's peaks that reach a score, best first.
  void collect(double least) {
    candidates_.clear();
    for (std::size_t index = 0; index < states_.size(); ++index) {
      const ScoreMap& map = model.targets[index].score_map;
      const auto& [scorer, memory, scored, combined] = states_[index];
      const auto level =
          static_cast<float>(combined_score_for(map.strength(least), scored.calibration));
      for (Candidate& candidate : scorer->find(preparer_.image(), scored, combined, level)) {
        candidate.target = index;
        candidate.detection.score = map.score(strength_of(candidate.combined, scored.calibration));
        candidate.detection.probability = 1 / (1 + std::exp(-candidate.detection.score));
        candidates_.push_back(std::move(candidate));
      }
    }
    std::ranges::stable_sort(candidates_, std::greater(),
                             [](const Candidate& each) { return each.detection.score; });
    if (states_.size() == 1) return;
    // An object gets only the label that fits it best.
    suppress(candidates_, 0.5,
             [](const Candidate& a, const Candidate& b) { return a.target != b.target; });
  }

  double least_score_;
  std::optional<int> top_;
  bool stills_;
  int threads_;
  Preparer preparer_;
  std::vector<TargetState> states_;
  std::vector<Candidate> candidates_;
  std::vector<Detection> found_;
  std::int64_t frame_ = 0;
};

Detector::Detector(Model model, DetectorOptions options) {
  validate(model);
  chain_ = std::make_unique<Chain>(std::move(model), std::move(options));
}

Detector Detector::load(const std::filesystem::path& path, DetectorOptions options) {
  return Detector(Model::load(path), std::move(options));
}

Detector::Detector(Detector&& other) noexcept = default;
Detector& Detector::operator=(Detector&& other) noexcept = default;
Detector::~Detector() = default;

std::vector<Detection> Detector::process(const FrameView& frame) { return chain_->process(frame); }
void Detector::reset() { chain_->reset(); }
const Model& Detector::model() const { return chain_->model; }

}  // namespace faintly
