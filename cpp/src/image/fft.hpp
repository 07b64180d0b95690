#pragma once

#include <memory>

#include "faintly/plane.hpp"
#include "image/require.hpp"

namespace faintly {

/// Unnormalised 2-D transforms of complex tiles of one size, with the negative exponent.
///
/// A tile is `rows` by 2 * `columns` floats, with real and imaginary parts in turn. Its rows start
/// on cache lines, `stride` floats apart. Any thread may call these, with a scratch of its own.
class Fft {
 public:
  Fft(Size size, std::ptrdiff_t stride, int kept_rows);
  Fft(Fft&& other) noexcept;
  Fft& operator=(Fft&& other) noexcept;
  ~Fft();

  void transform(float* tile, Plane& scratch) const;
  /// The same, but only the first `kept_rows` of the result are right.
  void transform_top(float* tile, Plane& scratch) const;

 private:
  struct Plans;
  std::unique_ptr<Plans> plans_;
};

/// Rough nanoseconds per real pixel along one axis, for choosing a tile's size.
double fft_cost(int length);

}  // namespace faintly
