#pragma once

#include <vector>

#include "faintly/motion.hpp"

namespace faintly {

/// A Motion, written out as the weighted sums that turn rows of Q into rows of P.
struct Prediction {
  /// Reads the pixel at this offset.
  struct Read {
    int dy;
    int dx;
    float weight;
  };

  /// The convolution of one stored plane: `across` within each row, then `down` over the results.
  struct Spread {
    int subclass = 0;
    int velocity = all_velocities;
    std::vector<Read> across;
    std::vector<Read> down;
  };
  static constexpr int all_velocities = -1;

  struct Share {
    int from;
    float weight;
  };
  /// For each row that it makes, the rows of the step before that it is mixed from.
  using Mixture = std::vector<std::vector<Share>>;

  explicit Prediction(const Motion& motion);

  int subclasses;
  int velocities;                       ///< State j is subclass j / velocities.
  std::vector<Spread> spreads;          ///< One per state, then one per subclass if objects jump.
  std::vector<Mixture> mixtures;        ///< In order. The last makes one row per state.
  std::vector<float> emergence_shares;  ///< Per state.
  int margin = 0;                       ///< The largest |dx|.
  int reach = 0;                        ///< The largest |dy|.
  /// Whether P is no more than a small separable convolution of each subclass, plus emergence.
  bool plain = false;
};

}  // namespace faintly
