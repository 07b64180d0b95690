#include "support.hpp"

namespace faintly::test {
namespace {

const std::vector<Point> boot{{0, 0}, {14, 0}, {14, 24}, {36, 28}, {36, 40}, {0, 40}};

Model boot_model() {
  Target target{.width = 16, .height = 16, .score_map = {{6, 7}, {0, 3}}};
  target.outlines = {{{.name = "boot", .polygon = boot, .angles = {0, 90}}}};
  return {{target}};
}

}  // namespace

TEST_CASE("a saved outline model finds its shape alike on every vector target") {
  Plane frame = noise(131, 157);
  const Plane cover = outline::draw(boot, {.angle = 90}).cover;
  for (int y = 0; y < cover.rows(); ++y) {
    for (int x = 0; x < cover.columns(); ++x) frame(50 + y, 70 + x) -= 4 * cover(y, x);
  }
  const Model model = Model::from_json(boot_model().to_json());
  const double score = Detector(model).process(frame).at(0).score;
  on_each_target([&] {
    const auto found = Detector(model).process(frame);
    REQUIRE(found.size() == 1);
    CHECK(found[0].label == "boot");
    CHECK(found[0].placement.value_or(Placement{}).pose.angle == 90);
    CHECK(std::hypot(found[0].x - 89.5, found[0].y - 67.5) < 0.4);
    CHECK(found[0].score == doctest::Approx(score).epsilon(1e-3));
  });
}

TEST_CASE("a model with a polygon that crosses itself is refused") {
  Model model = boot_model();
  model.targets[0].outlines = {{{.name = "bow", .polygon = {{0, 0}, {30, 20}, {30, 0}, {0, 9}}}}};
  CHECK_THROWS_WITH_AS(validate(model), "the shape 'bow' crosses itself", std::invalid_argument);
}

}  // namespace faintly::test
