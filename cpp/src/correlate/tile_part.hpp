#pragma once

#include <span>
#include <vector>

#include "correlate/channel_maker.hpp"
#include "correlate/tile_kernels.hpp"
#include "correlate/tiling.hpp"

namespace faintly {

/// One tile of every channel, to travel as the real or the imaginary part of complex tiles.
///
/// Each has its own levels. Single precision then holds its detail whatever its offset, and a
/// bright tile's rounding errors cannot swamp its partner.
struct TilePart {
  /// An `index` of tiling.count() gives a blank partner for an odd tile out.
  /// Returns false if a pixel is missing.
  bool load(std::span<const Source> channels, const Tiling& tiling, int index);
  [[nodiscard]] Levels levels(std::size_t channel) const { return {offsets[channel], scale}; }

  Region results;
  std::vector<Plane> pixels;
  std::vector<float> offsets;
  float scale = 0;  ///< Shared, so that the channels' spectra can be added. 0 if all are flat.
};

}  // namespace faintly
