#include "detect/chain.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "detect/odds.hpp"
#include "detect/suppression.hpp"
#include "image/require.hpp"
#include "image/threads.hpp"
#include "prepare/spikes.hpp"

namespace faintly {
namespace {

/// With less weight on memory than this, later frames would change next to nothing.
constexpr float least_memory = 0.15F;
constexpr double infinity = std::numeric_limits<double>::infinity();

bool is_above_spikes(const Target& target) {
  return std::min(target.width, target.height) >= least_side_without_spikes;
}

/// An object gets one label: of those that find it probable, the one whose shape fits best.
void choose_labels(std::vector<Candidate>& candidates) {
  std::ranges::sort(candidates, {}, [](const Candidate& each) {
    const Detection& found = each.detection;
    return std::tuple(found.score < 0, found.score < 0 ? -found.score : -each.fit, each.target,
                      found.y, found.x);
  });
  suppress(candidates, 0.5,
           [](const Candidate& a, const Candidate& b) { return a.target != b.target; });
  sort_by_score(candidates);
}

void keep_apart(std::vector<Candidate>& candidates, double distance) {
  double smallest = infinity;
  for (const Candidate& each : candidates)
    smallest = std::min({smallest, each.detection.width, each.detection.height});
  suppress(candidates, distance / smallest, [distance](const Candidate& a, const Candidate& b) {
    return std::hypot(a.detection.x - b.detection.x, a.detection.y - b.detection.y) < distance;
  });
}

}  // namespace

Detector::Chain::Chain(Model checked, DetectorOptions options)
    : model(std::move(checked)),
      selection_(options),
      min_distance_(options.min_distance),
      lag_(options.lag),
      stills_(options.stills),
      preparer_({std::move(options.mask), stills_, model.uses_background(),
                 std::ranges::all_of(model.targets, is_above_spikes),
                 thread_count(options.threads)}) {
  const int threads = thread_count(options.threads);
  for (const auto& target : model.targets) {
    seekers_.push_back({make_scorer(target, preparer_.backdrop(), min_distance_, threads),
                        Memory(target, threads)});
  }
}

std::vector<Detection> Detector::Chain::process(const FrameView& frame) {
  take_in(frame);
  // Answering half the waiting frames at once means looking back over each only twice.
  const std::size_t waiting = pending_.size();
  if (answers_.empty() && std::cmp_greater(waiting, lag_)) answer((waiting + 1) / 2);
  if (stills_) answer(pending_.size());
  const bool due = std::cmp_greater(pending_.size() + answers_.size(), lag_);
  std::vector<Detection> found = due ? next_answer() : std::vector<Detection>();
  if (learns_) preparer_.learn(occupied_);
  return found;
}

void Detector::Chain::preview(const FrameView& frame) {
  require(!started_, "a preview must come before the first frame, or after a reset");
  if (preparer_.prepare(frame).continuity != Continuity::repeated) preparer_.learn({});
}

std::vector<Detection> Detector::Chain::flush() {
  answer(pending_.size());
  std::vector<Detection> found;
  while (!answers_.empty()) std::ranges::move(next_answer(), std::back_inserter(found));
  return found;
}

void Detector::Chain::reset() {
  preparer_.reset();
  selection_.reset();
  pending_.clear();
  answers_.clear();
  frame_ = 0;
  started_ = false;
}

std::vector<Detection> Detector::Chain::next_answer() {
  std::vector<Detection> found = std::move(answers_.front());
  answers_.erase(answers_.begin());
  for (auto& detection : found) detection.frame = frame_;
  ++frame_;
  return found;
}

void Detector::Chain::take_in(const FrameView& frame) {
  Pending next{preparer_.prepare(frame), {}};
  Scene& scene = next.scene;
  learns_ = scene.continuity != Continuity::repeated;
  if (!started_) scene = {.image = scene.image};
  if (scene.continuity == Continuity::first) occupied_.clear();
  if (scene.continuity != Continuity::repeated) {
    if (spare_.empty()) spare_.emplace_back(seekers_.size());
    next.targets = std::move(spare_.back());
    spare_.pop_back();
  }
  try {
    for (std::size_t index = 0; index < next.targets.size(); ++index) {
      auto& [scored, recollection] = next.targets[index];
      seekers_[index].scorer->score(*scene.image, scene.continuity == Continuity::first, scored);
      if (!stills_)
        seekers_[index].memory.remember(scene, scored.scores, scored.calibration, recollection);
    }
  } catch (...) {
    preparer_.reset();  // Or the same frame again would pass for a repeat of a good one.
    throw;
  }
  pending_.push_back(std::move(next));
  started_ = true;
}

/// Adds the evidence of all waiting frames to the first `answered` of them.
void Detector::Chain::look_back(std::size_t answered) {
  for (std::size_t target = 0; target < seekers_.size(); ++target) {
    const auto remembers = [target](const Pending& frame) {
      return !frame.targets.empty() &&
             frame.targets[target].scored.calibration.memory >= least_memory;
    };
    if (pending_.size() < 2 || std::ranges::none_of(pending_, remembers)) continue;
    const Sighted* later = nullptr;
    for (std::size_t index = pending_.size(); index-- > 0;) {
      if (pending_[index].targets.empty()) continue;
      Sighted& own = pending_[index].targets[target];
      seekers_[target].memory.look_back(
          own.recollection, later == nullptr ? nullptr : &later->recollection, index < answered);
      const bool first = pending_[index].scene.continuity == Continuity::first;
      if (first && later != nullptr)
        own.scored.calibration.memory = later->scored.calibration.memory;
      later = first ? nullptr : &own;
    }
  }
}

void Detector::Chain::answer(std::size_t count) {
  look_back(count);
  for (; count > 0; --count) {
    if (Pending& frame = pending_.front(); !frame.targets.empty()) {
      detect(frame);
      spare_.push_back(std::move(frame.targets));
    }
    answers_.push_back(found_);
    pending_.erase(pending_.begin());
  }
}

void Detector::Chain::detect(Pending& frame) {
  for (std::size_t index = 0; index < seekers_.size(); ++index) {
    const auto& [scored, recollection] = frame.targets[index];
    Seeker& seeker = seekers_[index];
    seeker.combined = stills_
                          ? scored.scores.view()
                          : seeker.memory.combine(scored.scores, scored.calibration, recollection);
    seeker.depth = infinity;
  }
  // Low peaks are many, so `top` goes down to them only as far as it must.
  for (const double strength : {3.0, 2.0, -infinity}) {
    double least = -infinity;
    for (const auto& target : model.targets)
      least = std::max(least, target.score_map.score(strength));
    // The probable objects are gathered whatever is asked for, so that options change no score.
    collect(frame, std::min(selection_.least_score().value_or(least), 0.0));
    if (!selection_.wants_more(candidates_.size())) break;
  }
  feed_back();
  selection_.choose(candidates_, found_);
}

/// Tells the memory how many objects there are, and the background where.
void Detector::Chain::feed_back() {
  occupied_.clear();
  for (std::size_t target = 0; target < seekers_.size(); ++target) {
    int objects = 0;
    for (const Candidate& candidate : candidates_) {
      const Detection& found = candidate.detection;
      if (candidate.target != target || found.score < 0) continue;
      ++objects;
      if (candidate.borrowed > 0.6) continue;  // The background may be what is wrong there.
      const int columns = static_cast<int>(1.3 * found.width) + 3,
                rows = static_cast<int>(1.3 * found.height) + 3;
      occupied_.push_back({static_cast<int>(std::lround(found.x - (columns - 1) / 2.0)),
                           static_cast<int>(std::lround(found.y - (rows - 1) / 2.0)), columns,
                           rows});
    }
    seekers_[target].memory.note_objects(objects);
  }
}

/// Gathers every target's peaks that reach a score, and maybe more, best first.
void Detector::Chain::collect(const Pending& frame, double least) {
  candidates_.clear();
  for (std::size_t index = 0; index < seekers_.size(); ++index) {
    const Target& target = model.targets[index];
    const Scored& scored = frame.targets[index].scored;
    Seeker& seeker = seekers_[index];
    const double depth = std::min(target.score_map.strength(least), strength_that_counts(scored));
    if (depth < seeker.depth) {
      seeker.depth = depth;
      seeker.scorer->find(*frame.scene.image, scored, seeker.combined,
                          static_cast<float>(combined_score_for(depth, scored.calibration)),
                          seeker.candidates);
      give_odds(target, scored, seeker.combined, seeker.candidates);
    }
    for (const Candidate& candidate : seeker.candidates)
      candidates_.emplace_back(candidate).target = index;
  }
  if (seekers_.size() > 1) choose_labels(candidates_);
  if (min_distance_) keep_apart(candidates_, *min_distance_);
}

}  // namespace faintly
