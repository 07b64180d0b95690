#pragma once

#include <optional>
#include <span>
#include <vector>

#include "detect/matcher.hpp"
#include "detect/noise_map.hpp"
#include "detect/scorer.hpp"
#include "faintly/peaks.hpp"

namespace faintly {

/// Scores by correlation, with the background taken out whenever there is one, and has the
/// verifier look at the best peaks.
class FilterScorer final : public Scorer {
 public:
  FilterScorer(const Target& target, const Backdrop& backdrop, std::optional<double> min_distance,
               int threads);

  void score(const Image& image, bool afresh, Scored& out) override;
  std::vector<Candidate> find(const Image& image, const Scored& scored, ConstPlaneView combined,
                              float level) override;

  /// The verifier's features at a place in the frame's pixels, for the appearance that fits there,
  /// magnified by `zoom`. A negative zoom mirrors it.
  void describe(const Image& image, const Scored& scored, double x, double y, double zoom,
                std::span<float> out) const;
  [[nodiscard]] std::size_t feature_count(const Scored& scored) const;
  /// The single-frame score at such a place, less that of empty ground.
  [[nodiscard]] double rise(const Scored& scored, double x, double y) const;
  /// The response that an object like the examples should have in that frame.
  [[nodiscard]] double usual_response(const Scored& scored) const;
  /// Keeps what `describe` needs of the frame that was last scored.
  void keep_for_patches(Scored& scored);
  /// The deviation that white noise gives the scores.
  [[nodiscard]] double noise(const Scored& scored) const;

  /// A background of fewer frames holds too much of their objects.
  static constexpr int least_age = 6;

 private:
  [[nodiscard]] const Recipe& recipe_of(const Scored& scored) const;
  [[nodiscard]] const Appearance& appearance_at(const Scored& scored, double x, double y) const;
  [[nodiscard]] double verified(const Image& image, const Scored& scored,
                                const Candidate& candidate) const;
  [[nodiscard]] const Matcher& matcher_of(const Scored& scored) const;
  void bin_image(const Image& image);
  void update_background(bool fresh);
  void measure_exposure(const Image& image, Scored& out);
  void add_change(const Image& image, Scored& out);
  void decide_trust(Scored& out);

  const Target& target_;
  const Backdrop& backdrop_;
  int threads_;
  std::optional<double> min_distance_;
  Matcher still_;
  std::optional<Matcher> moving_;
  Calibrator calibrator_;
  bool was_moving_ = false;
  float deviation_ = 0, memory_ = 0;  // Of the last frame's calibration.
  std::optional<Bank> change_bank_;
  Image binned_, background_, change_;
  Plane coarse_, change_scores_;
  NoiseMap noise_map_;
};

}  // namespace faintly
