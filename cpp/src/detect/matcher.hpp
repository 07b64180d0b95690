#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "faintly/bank.hpp"
#include "faintly/recipe.hpp"

namespace faintly {

/// Correlates images with a recipe's appearances, and keeps each pixel's best.
///
/// Filters are run a few at a time, so memory does not grow with their number.
class Matcher {
 public:
  Matcher(const Recipe& recipe, int threads);

  /// Takes a new background, whose response is taken out of every later image's.
  ///
  /// `noise` is the deviation of the background's own noise: a response within it is left alone.
  /// So is one of more than `ceiling` times the deepest troughs, which is an object standing still.
  void set_background(const Image& background, float noise, float ceiling);

  /// `best` is left empty for a single appearance. Scores are NaN where the image was not seen.
  void match(const Image& image, Plane& scores, Grid<std::uint16_t>& best);

  /// The first filter's linear response at the last match, which gave `scores`.
  [[nodiscard]] ConstPlaneView response(const Plane& scores) const {
    return response_.empty() ? scores : response_;
  }
  /// Whether that filter is linear in the frame's pixels.
  [[nodiscard]] bool linear() const {
    const Filter& filter = recipe_.appearances.front().filter;
    return filter.quadratic.empty() && filter.channels.size() == 1 &&
           filter.channels.front() == Channel{};
  }
  /// That filter's norm.
  [[nodiscard]] double norm() const { return norms_.front(); }
  [[nodiscard]] double largest_norm() const { return std::ranges::max(norms_); }
  /// What is taken out of its response, and the deviation of that.
  [[nodiscard]] ConstPlaneView background_response() const { return fixed_.front(); }
  [[nodiscard]] float clutter() const { return clutter_; }

 private:
  struct Gains {
    std::vector<float> rows, columns;
  };

  void finish(std::size_t index, const Mask& seen, PlaneView plane, Plane& scores,
              Grid<std::uint16_t>& best);

  const Recipe& recipe_;
  int threads_;
  std::vector<Bank> banks_;
  std::vector<double> norms_;
  std::vector<Gains> gains_;
  std::vector<Plane> planes_;  // Of one bank.
  std::vector<Plane> fixed_;   // The background's share of each response.
  Plane response_;
  float clutter_ = 0;
};

}  // namespace faintly
