#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "detect/scorer.hpp"
#include "outline/figure.hpp"

namespace faintly {

/// A peak, and the figure that made it.
struct Lead {
  int x = 0;
  int y = 0;
  std::uint16_t figure = 0;
};

/// The peaks that reach `level`, from the top row down.
std::vector<Lead> leads_of(const Scored& scored, float level, int threads);

/// Enters exact scores where they matter. That of an outline which the frame's edge cuts is raised
/// to the same spread as a whole one's.
struct Rescorer {
  const outline::Field& field;
  std::span<const outline::Figure> figures;
  std::span<const float> spreads;
  int threads = 1;

  /// Replaces the sketches' scores around each peak by the best of the figures that lead there.
  void replace(std::span<const Lead> peaks, Scored& scored) const;

  /// Gives each of the last frame's leads a head start near where it was, since an object keeps
  /// its shape. The memory knows only places, so this is what names a faint one.
  void follow(std::span<const Lead> leads, float head_start, Scored& scored) const;
};

}  // namespace faintly
