#pragma once

#include "faintly/plane.hpp"

/// Vector kernels between a complex tile's spectrum and the spectra of its phases.
///
/// Phase (a, b) is the pixels (phases * y + a, 2 * x + b). A packed tile keeps its rows in order,
/// and in each the even pixels come before the odd ones, as real and imaginary parts in turn. A
/// whole spectrum has as many floats, in an order that only these kernels know.
namespace faintly {

inline constexpr int most_phases = 4;

/// The factors exp(-2 pi i k / length) that shift a phase into place.
struct Twiddles {
  int phases = 1;  ///< Down the tile. Across it there are two.
  Plane across;    ///< The real parts, and below them the imaginary ones.
  Plane down;      ///< The same for each row of the tile.
};

/// Makes the whole spectrum from a packed tile whose phases have been transformed.
void join_phases(ConstPlaneView packed, const Twiddles& twiddles, PlaneView spectrum);

/// Parts conj(a) * b into phases. Once they are transformed, `packed` is the conjugate of the
/// correlation. If `a` and `b` hold several spectra, one below the other, their products are added.
void multiply_into_phases(ConstPlaneView a, ConstPlaneView b, const Twiddles& twiddles,
                          PlaneView packed);

}  // namespace faintly
