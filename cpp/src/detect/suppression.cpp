#include "detect/suppression.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace faintly {
namespace {

bool within(const Detection& a, const Detection& b, double reach) {
  return std::abs(a.x - b.x) < reach * std::max(a.width, b.width) &&
         std::abs(a.y - b.y) < reach * std::max(a.height, b.height);
}

}  // namespace

void suppress(std::vector<Candidate>& candidates, double reach, const Explains& explains) {
  double side = 1;
  for (const auto& each : candidates)
    side = std::max({side, reach * each.detection.width, reach * each.detection.height});

  // Keeping the survivors by square makes the work grow only as their number does.
  std::multimap<std::pair<int, int>, std::size_t> squares;
  std::size_t kept = 0;
  for (auto& candidate : candidates) {
    const int row = static_cast<int>(candidate.detection.y / side);
    const int column = static_cast<int>(candidate.detection.x / side);
    bool explained = false;
    for (int y = row - 1; y <= row + 1 && !explained; ++y) {
      explained = std::any_of(squares.lower_bound({y, column - 1}),
                              squares.upper_bound({y, column + 1}), [&](const auto& entry) {
                                const Candidate& better = candidates[entry.second];
                                return within(better.detection, candidate.detection, reach) &&
                                       explains(better, candidate);
                              });
    }
    if (explained) continue;
    squares.emplace(std::pair(row, column), kept);
    std::swap(candidates[kept++], candidate);
  }
  candidates.resize(kept);
}

}  // namespace faintly
