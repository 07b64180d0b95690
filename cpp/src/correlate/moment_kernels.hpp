#pragma once

#include <array>

#include "faintly/plane.hpp"

/// Vector kernels on sums of values and of their squares. They work in double precision, since a
/// faint variance is the small difference of two such sums.
namespace faintly {

struct MomentRows {
  double* sums;
  double* squares;
};

/// next = last + the running sums of (in - offset) * scale: one more row of a summed-area table.
void integrate_row(const float* in, double offset, double scale, MomentRows last, MomentRows next,
                   int count);

/// out = 1 / the norm of each window less its mean, or 0 where that norm is below `floor`.
void inverse_norms(MomentRows windows, double area, float floor, float* out, int count);

/// The same for each box of `rows` by `columns` in `pixels`, times `scale`. Its rows must be
/// finite for 7 more columns. `out` has a pixel for each place of the box.
void inverse_box_norms(ConstPlaneView pixels, float offset, double scale, float floor,
                       Grid<double>& scratch, PlaneView out);

struct Slide {
  const float* entering;
  const float* leaving;
  MomentRows columns;
};

/// Adds one row less `offset` to the sums down each column, and takes another out.
void slide_columns(const std::array<Slide, 2>& slides, float offset, int count);

/// Sums along a row, over the columns within `outer` less those within `inner`. The columns must
/// have 2 * outer + 8 zeros before them and outer + 8 after, and `rings` may be overrun as far.
void sum_rings(MomentRows outer_columns, int outer, MomentRows inner_columns, int inner,
               MomentRows rings, int count);

/// out = (in - offset - ring's mean) / ring's deviation, which is at least `floor`.
/// The `upcoming` rows are fetched meanwhile.
void standardise_row(const float* in, float offset, MomentRows rings, const double* counts,
                     double floor, float* out, int count, std::array<const float*, 2> upcoming);

}  // namespace faintly
