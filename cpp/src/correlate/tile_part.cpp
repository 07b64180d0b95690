#include "correlate/tile_part.hpp"

#include <algorithm>
#include <limits>

#include "image/grey.hpp"
#include "image/statistics.hpp"

namespace faintly {

namespace {

/// Copies `region` of the image, mirrored past its edges, to the top left of `out`. Returns false
/// if a pixel is missing.
bool copy_mirrored(const FrameView& image, Region region, PlaneView out) {
  const int left = std::max(-region.x, 0), top = std::max(-region.y, 0);
  const int right = std::min(region.columns, image.columns - region.x);
  const int bottom = std::min(region.rows, image.rows - region.y);
  if (to_grey(image, region.x + left, region.y + top, 0,
              out.crop({left, top, right - left, bottom - top})))
    return false;
  for (int y = top; y < bottom && right - left < region.columns; ++y) {
    float* row = out.row(y);
    std::reverse_copy(row + left, row + left + left, row);
    std::reverse_copy(row + right - (region.columns - right), row + right, row + right);
  }
  for (int y = 0; y < top; ++y) std::copy_n(out.row(2 * top - 1 - y), region.columns, out.row(y));
  for (int y = bottom; y < region.rows; ++y)
    std::copy_n(out.row(2 * bottom - 1 - y), region.columns, out.row(y));
  return true;
}

}  // namespace

bool TilePart::load(std::span<const Source> channels, const Tiling& tiling, int index) {
  const bool blank = index == tiling.count();
  const Region sources = blank ? Region{} : tiling.sources(index);
  results = blank ? Region{} : tiling.results(index);
  pixels.resize(channels.size());
  offsets.assign(channels.size(), 0);
  float widest = 0;
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    Plane& tile = pixels[channel];
    // NCC's sums read on into the rows' padding.
    if (size_of(tile) != tiling.tile) tile.assign(tiling.tile.rows, tiling.tile.columns, 0);
    if (!blank) {
      if (!copy_mirrored(channels[channel].pixels, sources, tile)) return false;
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
  return true;
}

}  // namespace faintly
