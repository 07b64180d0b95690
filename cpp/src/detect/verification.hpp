#pragma once

#include <span>

#include "detect/scorer.hpp"

namespace faintly {

/// Lower peaks get no second look.
inline constexpr double least_verified_strength = 2;

std::size_t feature_count(const Scored& scored);

/// The verifier's features at a place in the frame's pixels, for the appearance that fits there,
/// magnified by `zoom`. A negative zoom mirrors it.
void describe(const Target& target, const Image& image, const Scored& scored, double x, double y,
              double zoom, std::span<float> out);

/// Gives the candidates, which come highest first, their log odds.
void verify(const Target& target, const Image& image, const Scored& scored,
            std::span<Candidate> candidates, int threads);

}  // namespace faintly
