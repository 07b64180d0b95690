#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "detect/scorer.hpp"
#include "outline/sweep.hpp"

namespace faintly {

/// A peak, and the figure that made it.
struct Lead {
  int y = 0;
  int x = 0;
  std::uint16_t figure = 0;

  auto operator<=>(const Lead& other) const = default;
};

/// The peaks that reach `level`, from the top row down.
std::vector<Lead> leads_of(const Scored& scored, float level, int threads);

/// Enters exact scores where they matter. That of an outline which the frame's edge cuts is raised
/// to the same spread as a whole one's.
struct Rescorer {
  const outline::Field& field;
  std::span<const outline::Figure> figures;
  const outline::Sweep& sweep;
  int threads = 1;

  /// Replaces the sketches' scores around each peak by the best of the figures that lead there.
  /// At one that reaches `strong` the runners-up are tried too, since sketches confuse like shapes.
  void replace(std::span<const Lead> peaks, float strong, Scored& scored) const;

  /// Gives each of the last frame's leads a head start near where it was, since an object keeps
  /// its shape. The memory knows only places, so this is what names a faint one. Returns the leads
  /// that then reach `level`, at their new places.
  std::vector<Lead> follow(std::span<const Lead> leads, float head_start, float level,
                           Scored& scored) const;
};

}  // namespace faintly
