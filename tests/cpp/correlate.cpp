#include <array>

#include "support.hpp"

namespace faintly::test {
namespace {

double direct_response(const Plane& image, const Grid<double>& weights, int y, int x) {
  const auto mirror = [](int i, int count) {
    return i < 0 ? -1 - i : std::min(i, 2 * count - 1 - i);
  };
  double sum = 0;
  for (int i = 0; i < weights.rows(); ++i) {
    for (int j = 0; j < weights.columns(); ++j) {
      sum += weights(i, j) * image(mirror(y + i - weights.rows() / 2, image.rows()),
                                   mirror(x + j - weights.columns() / 2, image.columns()));
    }
  }
  return sum;
}

}  // namespace

TEST_CASE("correlation equals direct sums") {
  const Plane image = noise(150, 231);
  for (const auto [rows, columns] : {std::pair(3, 2), {12, 17}, {40, 9}}) {
    const Filter filter{.weights = noise<double>(rows, columns, 1)};
    on_each_target([&] {
      Plane out(150, 231);
      Bank({filter}, 2).correlate(image, std::array{out.view()});
      CHECK(worst_error(out, [&](int y, int x) {
              return direct_response(image, filter.weights, y, x);
            }) < 1e-4);
    });
  }
}

TEST_CASE("so it does in tiles of any number of phases") {
  for (const int rows : {9, 22, 38, 54, 85}) {
    const Plane image = noise(rows, 45);
    const Filter filter{.weights = noise<double>(9, 20, 1)};
    on_each_target([&] {
      Plane out(rows, 45);
      Bank({filter}, 1).correlate(image, std::array{out.view()});
      CHECK(worst_error(out, [&](int y, int x) {
              return direct_response(image, filter.weights, y, x);
            }) < 1e-4);
    });
  }
}

TEST_CASE("a template's NCC does not depend on the others in its bank") {
  const Plane image = noise(140, 701);
  const Filter small{.weights = noise<double>(5, 6, 1)}, large{.weights = noise<double>(12, 9, 2)};
  Plane alone(140, 701), out(140, 701), other(140, 701);
  Bank({small}).ncc(image, std::array{alone.view()});
  on_each_target([&] {
    Bank({small, large}, 2).ncc(image, std::array{out.view(), other.view()});
    CHECK(worst_error(out, alone) < 1e-5);
  });
}

TEST_CASE("NCC and PSR agree on every vector target") {
  const Plane image = noise(90, 731);
  for (const Scoring scoring : {Scoring::ncc, Scoring::psr}) {
    const Filter filter{.weights = noise<double>(11, 8, 1), .scoring = scoring};
    Plane expected(90, 731), out(90, 731);
    Bank({filter}).score(image, std::array{expected.view()});
    on_each_target([&] {
      Bank({filter}).score(image, std::array{out.view()});
      CHECK(worst_error(out, expected) < 1e-5);
    });
  }
}

}  // namespace faintly::test
