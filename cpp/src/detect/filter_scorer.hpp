#pragma once

#include <optional>
#include <vector>

#include "detect/filter_peaks.hpp"
#include "detect/matcher.hpp"
#include "detect/noise_map.hpp"
#include "detect/scorer.hpp"

namespace faintly {

/// Scores by correlation, with the background taken out whenever there is one.
class FilterScorer final : public Scorer {
 public:
  FilterScorer(const Target& target, const Backdrop& backdrop, std::optional<double> min_distance,
               int threads);

  void score(const Image& image, bool afresh, Scored& out) override;
  void find(const Image& image, const Scored& scored, ConstPlaneView combined, float level,
            std::vector<Candidate>& out) override;

  /// Keeps what `describe` needs of the frame that was last scored.
  void keep_for_patches(Scored& scored);

  /// A background of fewer frames holds too much of their objects.
  static constexpr int least_age = 6;

 private:
  void require_room(const Recipe& recipe, const Image& image) const;
  void bin_image(const Image& image);
  void update_background(Matcher& matcher, bool fresh);
  void add_change(const Image& image, Scored& out);
  void decide_trust(const Recipe& recipe, Scored& out);

  const Target& target_;
  const Backdrop& backdrop_;
  int threads_;
  Matcher still_;
  std::optional<Matcher> moving_;
  std::optional<Bank> change_bank_;
  NoiseMap noise_map_;
  Calibrator calibrator_;
  FilterPeaks peaks_;
  bool was_moving_ = false;
  Calibration last_;
  Image binned_, background_, change_;
  Plane coarse_, change_scores_;
};

}  // namespace faintly
