#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "detect/scorer.hpp"

namespace faintly {

/// Drops each candidate for which explains(better, worse) holds with an earlier, kept one. Only
/// pairs whose centres are less than `reach` times their larger box apart, along both axes, are
/// asked about, and some more than once.
template <class Explains>
void suppress(std::vector<Candidate>& candidates, double reach, const Explains& explains) {
  double side = 1;
  for (const auto& each : candidates)
    side = std::max({side, reach * each.detection.width, reach * each.detection.height});
  const auto within = [reach](const Detection& a, const Detection& b) {
    return std::abs(a.x - b.x) < reach * std::max(a.width, b.width) &&
           std::abs(a.y - b.y) < reach * std::max(a.height, b.height);
  };

  // Chaining the survivors by square makes the work grow only as their number does.
  thread_local std::vector<int> last_in_square, before;
  last_in_square.assign(std::bit_ceil(4 * candidates.size()), -1);
  before.clear();
  const auto square = [&](const Detection& at, int down, int across) -> int& {
    const auto row = static_cast<std::int64_t>(at.y / side) + down;
    const auto column = static_cast<std::int64_t>(at.x / side) + across;
    return last_in_square[(row * 40503 + column) & (std::ssize(last_in_square) - 1)];
  };
  const auto is_explained = [&](Candidate& worse) {
    for (int near = 0; near < 9; ++near) {
      for (int index = square(worse.detection, near / 3 - 1, near % 3 - 1); index >= 0;
           index = before[index]) {
        const Candidate& better = candidates[index];
        if (within(better.detection, worse.detection) && explains(better, worse)) return true;
      }
    }
    return false;
  };
  for (auto& candidate : candidates) {
    if (is_explained(candidate)) continue;
    const int kept = static_cast<int>(before.size());
    before.push_back(std::exchange(square(candidate.detection, 0, 0), kept));
    if (&candidates[kept] != &candidate) candidates[kept] = std::move(candidate);
  }
  candidates.resize(before.size());
}

}  // namespace faintly
