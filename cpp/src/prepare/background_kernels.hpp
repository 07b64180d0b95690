#pragma once

namespace faintly {

/// The most frames that the background is the mean of. Older ones fade.
inline constexpr float background_span = 64;

struct BackgroundRows {
  float* mean;
  float* spread;  ///< The usual distance of a frame from the mean.
  float* counts;
};

/// Adds `offset` to the mean, and moves it towards the frame, at `paces` times the usual rate.
/// A difference counts only up to a few times the spread, which grows while the difference lasts.
void learn_row(const float* frame, const float* paces, float offset, BackgroundRows rows,
               int count);

/// With d = row - level: row = |d| / sqrt(d^2 + saturation^2).
void saturate_row(float* row, float level, float saturation, int count);

}  // namespace faintly
