#pragma once

#include "faintly/plane.hpp"

/// Vector kernels into and out of packed tiles, which phase_kernels.hpp describes.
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

/// Fills `out` from the real (0) or imaginary (1) `part` of the top left of `packed`.
void unpack(ConstPlaneView packed, int part, Affine map, PlaneView out);

/// The same, squared and times `gain`. With `add` it is added to `out`.
void unpack_squared(ConstPlaneView packed, int part, Affine map, float gain, bool add,
                    PlaneView out);

/// The part times `sign` and a gain per pixel, and clipped to ±1.
void unpack_normalised(ConstPlaneView packed, int part, float sign, ConstPlaneView gains,
                       PlaneView out);

}  // namespace faintly
