#include <atomic>
#include <stdexcept>
#include <vector>

#include "image/statistics.hpp"
#include "image/threads.hpp"
#include "support.hpp"

namespace faintly::test {

TEST_CASE("a parallel loop visits each index once, and passes on an exception") {
  for (int round = 0; round < 200; ++round) {
    std::vector<std::atomic<int>> visits(round);
    parallel_for(1 + round % 4, round, [&](int index, int /*worker*/) { ++visits[index]; });
    CHECK(std::ranges::all_of(visits, [](const auto& count) { return count == 1; }));
  }
  CHECK_THROWS_AS(parallel_for(3, 9, [](int, int) { throw std::range_error("no"); }),
                  std::range_error);
}

TEST_CASE("a quantile equals that of the sorted finite values") {
  const Plane plane = noise(1, 1001);
  std::vector<float> sorted(plane.row(0), plane.row(0) + 1001);
  std::vector<float> values = sorted;
  values.insert(values.end(), {NAN, INFINITY, -INFINITY});
  std::ranges::sort(sorted);
  on_each_target([&] {
    for (const int rank : {0, 250, 500, 1000})
      CHECK(quantile(values, rank / 1000.0) == sorted[rank]);
  });
}

TEST_CASE("a frame may have a stride and colour") {
  const std::uint8_t pixels[] = {10, 20, 30, 99, 99, 40, 40, 40, 99, 99};
  Image image;
  convert({pixels, 2, 1, 5, Colour::bgr}, {}, image);
  CHECK(image.pixels(0, 0) == doctest::Approx(0.299 * 30 + 0.587 * 20 + 0.114 * 10));
  CHECK(image.pixels(1, 0) == 40);
  CHECK_THROWS_AS(convert({pixels, 2, 4, 3}, {}, image), std::invalid_argument);
}

}  // namespace faintly::test
