#pragma once

#include "faintly/frame.hpp"

namespace faintly {

/// Writes row `y` of the frame, in grey and less `offset`, with NaN for each missing pixel.
/// Returns whether there is any.
bool grey_row(const FrameView& frame, int y, double offset, float* out);

}  // namespace faintly
