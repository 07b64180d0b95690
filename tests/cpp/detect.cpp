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

TEST_CASE("every stage gives the same on any number of threads, and a lag loses no frame") {
  Model model = spot_model();
  Target& target = model.targets.front();
  target.still.strength = target.still.height = 20;
  target.still.verifiers = {{.bias = 3, .slope = 3, .clarity = 50}};
  target.moving = target.still;
  target.moving.change = target.still.appearances.front().filter.weights;
  target.moving.appearances.push_back(target.still.appearances.front());
  target.moving.verifiers.front().centres = noise(2, 2 * patch_features);
  target.moving.verifiers.front().weights = {1, -1};

  const auto run = [&](int threads) {
    Detector detector(model, {.top = 1, .lag = 5, .threads = threads});
    std::vector<double> results;
    const auto keep = [&](const std::vector<Detection>& found) {
      for (const auto& each : found)
        results.insert(results.end(), {static_cast<double>(each.frame), each.x, each.score});
    };
    for (int frame = 0; frame < 20; ++frame) {
      Plane plane = frame_with_spot(frame, 20);
      // A panning ground, a hot pixel and a hole.
      for (int i = 0; i < 96 * 120; ++i)
        plane(i / 120, i % 120) +=
            static_cast<float>(9 * std::sin((i % 120 + 1.3 * frame) / 7) * std::sin(i / 120 / 9.0));
      plane(3, 119) = 1e9;
      for (int i = 0; i < 25; ++i) plane(90 + i / 5, i % 5) = NAN;
      keep(detector.process(plane));
    }
    keep(detector.flush());
    return results;
  };
  const std::vector<double> one = run(1);
  REQUIRE(one.size() == 60);
  CHECK(one[57] == 19);
  CHECK(std::abs(one[58] - 58.5) < 0.5);
  CHECK(run(3) == one);
  on_each_target([&] { CHECK(std::abs(run(2)[58] - one[58]) < 0.01); });
}

TEST_CASE("a bad frame throws each time, and leaves the detector usable") {
  Detector detector(spot_model());
  CHECK_THROWS_AS(detector.process(noise(4, 4)), std::invalid_argument);
  CHECK_THROWS_AS(detector.process(noise(4, 4)), std::invalid_argument);
  CHECK(detector.process(frame_with_spot(0, 10)).size() == 1);
}

}  // namespace faintly::test
