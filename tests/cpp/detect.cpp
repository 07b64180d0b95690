#include <stdexcept>

#include "support.hpp"

namespace faintly::test {
namespace {

double spot(double dx, double dy) { return std::exp(-(dx * dx + dy * dy) / 8); }

/// A matched filter of even size, whose centre lies between pixels.
Model spot_model() {
  Grid<double> weights(16, 16);
  for (int i = 0; i < 256; ++i)
    weights(i / 16, i % 16) = spot(i / 16 - 7.5, i % 16 - 7.5) - 8 * M_PI / 256;
  return {{{.label = "spot",
            .width = 8,
            .height = 8,
            .still = {.appearances = {{{.weights = weights}, 8, 8}}},
            .score_map = {{5.6, 6.6}, {0, 6}}}}};
}

Plane frame_with_spot(int frame, double height) {
  Plane plane = noise(96, 120, frame);
  for (int y = 0; y < 96; ++y) {
    for (int x = 0; x < 120; ++x)
      plane(y, x) += static_cast<float>(height * spot(x - 20.5 - 2 * frame, y - 40));
  }
  return plane;
}

}  // namespace

TEST_CASE("a faint spot builds up, with a model that has been through its file") {
  on_each_target([] {
    Detector detector(Model::from_json(spot_model().to_json()), {.threads = 2});
    int hits = 0;
    for (int frame = 0; frame < 40; ++frame) {
      for (const auto& found : detector.process(frame_with_spot(frame, 1.3))) {
        CHECK(found.frame == frame);
        CHECK(std::hypot(found.x - 20.5 - 2 * frame, found.y - 40) < 4);
        ++hits;
      }
    }
    CHECK(hits >= 33);
  });
}

TEST_CASE("a detection gives the centre of an even template") {
  const auto found = Detector(spot_model()).process(frame_with_spot(0, 100));
  REQUIRE(found.size() == 1);
  CHECK(std::hypot(found[0].x - 20.5, found[0].y - 40) < 0.05);
  CHECK(found[0].label == "spot");
}

TEST_CASE("a bad frame throws each time, and leaves the detector usable") {
  Detector detector(spot_model());
  CHECK_THROWS_AS(detector.process(noise(4, 4)), std::invalid_argument);
  CHECK_THROWS_AS(detector.process(noise(4, 4)), std::invalid_argument);
  CHECK(detector.process(frame_with_spot(0, 10)).size() == 1);
}

}  // namespace faintly::test
