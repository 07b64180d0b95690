// Inputs that break other tools, through a kept model of each scorer.
#include <cstdint>
#include <filesystem>
#include <stdexcept>

#include "support.hpp"

namespace faintly::test {
namespace {

constexpr int rows = 96, columns = 128;

Plane scene(double x, double y, float height = 30, float grain = 2, unsigned seed = 0) {
  Plane plane = noise(rows, columns, seed);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const auto cover =
          static_cast<float>(std::clamp(7 - std::hypot(column - x, row - y), 0.0, 1.0));
      plane(row, column) = 110 + grain * plane(row, column) + height * cover;
    }
  }
  return plane;
}

bool is_one_at(const std::vector<Detection>& found, double x, double y) {
  return found.size() == 1 && std::hypot(found[0].x - x, found[0].y - y) < 0.5;
}

}  // namespace

TEST_CASE("each scorer finds each object once, and nothing else") {
  for (const std::string kind : {"video", "design", "outlines"}) {
    INFO(kind);
    Detector detector = Detector::load(std::filesystem::path(FAINTLY_MODELS) / (kind + ".v1.json"));
    const auto alone = [&](const FrameView& frame) {
      detector.reset();
      return detector.process(frame);
    };
    CHECK(is_one_at(alone(scene(40, 30, 30, 0)), 40, 30));  // Flat ground.
    CHECK(is_one_at(alone(scene(23.5, 33.5)), 23.5, 33.5));
    CHECK(is_one_at(alone(scene(90, 5)), 90, 5));

    Plane plane = scene(40, 30);
    std::vector<std::uint16_t> counts;
    for (int i = 0; i < rows * columns; ++i)
      counts.push_back(static_cast<std::uint16_t>(plane(i / columns, i % columns)));
    const std::uint16_t* last_row = &counts[counts.size() - columns];
    CHECK(is_one_at(alone({last_row, rows, columns, -columns}), 40, rows - 31));  // Bottom up.

    plane(80, 100) = NAN;
    plane(70, 90) = INFINITY;
    CHECK(is_one_at(alone(plane), 40, 30));
    CHECK(is_one_at(detector.process(Plane(plane.view().crop({10, 0, 80, 70}))), 30, 30));
    CHECK_THROWS_AS(detector.process(Plane(1, 1)), std::invalid_argument);
    CHECK_THROWS_AS(detector.process(Plane()), std::invalid_argument);
    CHECK_THROWS_AS(detector.process(Plane(rows, columns, 1e35F)), std::invalid_argument);

    // Noise, and then a frozen camera.
    detector.reset();
    for (unsigned time = 0; time < 24; ++time)
      CHECK(detector.process(scene(0, 0, 0, 2, std::min(time, 8U))).empty());
  }
}

TEST_CASE("a frame past the limits is refused before it is read") {
  const std::uint8_t pixel = 0;
  Image image;
  CHECK_THROWS_AS(convert({&pixel, 1, limits::frame_side + 1}, {}, image, 1),
                  std::invalid_argument);
  CHECK_THROWS_AS(convert({&pixel, 16385, 16384}, {}, image, 1), std::invalid_argument);
}

}  // namespace faintly::test
