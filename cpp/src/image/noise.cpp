#include "image/noise.hpp"

#include <vector>

#include "image/statistics.hpp"

namespace faintly {

float white_noise(ConstPlaneView frame, int side) {
  thread_local std::vector<float> samples;
  samples.clear();
  const int step_y = std::max(frame.rows / side, 1), step_x = std::max(frame.columns / side, 1);
  for (int y = step_y / 2; y < frame.rows; y += step_y) {
    for (int x = step_x / 2; x < frame.columns; x += step_x)
      samples.push_back(std::abs(noise_at(frame, y, x)));
  }
  return 1.4826F * quantile(samples, 0.5);
}

}  // namespace faintly
