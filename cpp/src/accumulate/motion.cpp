#include "faintly/motion.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "image/eigen.hpp"
#include "image/require.hpp"

namespace faintly {
namespace {

/// Leaves room for probabilities that were rounded when typed.
constexpr double nearly_one = 1.001;

bool is_probability(float value) { return value >= 0 && value <= 1; }

bool are_probabilities(const Plane& plane) {
  const auto values = as_array(plane.view());
  return (values >= 0 && values <= 1).all();
}

void validate_kernel(const Plane& kernel, std::size_t index) {
  const Size size = size_of(kernel);
  require(size.rows % 2 == 1 && size.columns % 2 == 1, "motion kernel ", index, " is ", size,
          ", but needs odd sides to have a centre");
  require(size.rows / 2 <= limits::motion_radius && size.columns / 2 <= limits::motion_radius,
          "motion kernel ", index, " is ", size, ", over the limit of ", limits::motion_radius,
          " pixels from its centre");
  const double sum = as_array(kernel.view()).cast<double>().sum();
  require(are_probabilities(kernel) && sum > 0 && sum <= nearly_one, "motion kernel ", index,
          " must hold probabilities that sum to at most 1, but sums to ", sum);
}

}  // namespace

void validate(const char* name, const Rate& rate) {
  require(is_probability(rate.value) && are_probabilities(rate.map), name,
          " must be a probability from 0 to 1, or a map of them");
}

void validate(const Motion& motion) {
  const int count = static_cast<int>(motion.kernels.size());
  require(count >= 1 && count <= limits::subclasses, "there must be from 1 to ", limits::subclasses,
          " motion kernels, not ", count);
  for (std::size_t index = 0; index < motion.kernels.size(); ++index) {
    validate_kernel(motion.kernels[index], index);
  }
  if (!motion.transition.empty()) {
    require(size_of(motion.transition) == Size{count, count}, "the transition matrix is ",
            size_of(motion.transition), " but there are ", count, " subclasses");
    require(are_probabilities(motion.transition) &&
                (as_array(motion.transition.view()).rowwise().sum() <= nearly_one).all(),
            "each row of the transition matrix must hold probabilities that sum to at most 1");
  }
  validate("emergence", motion.emergence);
  validate("disappearance", motion.disappearance);
  if (const auto& shares = motion.emergence_shares; !shares.empty()) {
    require(std::ssize(shares) == count, "there are ", shares.size(), " emergence shares but ",
            count, " subclasses");
    require(std::ranges::all_of(shares, is_probability) &&
                std::abs(std::reduce(shares.begin(), shares.end()) - 1) < nearly_one - 1,
            "the emergence shares must be probabilities that sum to 1");
  }

  const auto [reach, spacing, change] = motion.velocities;
  require(reach >= 0 && reach <= limits::velocity_reach, "the velocities' reach must be from 0 to ",
          limits::velocity_reach, ", not ", reach);
  require(spacing > 0 && spacing * static_cast<float>(reach) <= limits::motion_radius,
          "the velocities' spacing must be above 0, and the fastest at most ",
          limits::motion_radius);
  require(change >= 0 && change <= 0.5F, "the velocities' change must be from 0 to 0.5, not ",
          change);
  require(is_probability(motion.jumps.probability), "the jumps' probability must be from 0 to 1");
  require(motion.jumps.radius >= 0 && motion.jumps.radius <= limits::motion_radius,
          "the jumps' radius must be from 0 to ", limits::motion_radius);
}

}  // namespace faintly
