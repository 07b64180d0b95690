#include "detect/outline_rescoring.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "faintly/peaks.hpp"
#include "image/threads.hpp"
#include "outline/field_kernels.hpp"

namespace faintly {
namespace {

using outline::patch_reach;
constexpr float lowest = std::numeric_limits<float>::lowest();
constexpr float least_in_view = 0.5F;  // Less of an outline than this gets no further help.
constexpr std::size_t most_rivals = 6;

/// The best exact scores around one peak.
struct Exact {
  int x = 0;
  int y = 0;
  outline::Patch scores{};
  std::array<std::array<std::uint16_t, 2 * patch_reach + 1>, 2 * patch_reach + 1> best{};

  /// Calls body(row, column, y, x) for each of the patch's pixels that is in the frame.
  template <class Body>
  void each_pixel(const Plane& frame, const Body& body) const {
    const int last_y = std::min(y + patch_reach, frame.rows() - 1);
    const int last_x = std::min(x + patch_reach, frame.columns() - 1);
    for (int at_y = std::max(y - patch_reach, 0); at_y <= last_y; ++at_y) {
      for (int at_x = std::max(x - patch_reach, 0); at_x <= last_x; ++at_x) {
        body(at_y - y + patch_reach, at_x - x + patch_reach, at_y, at_x);
      }
    }
  }
};

/// The figures that lead near the peak with a score like its own, best first.
std::vector<std::uint16_t> rivals_at(const Exact& exact, const Scored& scored) {
  std::vector<std::pair<float, std::uint16_t>> leaders;
  exact.each_pixel(scored.scores, [&](int /*row*/, int /*column*/, int y, int x) {
    if (scored.scores(y, x) < 0.7F * scored.scores(exact.y, exact.x)) return;
    leaders.emplace_back(scored.scores(y, x), scored.best(y, x));
  });
  std::ranges::sort(leaders, std::greater());
  std::vector<std::uint16_t> rivals;
  for (const auto& [score, index] : leaders) {
    if (rivals.size() < most_rivals && std::ranges::count(rivals, index) == 0)
      rivals.push_back(index);
  }
  return rivals;
}

}  // namespace

void rescore_peaks(const outline::Field& field, std::span<const outline::Figure> figures,
                   std::span<const float> spreads, float level, Scored& scored, int threads) {
  std::vector<Exact> patches;
  for (const Peak& peak : find_peaks(scored.scores, level, {patch_reach, patch_reach}, threads)) {
    patches.push_back(
        {static_cast<int>(std::lround(peak.x)), static_cast<int>(std::lround(peak.y))});
  }
  // Neighbours read the same part of the field.
  std::ranges::stable_sort(patches, std::less(), &Exact::y);
  parallel_for(threads, static_cast<int>(patches.size()), [&](int index, int /*worker*/) {
    Exact& exact = patches[index];
    for (auto& row : exact.scores) row.fill(lowest);
    for (const std::uint16_t rival : rivals_at(exact, scored)) {
      outline::Patch own;
      const float in_view = score_patch(field, figures[rival].rim, exact.x, exact.y, own);
      const float gain = 1 / (spreads[rival] * std::sqrt(std::max(in_view, least_in_view)));
      exact.each_pixel(scored.scores, [&](int row, int column, int /*y*/, int /*x*/) {
        if (gain * own[row][column] <= exact.scores[row][column]) return;
        exact.scores[row][column] = gain * own[row][column];
        exact.best[row][column] = rival;
      });
    }
  });

  // Patches may overlap, so all are cleared before any is entered.
  for (const Exact& exact : patches) {
    exact.each_pixel(scored.scores, [&](int /*row*/, int /*column*/, int y, int x) {
      scored.scores(y, x) = lowest;
    });
  }
  for (const Exact& exact : patches) {
    exact.each_pixel(scored.scores, [&](int row, int column, int y, int x) {
      if (exact.scores[row][column] <= scored.scores(y, x)) return;
      scored.scores(y, x) = exact.scores[row][column];
      scored.best(y, x) = exact.best[row][column];
    });
  }
}

}  // namespace faintly
