#include "faintly/outlines.hpp"

#include "image/require.hpp"

namespace faintly {

std::vector<Pose> Shape::poses() const {
  std::vector<Pose> all;
  for (int side = 0; side < (mirror ? 2 : 1); ++side) {
    for (const double scale : scales) {
      for (const double angle : angles) all.push_back({angle, scale, side == 1});
    }
  }
  return all;
}

void validate(const Outlines& outlines) {
  require(!outlines.shapes.empty(), "there are no outlines");
}

}  // namespace faintly
