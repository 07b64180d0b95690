#include "faintly/recipe.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "image/eigen.hpp"
#include "image/require.hpp"

namespace faintly {
namespace {

bool moderate(std::initializer_list<double> values) {
  return std::ranges::all_of(values, [](double value) { return value >= 0 && value <= 1e15; });
}

void validate(const Appearance& appearance) {
  const auto& [filter, width, height] = appearance;
  const auto within = [](double side) { return side > 0 && side <= limits::template_side; };
  require(within(width) && within(height), "a box is ", width, "x", height,
          ", but its sides must be above 0 and at most ", limits::template_side, " pixels");
  faintly::validate(filter);
  require((as_array(filter.weights.view()) != 0).any(), "a filter is all zeros");
}

void validate(const Verifier& verifier, int features) {
  require(verifier.centres.rows() == std::ssize(verifier.weights) &&
              verifier.weights.size() <= limits::verifier_centres &&
              (verifier.weights.empty() || verifier.centres.columns() == features),
          "a verifier's centres, ", size_of(verifier.centres), ", do not fit its ",
          verifier.weights.size(), " weights");
  require(
      moderate({std::abs(verifier.bias), verifier.slope, verifier.sharpness, verifier.clarity}) &&
          (as_array(verifier.centres.view()).abs() <= 1e6F).all() &&
          (as_vector(verifier.weights).array().abs() <= 1e6F).all(),
      "a number of a verifier is out of range");
}

}  // namespace

void validate(const Recipe& recipe, bool with_background) {
  require(!recipe.appearances.empty() && recipe.appearances.size() <= limits::appearances,
          "a target has from 1 to ", limits::appearances, " sizes and poses, not ",
          recipe.appearances.size());
  for (const auto& appearance : recipe.appearances) validate(appearance);
  if (!recipe.change.empty()) validate(Filter{.weights = recipe.change});
  for (const auto& verifier : recipe.verifiers)
    validate(verifier, patch_features * (with_background ? 2 : 1));
  require(moderate({recipe.clutter_gain, recipe.ceiling, recipe.saturation, recipe.strength,
                    recipe.height}),
          "a number of the target's recipe is out of range");
}

}  // namespace faintly
