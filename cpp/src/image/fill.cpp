#include "image/fill.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "image/threads.hpp"

namespace faintly {
namespace {

bool has_holes(const float* row, int count) {
  int holes = 0;
  for (int x = 0; x < count; ++x) holes |= std::isnan(row[x]) ? 1 : 0;
  return holes != 0;
}

/// The mean of the known pixels in the part of `region` that is on the plane, or NaN.
float known_mean(const Plane& plane, Region region) {
  float sum = 0;
  float count = 0;
  for (int y = std::max(region.y, 0); y < std::min(region.y + region.rows, plane.rows()); ++y) {
    for (int x = std::max(region.x, 0); x < std::min(region.x + region.columns, plane.columns());
         ++x) {
      const bool known = !std::isnan(plane(y, x));
      sum += known ? plane(y, x) : 0;
      count += known ? 1 : 0;
    }
  }
  return sum / count;
}

/// Fills dead pixels from their neighbours, and returns true, if there is nothing larger.
/// Otherwise it changes only `seen`.
bool fill_specks(Plane& plane, Mask& seen) {
  struct Guess {
    float* pixel;
    float value;
  };
  std::vector<Guess> guesses;
  bool only_specks = seen.empty();
  for (int y = 0; y < plane.rows(); ++y) {
    if (!has_holes(plane.row(y), plane.columns())) continue;
    for (int x = 0; x < plane.columns(); ++x) {
      if (!std::isnan(plane(y, x)) || (!seen.empty() && seen(y, x) == 0)) continue;
      const float mean = known_mean(plane, {x - 1, y - 1, 3, 3});
      if (std::isnan(mean)) {
        if (seen.empty()) seen.assign(plane.rows(), plane.columns(), 1);
        seen(y, x) = 0;
        only_specks = false;
      }
      if (only_specks) guesses.push_back({&plane(y, x), mean});
    }
  }
  if (only_specks) {
    for (const auto& guess : guesses) *guess.pixel = guess.value;
  }
  return only_specks;
}

Plane halve(const Plane& plane, int threads) {
  Plane half;
  half.resize(ceil_div(plane.rows(), 2), ceil_div(plane.columns(), 2));
  parallel_bands(threads, half.rows(), [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      for (int x = 0; x < half.columns(); ++x) half(y, x) = known_mean(plane, {2 * x, 2 * y, 2, 2});
    }
  });
  return half;
}

/// Fills holes of any size from a copy of half the size, which is filled in the same way.
void fill_from_pyramid(Plane& plane, int threads) {
  if (plane.rows() == 1 && plane.columns() == 1) {
    if (std::isnan(plane(0, 0))) plane(0, 0) = 0;
    return;
  }
  Plane half = halve(plane, threads);
  fill_from_pyramid(half, threads);
  const auto second_nearest = [](int index, int count) {
    return std::clamp(index / 2 + (index % 2 == 0 ? -1 : 1), 0, count - 1);
  };
  parallel_bands(threads, plane.rows(), [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      if (!has_holes(plane.row(y), plane.columns())) continue;
      const float* near = half.row(y / 2);
      const float* far = half.row(second_nearest(y, half.rows()));
      const auto between_rows = [&](int x) { return near[x] + 0.25F * (far[x] - near[x]); };
      for (int x = 0; x < plane.columns(); ++x) {
        if (!std::isnan(plane(y, x))) continue;
        const float own = between_rows(x / 2);
        plane(y, x) = own + 0.25F * (between_rows(second_nearest(x, half.columns())) - own);
      }
    }
  });
}

}  // namespace

void fill_holes(Plane& plane, Mask& seen, int threads) {
  if (!fill_specks(plane, seen)) fill_from_pyramid(plane, threads);
}

}  // namespace faintly
