#include "detect/filter_scorer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "detect/verification.hpp"
#include "image/eigen.hpp"
#include "image/require.hpp"
#include "image/resample.hpp"
#include "image/threads.hpp"
#include "prepare/background_kernels.hpp"
#include "prepare/change.hpp"

namespace faintly {
namespace {

constexpr double no_trust = 10, full_trust = 30;  // Of the clarity.

double usual_response(const Recipe& recipe, const Scored& scored) {
  // The scene's contrast gives the camera's gain whatever the noise, but overstates it in a
  // livelier scene than those marked. The noise and the clutter then set a limit.
  const double by_scene = recipe.strength * scored.exposure.contrast;
  if (recipe.verifiers.empty()) return by_scene;
  return std::min(by_scene, 2 * std::max(recipe.verifiers.front().clarity * scored.noise,
                                         recipe.height * scored.calibration.deviation));
}

/// A codec may hold the noise still, and then taking out the background leaves nothing to measure a
/// peak against. The background's own clutter serves, as long as objects stand well clear of it.
void mind_frozen_noise(const Recipe& recipe, float clutter, Scored& scored) {
  Calibration& calibration = scored.calibration;
  const float frozen = std::clamp((0.35F - calibration.memory) / 0.15F, 0.0F, 1.0F);
  const auto usual = static_cast<float>(recipe.strength * scored.exposure.contrast);
  calibration.deviation = std::max(calibration.deviation, frozen * std::min(clutter, usual / 12));
}

}  // namespace

FilterScorer::FilterScorer(const Target& target, const Backdrop& backdrop,
                           std::optional<double> min_distance, int threads)
    : target_(target),
      backdrop_(backdrop),
      threads_(threads),
      still_(target.still, threads),
      calibrator_(target.still.clutter_gain, threads),
      peaks_(target, min_distance, threads) {
  if (!target.moving.appearances.empty()) moving_.emplace(target.moving, threads);
  if (!target.moving.change.empty())
    change_bank_.emplace(std::vector{Filter{.weights = target.moving.change}}, threads);
}

void FilterScorer::score(const Image& image, bool afresh, Scored& out) {
  out.moving = moving_ && backdrop_.age >= least_age;
  const bool fresh = afresh || out.moving != was_moving_;
  was_moving_ = out.moving;
  const Recipe& recipe = recipe_of(target_, out);
  Matcher& matcher = out.moving && moving_ ? *moving_ : still_;
  if (afresh) last_ = {.deviation = 0};
  if (fresh) {
    require_room(recipe, image);
    calibrator_.reset(recipe.clutter_gain);
  }
  if (out.moving) update_background(matcher, fresh);

  if (target_.binning > 1) bin_image(image);
  const Image& small = target_.binning > 1 ? binned_ : image;
  matcher.match(small, out.scores, out.best);
  out.exposure = exposure_of(small.pixels, coarse_, threads_);
  if (out.moving) add_change(small, out);
  const bool raw = matcher.linear() && recipe.appearances.front().filter.scoring == Scoring::raw;
  const float quiet =
      raw ? noise_map_.level(small, matcher.norm(), afresh, out.scores, threads_) : 0;
  out.calibration = calibrator_.update(
      out.scores, matcher.linear() ? LinearResponse{small.pixels, matcher.response(out.scores),
                                                    matcher.norm(), out.moving}
                                   : LinearResponse{});
  // Noisy parts are scaled down generously, which must not lower the bar for the rest.
  out.calibration.deviation = std::max(out.calibration.deviation, quiet);
  // A new recipe has no last frame to compare with, but the video has.
  if (fresh && !afresh) out.calibration.memory = last_.memory;
  last_ = out.calibration;
  if (out.moving && !fresh) mind_frozen_noise(recipe, matcher.clutter(), out);

  out.norm = matcher.norm();
  out.noise = out.calibration.noise * matcher.largest_norm();
  out.usual = usual_response(recipe, out);
  decide_trust(recipe, out);
}

void FilterScorer::find(const Image& image, const Scored& scored, ConstPlaneView combined,
                        float level, std::vector<Candidate>& out) {
  const ConstPlaneView background =
      scored.moving && moving_ ? moving_->background_response() : ConstPlaneView{};
  peaks_.find(scored, combined, background, level, out);
  if (scored.trust > 0) verify(target_, image, scored, out, threads_);
}

void FilterScorer::require_room(const Recipe& recipe, const Image& image) const {
  const int binning = target_.binning;
  for (const auto& each : recipe.appearances) {
    require(each.filter.rows() <= ceil_div(image.pixels.rows(), binning) &&
                each.filter.columns() <= ceil_div(image.pixels.columns(), binning),
            "the template of '", target_.label, "', which with the ground round its box is ",
            Size{each.filter.rows() * binning, each.filter.columns() * binning},
            ", is larger than the image, ", size_of(image.pixels),
            ": train on frames of this size");
  }
}

void FilterScorer::bin_image(const Image& image) {
  const int binning = target_.binning;
  bin(image.pixels, binning, binned_.pixels, threads_);
  binned_.offset = image.offset;
  binned_.seen.resize(image.seen.empty() ? 0 : binned_.pixels.rows(), binned_.pixels.columns());
  for (int y = 0; y < binned_.seen.rows(); ++y) {
    const std::uint8_t* seen =
        image.seen.row(std::min(y * binning + binning / 2, image.seen.rows() - 1));
    for (int x = 0; x < binned_.seen.columns(); ++x)
      binned_.seen(y, x) = seen[std::min(x * binning + binning / 2, image.seen.columns() - 1)];
  }
}

void FilterScorer::update_background(Matcher& matcher, bool fresh) {
  // While the camera is still, the background changes too slowly to be worth following closely.
  if (!(fresh || backdrop_.moved || backdrop_.age % 4 == 0)) return;
  bin(backdrop_.pixels, target_.binning, background_.pixels, threads_);
  const float frames = std::min(static_cast<float>(backdrop_.age), 2 * background_span);
  const float noise = last_.deviation / static_cast<float>(matcher.norm()) / std::sqrt(frames);
  matcher.set_background(background_, 3 * noise, target_.moving.ceiling);
}

void FilterScorer::add_change(const Image& image, Scored& out) {
  if (!change_bank_) return;
  const auto saturation = static_cast<float>(target_.moving.saturation * out.exposure.contrast);
  const float noise =
      find_change(image.pixels, background_.pixels, saturation, change_.pixels, threads_);
  // The size of a difference says little once noise is as large, though its sign still does.
  const float share = 0.7F / (1 + std::pow(2 * noise / saturation, 4.0F));
  if (!(share > 0.02F)) return;
  change_scores_.resize(image.pixels.rows(), image.pixels.columns());
  change_bank_->score(change_, std::array{change_scores_.view()});
  parallel_bands(threads_, out.scores.rows(), [&](int first, int end) {
    const Region band{0, first, out.scores.columns(), end - first};
    auto scores = as_array(out.scores.view().crop(band));
    scores = (1 - share) * scores +
             share * out.exposure.contrast * as_array(change_scores_.view().crop(band));
  });
}

/// Close to the noise, a patch's looks say little, and what counts is the evidence of many frames.
void FilterScorer::decide_trust(const Recipe& recipe, Scored& out) {
  out.trust = 0;
  if (recipe.verifiers.empty()) return;
  const double response = std::fmax(out.usual, 0.5 * out.calibration.peak);
  out.clarity = std::min(response / std::max(out.noise, 1e-60), recipe.verifiers.front().clarity);
  out.trust =
      std::clamp(std::log(out.clarity / no_trust) / std::log(full_trust / no_trust), 0.0, 1.0);
  if (out.trust < 0.1) out.trust = 0;  // Not worth gathering all the low peaks for.
  if (out.trust > 0 && std::ranges::any_of(recipe.verifiers, [](const Verifier& each) {
        return !each.weights.empty();
      }))
    keep_for_patches(out);
}

void FilterScorer::keep_for_patches(Scored& scored) {
  if (target_.binning > 1) std::swap(scored.binned, binned_.pixels);
  if (scored.moving) bin(background_.pixels, 1, scored.background, threads_);
}

}  // namespace faintly
