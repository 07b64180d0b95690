#pragma once

#include "faintly/frame.hpp"

namespace faintly {

/// Fills `out` with the frame's pixels from (`left`, `top`) on, in grey and less `offset`, with NaN
/// for each missing pixel. Returns whether there is any.
bool to_grey(const FrameView& frame, int left, int top, double offset, PlaneView out);

/// Throws std::invalid_argument unless the frame's size, pointer and stride make sense.
void require_readable(const FrameView& frame);

}  // namespace faintly
