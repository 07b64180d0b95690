#pragma once

#include <functional>
#include <vector>

#include "detect/scorer.hpp"

namespace faintly {

using Explains = std::function<bool(const Candidate& better, const Candidate& worse)>;

/// Drops each candidate that an earlier, kept one explains. Only pairs whose centres are less than
/// `reach` times their larger box apart, along both axes, are asked about.
void suppress(std::vector<Candidate>& candidates, double reach, const Explains& explains);

}  // namespace faintly
