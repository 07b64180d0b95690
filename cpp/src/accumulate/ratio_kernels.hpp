#pragma once

/// Vector kernels that turn a row of scores into likelihood ratios.
namespace faintly {

/// With u = (score - centre) * scale, kept within [low, high]: (a u + b) u + c. NaN gives 0.
struct Parabola {
  float centre = 0;
  float scale = 1;
  float a = 0;
  float b = 0;
  float c = 0;
  float low = -1e15F;
  float high = 1e15F;
};

/// out += parabola(scores).
void add_log_ratios(const float* scores, const Parabola& parabola, float* out, int count);

/// out += exp(parabola(scores)), the exponent being kept within ±40.
void add_ratios(const float* scores, const Parabola& parabola, float* out, int count);

}  // namespace faintly
