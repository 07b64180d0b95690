#include "correlate/tile_transform.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "image/threads.hpp"

namespace faintly {
namespace {

/// exp(-2 pi i step(index) / length) for each index below `count`.
template <class Step>
Plane turns(int count, int length, const Step& step) {
  Plane table(2, count);
  for (int index = 0; index < count; ++index) {
    const auto turn = std::polar(1.0, -2 * std::numbers::pi * step(index) / length);
    table(0, index) = static_cast<float>(turn.real());
    table(1, index) = static_cast<float>(turn.imag());
  }
  return table;
}

Twiddles twiddles_for(Size tile, int phases) {
  return {phases, turns(tile.columns / 2, tile.columns, [](int x) { return x; }),
          turns(tile.rows, tile.rows, [phases](int y) { return y / phases * (y % phases); })};
}

Fft fft_for(const Tiling& tiling) {
  const auto [rows, columns] = tiling.tile;
  return {{rows / tiling.phases, columns / 2},
          tiling.phases * Plane::stride_for(2 * columns),
          ceil_div(std::min(tiling.step.rows, tiling.frame.rows), tiling.phases)};
}

}  // namespace

TileTransform::TileTransform(const Tiling& tiling)
    : twiddles_(twiddles_for(tiling.tile, tiling.phases)), fft_(fft_for(tiling)) {}

void TileTransform::forward(Plane& tile, Plane& scratch, PlaneView spectrum) const {
  for (int phase = 0; phase < 2 * twiddles_.phases; ++phase)
    fft_.transform(&tile(phase / 2, phase % 2 * tile.columns() / 2), scratch);
  join_phases(tile, twiddles_, spectrum);
}

void TileTransform::correlate(ConstPlaneView spectra, ConstPlaneView kernels, Plane& tile,
                              Plane& scratch) const {
  multiply_into_phases(spectra, kernels, twiddles_, tile);
  for (int phase = 0; phase < 2 * twiddles_.phases; ++phase) {
    fft_.transform_top(&tile(phase / 2, phase % 2 * tile.columns() / 2), scratch);
  }
}

}  // namespace faintly
