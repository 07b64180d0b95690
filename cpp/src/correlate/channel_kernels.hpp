#pragma once

#include "faintly/channel.hpp"

/// Vector kernels that make rows of channels. An output must not overlap an input.
namespace faintly {

/// The means of boxes along a row: sums * column_shares * row_share.
struct BoxMeans {
  const float* sums;
  const float* column_shares;
  float row_share;
};

/// out = (in - level) * gain, clipped so that its cube fits a float.
void scale_row(const float* in, float level, float gain, float* out, int count);

/// details = in - means, and energies = details^2.
void detail_row(const float* in, BoxMeans means, float* details, float* energies, int count);

/// out = details / sqrt(1 + energies).
void contrast_row(const float* details, BoxMeans energies, float* out, int count);

/// Row `y` of a feature of `values`, whose edge pixels are repeated.
void feature_row(Feature feature, ConstPlaneView values, int y, float* out);

}  // namespace faintly
