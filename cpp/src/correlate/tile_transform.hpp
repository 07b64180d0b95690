#pragma once

#include "correlate/phase_kernels.hpp"
#include "correlate/tiling.hpp"
#include "image/fft.hpp"

namespace faintly {

/// Takes packed tiles to their spectra and back.
///
/// Short transforms are the quickest per pixel, but large tiles waste least in overlap. So a tile
/// is transformed phase by phase, and the phases are joined in the pass that multiplies spectra
/// anyway.
class TileTransform {
 public:
  explicit TileTransform(const Tiling& tiling);

  /// Spoils `tile`.
  void forward(Plane& tile, Plane& scratch, PlaneView spectrum) const;
  /// Leaves in `tile` the conjugate of the correlation, in the rows that the tiling keeps.
  void correlate(ConstPlaneView spectra, ConstPlaneView kernels, Plane& tile, Plane& scratch) const;

 private:
  Twiddles twiddles_;
  Fft fft_;
};

}  // namespace faintly
