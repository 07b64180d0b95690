#pragma once

#include "faintly/frame.hpp"

namespace faintly {

/// Replaces each NaN by a smooth guess from its surroundings, so that it adds no contrast.
/// Clears `seen` where a NaN has no known neighbour, making that mask first if it is empty.
void fill_holes(Plane& plane, Mask& seen, int threads);

}  // namespace faintly
