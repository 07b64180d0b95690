#include "detect/filter_scorer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "detect/memory.hpp"
#include "detect/suppression.hpp"
#include "image/eigen.hpp"
#include "image/noise.hpp"
#include "image/require.hpp"
#include "image/resample.hpp"
#include "image/statistics.hpp"
#include "image/threads.hpp"
#include "prepare/background_kernels.hpp"
#include "prepare/change.hpp"

namespace faintly {
namespace {

constexpr double sidelobe_height = 0.25;
constexpr double sidelobe_reach = 1.5;  // In box sizes: the template is larger than the box.
constexpr double same_place = 0.65;     // In box sizes, for the peaks of two appearances.
constexpr double no_trust = 10, full_trust = 30;  // Of the clarity.
constexpr double least_verified_strength = 2;
constexpr double unverified = -12;  // The log odds of a peak too low to be looked at.

/// Noise splits one object's peak, while a clear frame can show two that are close.
PeakRadius radius_for(const Target& target, std::optional<double> min_distance, double trust) {
  const auto along = [&](double side) {
    const double usual = std::max((0.5 * (1 - trust) + 0.28 * trust) * side, 2.0);
    return std::max(static_cast<int>(std::lround(
                        std::min(usual, 0.7 * min_distance.value_or(2 * usual)) / target.binning)),
                    1);
  };
  return {along(target.width), along(target.height)};
}

/// The verifier that was fitted to frames about as clear as this.
const Verifier& verifier_for(const Recipe& recipe, double clarity) {
  const auto found =
      std::find_if(recipe.verifiers.rbegin(), recipe.verifiers.rend(),
                   [&](const Verifier& each) { return clarity < 1.8 * each.clarity; });
  return found == recipe.verifiers.rend() ? recipe.verifiers.front() : *found;
}

/// From the frame's pixels to the binned ones.
double to_binned(double position, int binning) { return (position + 0.5) / binning - 0.5; }

template <class T>
T nearest(const Grid<T>& grid, double x, double y, int binning) {
  const auto index = [binning](double position, int count) {
    return std::clamp(static_cast<int>(std::floor(to_binned(position, binning) + 0.501)), 0,
                      count - 1);
  };
  return grid(index(y, grid.rows()), index(x, grid.columns()));
}

}  // namespace

FilterScorer::FilterScorer(const Target& target, const Backdrop& backdrop,
                           std::optional<double> min_distance, int threads)
    : target_(target),
      backdrop_(backdrop),
      threads_(threads),
      min_distance_(min_distance),
      still_(target.still, threads) {
  if (!target.moving.appearances.empty()) moving_.emplace(target.moving, threads);
  if (!target.moving.change.empty())
    change_bank_.emplace(std::vector{Filter{.weights = target.moving.change}}, threads);
}

const Recipe& FilterScorer::recipe_of(const Scored& scored) const {
  return scored.moving ? target_.moving : target_.still;
}

const Appearance& FilterScorer::appearance_at(const Scored& scored, double x, double y) const {
  return recipe_of(scored)
      .appearances[scored.best.empty() ? 0 : nearest(scored.best, x, y, target_.binning)];
}

const Matcher& FilterScorer::matcher_of(const Scored& scored) const {
  return scored.moving && moving_ ? *moving_ : still_;
}

double FilterScorer::rise(const Scored& scored, double x, double y) const {
  const float score = nearest(scored.scores, x, y, target_.binning);
  return std::isnan(score) ? 0 : score - scored.calibration.centre;
}

double FilterScorer::usual_response(const Scored& scored) const {
  const Recipe& recipe = recipe_of(scored);
  // The scene's contrast gives the camera's gain whatever the noise, but overstates it in a
  // livelier scene than those marked. The noise and the clutter then set a limit.
  const double by_scene = recipe.strength * scored.exposure.contrast;
  if (recipe.verifiers.empty()) return by_scene;
  return std::min(by_scene, 2 * std::max(recipe.verifiers.front().clarity * noise(scored),
                                         recipe.height * scored.calibration.deviation));
}

double FilterScorer::noise(const Scored& scored) const {
  return scored.calibration.noise * matcher_of(scored).largest_norm();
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

void FilterScorer::update_background(bool fresh) {
  // While the camera is still, the background changes too slowly to be worth following closely.
  if (!moving_) return;
  if (!(fresh || backdrop_.moved || backdrop_.age % 4 == 0)) return;
  bin(backdrop_.pixels, target_.binning, background_.pixels, threads_);
  const float frames = std::min(static_cast<float>(backdrop_.age), 2 * background_span);
  moving_->set_background(
      background_, (float)3 * deviation_ / static_cast<float>(moving_->norm()) / std::sqrt(frames),
      target_.moving.ceiling);
}

void FilterScorer::score(const Image& image, bool afresh, Scored& out) {
  out.moving = moving_ && backdrop_.age >= least_age;
  const bool fresh = afresh || out.moving != was_moving_;
  was_moving_ = out.moving;
  if (afresh) deviation_ = 0;
  if (fresh) calibrator_ = Calibrator(recipe_of(out).clutter_gain, threads_);
  if (out.moving) update_background(fresh);

  Matcher& matcher = out.moving && moving_ ? *moving_ : still_;
  if (target_.binning > 1) bin_image(image);
  const Image& small = target_.binning > 1 ? binned_ : image;
  for (const auto& each : recipe_of(out).appearances) {
    const Size needed{each.filter.rows() * target_.binning,
                      each.filter.columns() * target_.binning};
    require(each.filter.rows() <= small.pixels.rows() &&
                each.filter.columns() <= small.pixels.columns(),
            "the template of '", target_.label, "', which with the ground round its box is ",
            needed, ", is larger than the image, ", size_of(image.pixels),
            ": train on frames of this size");
  }
  matcher.match(small, out.scores, out.best);
  measure_exposure(small, out);
  if (out.moving) add_change(small, out);
  if (matcher.linear() && recipe_of(out).appearances.front().filter.scoring == Scoring::raw) {
    noise_map_.level(small.pixels, matcher.norm(), afresh, out.scores, threads_);
  }
  const float last_memory = memory_;
  out.calibration = calibrator_.update(
      out.scores, matcher.linear() ? LinearResponse{small.pixels, matcher.response(out.scores),
                                                    matcher.norm(), out.moving}
                                   : LinearResponse{});
  // A new recipe has no last frame to compare with, but the video has.
  if (fresh && !afresh) out.calibration.memory = last_memory;
  memory_ = out.calibration.memory;
  deviation_ = out.calibration.deviation;
  decide_trust(out);
}

void FilterScorer::measure_exposure(const Image& image, Scored& out) {
  constexpr int factor = 8;
  bin(image.pixels, factor, coarse_, threads_);
  const Totals totals = totals_of(coarse_, coarse_(0, 0));
  const double mean = totals.sum / totals.count;
  const double variance = std::max(totals.squares / totals.count - mean * mean, 1e-60);
  const float noise = white_noise(image.pixels, 32);
  const double speckle = std::pow(noise / factor, 2);
  out.exposure = {static_cast<float>(mean + coarse_(0, 0)),
                  static_cast<float>(std::sqrt(std::max(variance - speckle, 0.05 * variance))),
                  noise};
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
void FilterScorer::decide_trust(Scored& out) {
  const Recipe& recipe = recipe_of(out);
  out.trust = 0;
  if (recipe.verifiers.empty()) return;
  const double response = std::fmax(usual_response(out), 0.5 * out.calibration.peak);
  out.clarity = std::min(response / std::max(noise(out), 1e-60), recipe.verifiers.front().clarity);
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

std::size_t FilterScorer::feature_count(const Scored& scored) const {
  return std::size_t{patch_features} * (scored.moving ? 2 : 1);
}

void FilterScorer::describe(const Image& image, const Scored& scored, double x, double y,
                            double zoom, std::span<float> out) const {
  const int binning = target_.binning;
  const Appearance& appearance = appearance_at(scored, x, y);
  const Place place{to_binned(x, binning), to_binned(y, binning), zoom * appearance.width / binning,
                    std::abs(zoom) * appearance.height / binning};
  const Plane& pixels = binning > 1 ? scored.binned : image.pixels;
  describe_patch(pixels, {}, place, scored.exposure, out.first<patch_features>());
  if (scored.moving)
    describe_patch(pixels, scored.background, place, scored.exposure, out.last<patch_features>());
}

double FilterScorer::verified(const Image& image, const Scored& scored,
                              const Candidate& candidate) const {
  const Verifier& verifier = verifier_for(recipe_of(scored), scored.clarity);
  const Detection& found = candidate.detection;
  const double z = (candidate.combined - scored.calibration.centre) / usual_response(scored);
  if (verifier.weights.empty()) return verify(verifier, z, {});

  std::array<float, 2 * std::size_t{patch_features}> storage{};
  const auto features = std::span(storage).first(feature_count(scored));
  describe(image, scored, found.x, found.y, 1, features);
  const double log_odds = verify(verifier, z, features);
  // An object that has been there all along is in the background too, so only its looks can tell.
  const bool standing = scored.moving && z > 0.5 && !target_.still.verifiers.empty() &&
                        contrast_in(features.last<patch_features>()) <
                            0.4 * contrast_in(features.first<patch_features>());
  if (!standing) return log_odds;
  return std::max(log_odds, verify(verifier_for(target_.still, scored.clarity), z,
                                   features.first(patch_features)));
}

std::vector<Candidate> FilterScorer::find(const Image& image, const Scored& scored,
                                          ConstPlaneView combined, float level) {
  if (scored.trust > 0)
    level = std::min(
        level, static_cast<float>(combined_score_for(least_verified_strength, scored.calibration)));
  const int binning = target_.binning;
  std::vector<Candidate> candidates;
  for (const Peak& peak :
       find_peaks(combined, level, radius_for(target_, min_distance_, scored.trust), threads_)) {
    const double x = (peak.x + 0.5) * binning - 0.5, y = (peak.y + 0.5) * binning - 0.5;
    const auto& [filter, width, height] = appearance_at(scored, x, y);
    // The anchor of an even template lies half a pixel past its centre.
    const auto centred = [binning](double position, int side) {
      return side % 2 == 0 ? position - 0.5 * binning : position;
    };
    candidates.push_back({.detection = {.x = centred(x, filter.columns()),
                                        .y = centred(y, filter.rows()),
                                        .width = width,
                                        .height = height,
                                        .label = target_.label},
                          .combined = peak.score,
                          .log_odds = unverified,
                          .fit = rise(scored, x, y) * binning / matcher_of(scored).norm()});
  }
  suppress(candidates, sidelobe_reach, [&](const Candidate& better, const Candidate& worse) {
    const Detection &a = better.detection, &b = worse.detection;
    const bool same_object = &appearance_at(scored, a.x, a.y) != &appearance_at(scored, b.x, b.y) &&
                             !min_distance_ && std::abs(a.x - b.x) < same_place * a.width &&
                             std::abs(a.y - b.y) < same_place * a.height;
    return same_object || rise(scored, b.x, b.y) < sidelobe_height * rise(scored, a.x, a.y);
  });
  if (scored.trust == 0) return candidates;

  // From the highest peak down, for as long as objects keep turning up.
  const double lowest = combined_score_for(least_verified_strength, scored.calibration);
  const int count = static_cast<int>(std::ranges::count_if(
      candidates, [&](const Candidate& each) { return each.combined >= lowest; }));
  const int batch = std::clamp(combined.rows * combined.columns / 8000, 12, 64);
  // However like an object a patch looks, its peak must be more than noise makes.
  const auto against_noise = [&](const Candidate& candidate) {
    const double z =
        (candidate.combined - scored.calibration.centre) / std::max(noise(scored), 1e-60);
    return target_.score_map.score(z);
  };
  bool promising = true;
  for (int first = 0; first < count && (promising || first < 2 * batch); first += batch) {
    const auto part = std::span(candidates).subspan(first, std::min(batch, count - first));
    parallel_for(threads_, static_cast<int>(part.size()), [&](int index, int /*worker*/) {
      // A frame with no contrast gives a patch nothing to be measured against.
      const double log_odds =
          std::min(verified(image, scored, part[index]), against_noise(part[index]));
      part[index].log_odds = std::isfinite(log_odds) ? log_odds : unverified;
    });
    promising = std::ranges::any_of(part, [](const Candidate& each) { return each.log_odds > 0; });
  }
  return candidates;
}

}  // namespace faintly
