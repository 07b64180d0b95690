#include <array>

#include "support.hpp"

namespace faintly::test {

TEST_CASE("without motion the update is Bayes' rule at each pixel") {
  Plane log_ratios(40, 37);
  for (int y = 0; y < 40; ++y) {
    for (int x = 0; x < 37; ++x) log_ratios(y, x) = static_cast<float>(y * 37 + x) / 50 - 15;
  }
  on_each_target([&] {
    Accumulator accumulator(
        {.kernels = {Plane(1, 1, 1)}, .emergence = 0.01F, .disappearance = 0.1F}, 0, 2);
    Plane posterior(40, 37);
    accumulator.update(std::array<ConstPlaneView, 1>{log_ratios}, std::array{posterior.view()});
    CHECK(worst_error(posterior, [&](int y, int x) {
            return 1 / (1 + 9 * std::exp(-log_ratios(y, x)));
          }) < 1e-6);
  });
}

TEST_CASE("a cell's ratio is the mean of its pixels'") {
  const Plane scores = noise(16, 72);
  const Calibration calibration{.height = 2};
  on_each_target([&] {
    Plane cells(4, 18);
    log_ratios(scores, calibration, cells, 4);
    CHECK(worst_error(cells, [&](int y, int x) {
            double sum = 0;
            for (int i = 0; i < 16; ++i)
              sum += std::exp(2 * scores(4 * y + i / 4, 4 * x + i % 4) - 2);
            return std::log(sum / 16);
          }) < 1e-5);
  });
}

}  // namespace faintly::test
