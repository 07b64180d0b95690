#include "detect/verification.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "detect/filter_peaks.hpp"
#include "detect/memory.hpp"
#include "detect/patch.hpp"
#include "detect/score_kernels.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

constexpr double unverified = -12;  // The log odds of a peak too low to be looked at.

/// The verifier that was fitted to frames about as clear as this.
const Verifier& verifier_for(const Recipe& recipe, double clarity) {
  const auto found =
      std::find_if(recipe.verifiers.rbegin(), recipe.verifiers.rend(),
                   [&](const Verifier& each) { return clarity < 1.8 * each.clarity; });
  return found == recipe.verifiers.rend() ? recipe.verifiers.front() : *found;
}

/// `features` may be empty if the verifier has no centres.
double log_odds_by(const Verifier& verifier, double z, std::span<const float> features) {
  double log_odds = verifier.bias + verifier.slope * std::log(std::max(z, 0.01));
  for (int index = 0; index < verifier.centres.rows(); ++index) {
    const float distance =
        squared_distance(features.data(), verifier.centres.row(index), verifier.centres.columns());
    log_odds +=
        verifier.weights[index] * std::exp(-static_cast<float>(verifier.sharpness) * distance);
  }
  return log_odds;
}

double log_odds_of(const Target& target, const Image& image, const Scored& scored,
                   const Candidate& candidate) {
  const Verifier& verifier = verifier_for(recipe_of(target, scored), scored.clarity);
  const double z = (candidate.combined - scored.calibration.centre) / scored.usual;
  if (verifier.weights.empty()) return log_odds_by(verifier, z, {});

  std::array<float, 2 * std::size_t{patch_features}> storage{};
  const auto features = std::span(storage).first(feature_count(scored));
  describe(target, image, scored, candidate.detection.x, candidate.detection.y, 1, features);
  const double log_odds = log_odds_by(verifier, z, features);
  // An object that has been there all along is in the background too, so only its looks can tell.
  const bool standing = scored.moving && z > 0.5 && !target.still.verifiers.empty() &&
                        contrast_in(features.last<patch_features>()) <
                            0.4 * contrast_in(features.first<patch_features>());
  if (!standing) return log_odds;
  return std::max(log_odds, log_odds_by(verifier_for(target.still, scored.clarity), z,
                                        features.first(patch_features)));
}

}  // namespace

std::size_t feature_count(const Scored& scored) {
  return std::size_t{patch_features} * (scored.moving ? 2 : 1);
}

void describe(const Target& target, const Image& image, const Scored& scored, double x, double y,
              double zoom, std::span<float> out) {
  const int binning = target.binning;
  const Appearance& appearance = appearance_at(target, scored, x, y);
  const Place place{to_binned(x, binning), to_binned(y, binning), zoom * appearance.width / binning,
                    std::abs(zoom) * appearance.height / binning};
  const Plane& pixels = binning > 1 ? scored.binned : image.pixels;
  describe_patch(pixels, {}, place, scored.exposure, out.first<patch_features>());
  if (scored.moving)
    describe_patch(pixels, scored.background, place, scored.exposure, out.last<patch_features>());
}

void verify(const Target& target, const Image& image, const Scored& scored,
            std::span<Candidate> candidates, int threads) {
  for (Candidate& candidate : candidates) candidate.log_odds = unverified;
  const double lowest = combined_score_for(least_verified_strength, scored.calibration);
  const int count = static_cast<int>(std::ranges::count_if(
      candidates, [&](const Candidate& each) { return each.combined >= lowest; }));
  const int batch = std::clamp(scored.scores.rows() * scored.scores.columns() / 8000, 12, 64);
  // From the highest peak down, for as long as objects keep turning up.
  bool promising = true;
  for (int first = 0; first < count && (promising || first < 2 * batch); first += batch) {
    const auto part = candidates.subspan(first, std::min(batch, count - first));
    parallel_for(threads, static_cast<int>(part.size()), [&](int index, int /*worker*/) {
      Candidate& candidate = part[index];
      // However like an object a patch looks, its peak must be more than noise makes.
      const double z = std::max(candidate.rise / std::max(scored.noise, 1e-60),
                                strength_of(candidate.combined, scored.calibration));
      const double log_odds =
          std::min(log_odds_of(target, image, scored, candidate), target.score_map.score(z));
      // A frame with no contrast gives a patch nothing to be measured against.
      if (std::isfinite(log_odds)) candidate.log_odds = log_odds;
    });
    promising = std::ranges::any_of(part, [](const Candidate& each) { return each.log_odds > 0; });
  }
}

}  // namespace faintly
