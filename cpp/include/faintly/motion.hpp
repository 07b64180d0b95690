#pragma once

#include <utility>
#include <vector>

#include "faintly/plane.hpp"

namespace faintly {

/// A probability per pixel and frame: one number, or a map of the frame's size.
struct Rate {
  Rate(float everywhere) : value(everywhere) {}
  Rate(Plane map) : map(std::move(map)) {}

  float value = 0;
  Plane map;
};

/// A square grid of velocity states, whose kernels are their subclass's moved by the velocity.
struct Velocities {
  int reach = 0;         ///< Steps from rest to the fastest state, so 2 gives 25 states.
  float spacing = 1;     ///< Pixels per frame. A fraction is shared between two pixels.
  float change = 0.05F;  ///< The chance of one step up, and of one step down, along each axis.
};

/// A move that the kernels do not foresee: to anywhere in a square, with any velocity.
struct Jumps {
  float probability = 0;
  int radius = 8;
};

/// How objects come, move, change and go between two frames.
struct Motion {
  /// One per subclass, of odd size: the chance of each step, the centre being none.
  std::vector<Plane> kernels{};
  /// (j, k) is the chance that subclass j turns into k. Empty means that none does.
  Plane transition{};
  Rate emergence = 3e-6F;
  /// How new objects are shared among the subclasses. Empty means evenly.
  std::vector<float> emergence_shares{};
  Rate disappearance = 0.03F;
  Velocities velocities{};
  Jumps jumps{};
};

/// Throws std::invalid_argument unless every part is a probability of the right shape.
void validate(const Motion& motion);
void validate(const char* name, const Rate& rate);

}  // namespace faintly
