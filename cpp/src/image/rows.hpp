#pragma once

#include <span>

/// Vector kernels on rows of `count` values. An output must not overlap an input.
namespace faintly {

template <class T>
struct Tap {
  const T* row;
  T weight;
};

/// A row that will soon be needed. Fetching it during a sum hides the wait for memory.
struct Upcoming {
  const void* row = nullptr;
};

/// out = sum of weight * row. Every convolution and mixture is made of this.
void weighted_sum(std::span<const Tap<float>> taps, float* out, int count, Upcoming upcoming = {});
void weighted_sum(std::span<const Tap<double>> taps, double* out, int count);

/// out = a * b, or 0 where that is below `least`.
void multiply_rows(const float* a, const float* b, float* out, int count, float least = 0);

/// out = log(gain * in), at least that of the least normal float.
void scaled_log(const float* in, float gain, float* out, int count);

/// out[x] = in[2x] + in[2x + 1], for `count` outputs.
void add_pairs(const float* in, float* out, int count);

/// Doubles the number of pixels by linear interpolation. Reads in[-1] and in[count] too.
void double_pixels(const float* in, float* out, int count);

}  // namespace faintly
