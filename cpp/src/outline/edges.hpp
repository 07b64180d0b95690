#pragma once

#include "faintly/outline_edges.hpp"

namespace faintly::outline {

/// sqrt(box_7(|g|^2 / 2) + 1) / 2, for a gradient in grey levels. A true level of noise would let
/// any busy area outscore the objects.
Plane clutter_level(const Gradient& gradient);

}  // namespace faintly::outline
