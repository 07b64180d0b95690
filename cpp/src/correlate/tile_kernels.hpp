#pragma once

#include "faintly/plane.hpp"

/// Vector kernels on complex tiles. A packed tile has real and imaginary parts in turn. A split
/// one has each row's real parts before its imaginary parts.
namespace faintly {

/// value * gain + bias.
struct Affine {
  float gain = 1;
  float bias = 0;
};

/// (value - offset) * scale.
struct Levels {
  float offset = 0;
  float scale = 0;
};

/// Makes one real tile the real part of `packed`, and another the imaginary part.
void pack(ConstPlaneView real, Levels real_levels, ConstPlaneView imaginary,
          Levels imaginary_levels, PlaneView packed);

void split(ConstPlaneView packed, PlaneView out);

/// packed = a * conj(b), from split tiles. If `a` and `b` hold several tiles, one below the
/// other, it is the sum of their products.
void multiply_conjugate(ConstPlaneView a, ConstPlaneView b, PlaneView packed);

/// Fills `out` from the real (0) or imaginary (1) `part` of the top left of `packed`.
void unpack(ConstPlaneView packed, int part, Affine map, PlaneView out);

/// The same, squared and times `gain`. With `add` it is added to `out`.
void unpack_squared(ConstPlaneView packed, int part, Affine map, float gain, bool add,
                    PlaneView out);

/// The part times a gain per pixel and clipped to ±1.
void unpack_normalised(ConstPlaneView packed, int part, ConstPlaneView gains, PlaneView out);

}  // namespace faintly
