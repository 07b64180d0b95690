#include "correlate/tile_part.hpp"

#include <algorithm>
#include <limits>

#include "image/statistics.hpp"

namespace faintly {

void TilePart::load(std::span<const Source> channels, const Tiling& tiling, int index) {
  const bool blank = index == tiling.count();
  const Region sources = blank ? Region{} : tiling.sources(index);
  results = blank ? Region{} : tiling.results(index);
  pixels.resize(channels.size());
  offsets.assign(channels.size(), 0);
  float widest = 0;
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    Plane& tile = pixels[channel];
    tile.resize(tiling.tile.rows, tiling.tile.columns);
    if (!blank) {
      copy_mirrored(channels[channel].pixels, sources, tile);
      const ConstPlaneView used = tile.view().crop({0, 0, sources.columns, sources.rows});
      const Range range = range_of(used);
      const Totals middle_row = totals_of(used.crop({0, sources.rows / 2, sources.columns, 1}), 0);
      offsets[channel] = range.high > range.low
                             ? static_cast<float>(middle_row.sum / middle_row.count)
                             : range.low;
      widest = std::max(widest, range.high - range.low);
    }
    for (int y = 0; y < tile.rows(); ++y) {
      float* row = tile.row(y);
      std::fill(row + (y < sources.rows ? sources.columns : 0), row + tile.columns(),
                offsets[channel]);
    }
  }
  scale = widest >= std::numeric_limits<float>::min() ? 1 / widest : 0;
}

}  // namespace faintly
