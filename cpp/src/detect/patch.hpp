#pragma once

#include <span>

#include "faintly/plane.hpp"
#include "faintly/recipe.hpp"
#include "prepare/exposure.hpp"

namespace faintly {

/// A box on a plane. A negative width mirrors it.
struct Place {
  double x, y, width, height;
};

/// Describes the patch round a box: its gradients by direction and its brightness, each on a coarse
/// grid and normalised, then its contrast and brightness beside the frame's. `background`, if not
/// empty, is taken out first.
void describe_patch(ConstPlaneView plane, ConstPlaneView background, Place place, Exposure exposure,
                    std::span<float, patch_features> out);

/// The patch's deviation over the frame's, from its features.
float contrast_in(std::span<const float, patch_features> features);

}  // namespace faintly
