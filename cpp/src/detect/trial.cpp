#include "faintly/trial.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "detect/filter_scorer.hpp"
#include "detect/verification.hpp"
#include "image/require.hpp"
#include "image/threads.hpp"
#include "prepare/background_kernels.hpp"
#include "prepare/change.hpp"
#include "prepare/spikes.hpp"

namespace faintly {

Plane prepared(const FrameView& frame, double side) {
  Image image;
  convert(frame, {}, image, 1);
  if (side >= least_side_without_spikes) remove_spikes(image, 1);
  return std::move(image.pixels);
}

struct BackgroundTracker::State {
  Preparer preparer;
  bool unlearnt = false;
};

BackgroundTracker::BackgroundTracker(int threads)
    : state_(new State{Preparer({.background = true, .threads = thread_count(threads)})}) {}
BackgroundTracker::~BackgroundTracker() = default;

void BackgroundTracker::add(const FrameView& frame) {
  if (std::exchange(state_->unlearnt, false)) state_->preparer.learn({});
  state_->unlearnt = state_->preparer.prepare(frame).continuity != Continuity::repeated;
}

Plane BackgroundTracker::background() const {
  const Backdrop& backdrop = state_->preparer.backdrop();
  return backdrop.age >= FilterScorer::least_age ? Plane(backdrop.pixels) : Plane();
}

Plane change_of(ConstPlaneView frame, ConstPlaneView background, float saturation) {
  require_frame_size(size_of(frame));
  require_planes<const float>("the background", {&background, 1}, 1, size_of(frame));
  Plane out;
  find_change(frame, background, saturation, out, 1);
  return out;
}

struct Trial::State {
  State(Target checked, int threads)
      : target(std::move(checked)), threads(threads), scorer(target, backdrop, {}, threads) {}

  Target target;
  int threads;
  Backdrop backdrop;
  FilterScorer scorer;
  Image image;
  Scored scored;
};

Trial::Trial(Target target, int threads) {
  validate(Model{{target}});
  target.still.verifiers.clear();
  target.moving.verifiers.clear();
  state_ = std::make_unique<State>(std::move(target), thread_count(threads));
}

Trial::~Trial() = default;

Trial::Levels Trial::look(const FrameView& frame, ConstPlaneView background) {
  State& state = *state_;
  convert(frame, {}, state.image, state.threads);
  require(background.empty() || size_of(background) == size_of(state.image.pixels),
          "the background is ", size_of(background), " but the frame is ",
          size_of(state.image.pixels));
  state.backdrop = {background, background.empty() ? 0 : static_cast<int>(background_span)};
  state.scorer.score(state.image, true, state.scored);
  state.scorer.keep_for_patches(state.scored);
  const Calibration& calibration = state.scored.calibration;
  return {calibration.deviation, calibration.excess, state.scored.noise,
          state.scored.exposure.contrast, state.scored.usual};
}

std::vector<Trial::Spot> Trial::peaks(int count) const {
  State& state = *state_;
  const Calibration& calibration = state.scored.calibration;
  std::vector<Candidate> candidates;
  state.scorer.find(state.image, state.scored, state.scored.scores,
                    calibration.centre + 2 * calibration.deviation, candidates);
  std::vector<Spot> spots;
  for (const auto& candidate : candidates) {
    if (std::ssize(spots) == count) break;
    spots.push_back(
        {candidate.detection.x, candidate.detection.y, candidate.combined - calibration.centre});
  }
  return spots;
}

Plane Trial::features(std::span<const Spot> patches) const {
  const State& state = *state_;
  require(!state.image.pixels.empty(), "there is no frame to describe yet");
  const std::size_t count = feature_count(state.scored);
  Plane out(static_cast<int>(patches.size()), static_cast<int>(count));
  parallel_for(state.threads, out.rows(), [&](int index, int /*worker*/) {
    const auto [x, y, zoom] = patches[index];
    require(std::abs(x) + std::abs(y) < 1e6 && std::abs(zoom) > 0.1 && std::abs(zoom) < 10,
            "a patch is out of range");
    describe(state.target, state.image, state.scored, x, y, zoom, {out.row(index), count});
  });
  return out;
}

}  // namespace faintly
