#pragma once

#include "faintly/plane.hpp"

/// Changes of scale and place. Past the edges, the edge pixel is repeated.
namespace faintly {

/// The mean of each square of `factor` x `factor` pixels. `factor` is a power of two.
void bin(ConstPlaneView in, int factor, Plane& out, int threads = 1);

/// out(y, x) = in(y + dy, x + dx), interpolated linearly.
void translate(ConstPlaneView in, double dx, double dy, Plane& out, int threads = 1);

/// Smooths by [1 2 1] / 4 along each axis.
void blur(ConstPlaneView in, Plane& out, int threads = 1);

}  // namespace faintly
