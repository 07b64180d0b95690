#pragma once

#include <memory>

#include "faintly/plane.hpp"
#include "image/require.hpp"

namespace faintly {

/// Unnormalised 2-D transforms of complex tiles of one size.
///
/// A tile is a Plane of `rows` by 2 * `columns`, with real and imaginary parts in turn. Each
/// transform leaves its result in `tile` and spoils `scratch`. Any thread may call them.
class Fft {
 public:
  /// `kept_rows` is how many of the first rows `inverse` must deliver.
  Fft(Size size, int kept_rows);
  Fft(Fft&& other) noexcept;
  Fft& operator=(Fft&& other) noexcept;
  ~Fft();

  void forward(Plane& tile, Plane& scratch) const;
  void inverse(Plane& tile, Plane& scratch) const;

 private:
  struct Plans;
  std::unique_ptr<Plans> plans_;
};

/// Rough nanoseconds per real pixel, for choosing a tile's size.
double fft_cost_along_rows(int length);
double fft_cost_along_columns(int length);

}  // namespace faintly
