#include "detect/outline_rescoring.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <vector>

#include "detect/outline_persistence.hpp"
#include "faintly/peaks.hpp"
#include "image/threads.hpp"
#include "outline/field_kernels.hpp"

namespace faintly {
namespace {

using outline::patch_reach;
constexpr int patch_side = 2 * patch_reach + 1;
constexpr float lowest = std::numeric_limits<float>::lowest();
constexpr float least_in_view = 0.5F;  // Less of an outline than this gets no further help.
constexpr std::size_t most_rivals = 6;

/// The best exact scores around one peak.
struct Exact {
  Exact(int x, int y) : x(x), y(y) {
    for (auto& row : fits) row.fill(lowest);
  }

  int x;
  int y;
  outline::Patch fits{};  // D itself, which tells like shapes apart better than the scores do.
  outline::Patch scores{};
  std::array<std::array<std::uint16_t, patch_side>, patch_side> best{};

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

/// The figures that lead near the peak with a score like its own.
std::set<std::uint16_t> leaders_at(const Exact& exact, const Scored& scored) {
  std::vector<std::pair<float, std::uint16_t>> leaders;
  exact.each_pixel(scored.scores, [&](int /*row*/, int /*column*/, int y, int x) {
    if (scored.scores(y, x) < 0.7F * scored.scores(exact.y, exact.x)) return;
    leaders.emplace_back(scored.scores(y, x), scored.best(y, x));
  });
  std::ranges::sort(leaders, std::greater());
  std::set<std::uint16_t> rivals;
  for (const auto& [score, index] : leaders) {
    if (rivals.size() < most_rivals) rivals.insert(index);
  }
  return rivals;
}

void try_figure(const Rescorer& rescorer, std::uint16_t figure, float head_start, Exact& exact) {
  outline::Patch own;
  const float in_view =
      score_patch(rescorer.field, rescorer.figures[figure].rim, exact.x, exact.y, own);
  const float gain = 1 / std::sqrt(std::max(in_view, least_in_view));
  for (int row = 0; row < patch_side; ++row) {
    for (int column = 0; column < patch_side; ++column) {
      const float fit = gain * own[row][column];
      if (fit <= exact.fits[row][column]) continue;
      exact.fits[row][column] = fit;
      exact.scores[row][column] = fit / rescorer.sweep.spreads()[figure] + head_start;
      exact.best[row][column] = figure;
    }
  }
}

void enter(std::span<const Exact> patches, Scored& scored) {
  for (const Exact& exact : patches) {
    exact.each_pixel(scored.scores, [&](int row, int column, int y, int x) {
      if (exact.scores[row][column] <= scored.scores(y, x)) return;
      scored.scores(y, x) = exact.scores[row][column];
      scored.best(y, x) = exact.best[row][column];
    });
  }
}

}  // namespace

std::vector<Lead> leads_of(const Scored& scored, float level, int threads) {
  std::vector<Lead> leads;
  for (const Peak& peak : find_peaks(scored.scores, level, {patch_reach, patch_reach}, threads)) {
    const auto x = static_cast<int>(std::lround(peak.x)), y = static_cast<int>(std::lround(peak.y));
    leads.push_back({y, x, figure_at(scored, y, x)});
  }
  // Neighbours read the same part of the field.
  std::ranges::sort(leads);
  return leads;
}

void Rescorer::replace(std::span<const Lead> peaks, float strong, Scored& scored) const {
  std::vector<Exact> patches;
  for (const Lead& peak : peaks) patches.emplace_back(peak.x, peak.y);
  parallel_for(threads, static_cast<int>(patches.size()), [&](int index, int /*worker*/) {
    Exact& exact = patches[index];
    std::set<std::uint16_t> rivals = leaders_at(exact, scored);
    if (scored.scores(exact.y, exact.x) >= strong) {
      for (const std::uint16_t figure : sweep.contenders(exact.x, exact.y)) rivals.insert(figure);
    }
    for (const std::uint16_t rival : rivals) try_figure(*this, rival, 0, exact);
  });
  // Patches may overlap, so all are cleared before any is entered.
  for (const Exact& exact : patches) {
    exact.each_pixel(scored.scores, [&](int /*row*/, int /*column*/, int y, int x) {
      scored.scores(y, x) = lowest;
    });
  }
  enter(patches, scored);
}

std::vector<Lead> Rescorer::follow(std::span<const Lead> leads, float head_start, float level,
                                   Scored& scored) const {
  std::vector<Exact> patches;
  for (const Lead& lead : leads) {
    for (const int dy : {-patch_reach, patch_reach}) {
      for (const int dx : {-patch_reach, patch_reach})
        patches.emplace_back(lead.x + dx, lead.y + dy);
    }
  }
  parallel_for(threads, static_cast<int>(patches.size()), [&](int index, int /*worker*/) {
    try_figure(*this, leads[index / 4].figure, head_start, patches[index]);
  });
  enter(patches, scored);

  std::vector<Lead> kept;
  for (std::size_t index = 0; index < leads.size(); ++index) {
    std::pair<float, Lead> top{lowest, {}};
    for (const Exact& exact : std::span(patches).subspan(4 * index, 4)) {
      exact.each_pixel(scored.scores, [&](int row, int column, int y, int x) {
        if (exact.scores[row][column] <= top.first) return;
        top = {exact.scores[row][column], {y, x, leads[index].figure}};
      });
    }
    if (top.first >= level + head_start) kept.push_back(top.second);
  }
  return kept;
}

}  // namespace faintly
