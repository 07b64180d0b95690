#include "detect/matcher.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "detect/score_kernels.hpp"
#include "image/eigen.hpp"
#include "image/require.hpp"
#include "image/statistics.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

constexpr std::size_t bank_size = 6;
constexpr float gaussian_trough = 2.878F;  // What trough_depth gives, in deviations.

/// Near an edge the mirror shows a filter the same noise twice, which would breed false peaks
/// there. This gives, for each of `count` rows, the filter's norm over that of its folded copy.
std::vector<float> edge_gains(const Array<double>& weights, int count) {
  const int rows = static_cast<int>(weights.rows());
  std::vector<float> gains(count, 1);
  for (int y = 0; y < count; ++y) {
    const int top = y - rows / 2;
    if (top >= 0 && top + rows <= count) continue;
    Array<double> folded = Array<double>::Zero(2 * Eigen::Index{rows}, weights.cols());
    const int first = std::max(top - rows / 2, 0);
    for (int row = top; row < top + rows; ++row) {
      const int seen = row < 0 ? -1 - row : std::min(row, 2 * count - 1 - row);
      folded.row(seen - first) += weights.row(row - top);
    }
    // An odd filter all but cancels itself at the edge, and what is left must not be blown up.
    gains[y] = static_cast<float>(std::min(weights.matrix().norm() / folded.matrix().norm(), 1.4));
  }
  return gains;
}

/// How deep the response's troughs go. Clutter has peaks to match, and objects do not.
float trough_depth(ConstPlaneView response) {
  thread_local std::vector<float> samples;
  sample_evenly(response, 8192, samples);
  return std::max(-quantile(samples, 0.002), std::numeric_limits<float>::min());
}

}  // namespace

Matcher::Matcher(const Recipe& recipe, int threads)
    : recipe_(recipe),
      threads_(threads),
      gains_(recipe.appearances.size()),
      planes_(std::min(recipe.appearances.size(), bank_size)) {
  std::vector<Filter> filters;
  for (const auto& appearance : recipe.appearances) {
    filters.push_back(appearance.filter);
    norms_.push_back(as_array(appearance.filter.weights.view()).matrix().norm());
    if (filters.size() < bank_size && norms_.size() < recipe.appearances.size()) continue;
    banks_.emplace_back(filters, threads);
    filters.clear();
  }
}

void Matcher::set_background(const Image& background, float noise, float ceiling) {
  const auto [rows, columns] = size_of(background.pixels);
  fixed_.resize(recipe_.appearances.size());
  for (std::size_t bank = 0; bank < banks_.size(); ++bank) {
    const std::size_t first = bank * bank_size, count = banks_[bank].filters().size();
    std::array<PlaneView, bank_size> views;
    for (std::size_t index = 0; index < count; ++index) {
      fixed_[first + index].resize(rows, columns);
      views[index] = fixed_[first + index];
    }
    banks_[bank].score(background, std::span(views).first(count));
    for (std::size_t index = 0; index < count; ++index) {
      const float depth = trough_depth(views[index]), highest = ceiling * depth;
      if (first + index == 0) clutter_ = depth / gaussian_trough;
      const auto lowest = static_cast<float>(noise * norms_[first + index]);
      parallel_bands(threads_, rows, [&](int top, int end) {
        for (int y = top; y < end; ++y) keep_clutter(views[index].row(y), lowest, highest, columns);
      });
    }
  }
}

/// Takes the background out of one appearance's plane, levels its edges, and merges it into the
/// best.
void Matcher::finish(std::size_t index, const Mask& seen, PlaneView plane, Plane& scores,
                     Grid<std::uint16_t>& best) {
  const Filter& filter = recipe_.appearances[index].filter;
  Gains& gains = gains_[index];
  if (std::ssize(gains.rows) != plane.rows || std::ssize(gains.columns) != plane.columns) {
    const auto weights = as_array(filter.weights.view());
    gains = {edge_gains(weights, plane.rows), edge_gains(weights.transpose(), plane.columns)};
  }
  const bool last = index + 1 == gains_.size();
  parallel_bands(threads_, plane.rows, [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      float* row = plane.row(y);
      level_row(row, fixed_.empty() ? nullptr : fixed_[index].row(y), gains.rows[y],
                gains.columns.data(), plane.columns);
      if (index > 0)
        keep_best(row, static_cast<std::uint16_t>(index), scores.row(y), best.row(y),
                  plane.columns);
      if (index == 0 && !best.empty()) std::fill_n(best.row(y), plane.columns, 0);
      for (int x = 0; last && !seen.empty() && x < plane.columns; ++x) {
        scores(y, x) = seen(y, x) != 0 ? scores(y, x) : std::numeric_limits<float>::quiet_NaN();
      }
    }
  });
}

void Matcher::match(const Image& image, Plane& scores, Grid<std::uint16_t>& best) {
  const auto [rows, columns] = size_of(image.pixels);
  const bool several = recipe_.appearances.size() > 1;
  scores.resize(rows, columns);
  best.resize(several ? rows : 0, columns);
  for (std::size_t bank = 0; bank < banks_.size(); ++bank) {
    const std::size_t count = banks_[bank].filters().size();
    std::array<PlaneView, bank_size> views;
    for (std::size_t index = 0; index < count; ++index) {
      Plane& plane = bank + index == 0 ? scores : planes_[index];
      plane.resize(rows, columns);
      views[index] = plane;
    }
    std::array<PlaneView, bank_size> responses = views;
    if (bank == 0 && recipe_.appearances.front().filter.scoring != Scoring::raw) {
      response_.resize(rows, columns);
      responses.front() = response_;
    }
    banks_[bank].score(image, std::span(views).first(count), std::span(responses).first(count));
    for (std::size_t index = 0; index < count; ++index)
      finish(bank * bank_size + index, image.seen, views[index], scores, best);
  }
}

}  // namespace faintly
