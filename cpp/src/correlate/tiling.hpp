#pragma once

#include "faintly/plane.hpp"
#include "image/require.hpp"

namespace faintly {

/// How a frame is cut into overlapping tiles for correlation.
struct Tiling {
  Size frame;
  Size support;         ///< The box that holds every template, with their anchors together.
  Size tile;            ///< What is read and transformed.
  Size step;            ///< The part of a tile that yields results.
  int phases = 1;       ///< Down a tile; see TileTransform.
  bool direct = false;  ///< Whether plain sums are quicker than transforms.

  [[nodiscard]] int count() const;
  /// The pixels that tile `index` gives results for.
  [[nodiscard]] Region results(int index) const;
  /// The pixels that those results depend on, which may lie past the frame's edges.
  [[nodiscard]] Region sources(int index) const;
};

/// The quickest tiling for `filters` templates over `channels`, with `taps` weights in all.
Tiling choose_tiling(Size frame, Size support, int filters, int channels, double taps);

}  // namespace faintly
