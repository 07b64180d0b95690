#include "faintly/peaks.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "detect/peak_kernels.hpp"
#include "faintly/frame.hpp"
#include "image/require.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

struct Pixel {
  int y;
  int x;
};

/// Whether test(y, x) holds for any pixel of the plane within `radius` of `centre`.
template <class Test>
bool any_near(ConstPlaneView plane, Pixel centre, PeakRadius radius, const Test& test) {
  const int last_x = std::min(centre.x + radius.x, plane.columns - 1);
  for (int y = std::max(centre.y - radius.y, 0); y <= std::min(centre.y + radius.y, plane.rows - 1);
       ++y) {
    for (int x = std::max(centre.x - radius.x, 0); x <= last_x; ++x) {
      if (test(y, x)) return true;
    }
  }
  return false;
}

bool is_beaten(ConstPlaneView plane, Pixel pixel, PeakRadius radius) {
  const float value = plane(pixel.y, pixel.x);
  return any_near(plane, pixel, radius, [&](int y, int x) {
    const bool earlier = y < pixel.y || (y == pixel.y && x < pixel.x);
    return earlier ? plane(y, x) >= value : plane(y, x) > value;
  });
}

/// Where the parabola through three values has its top, relative to the middle one.
double vertex(double before, double middle, double after) {
  const double offset = (after - before) / (2 * (2 * middle - before - after));
  return std::isfinite(offset) ? offset : 0;
}

Peak between_pixels(ConstPlaneView plane, Pixel pixel) {
  const auto [y, x] = pixel;
  Peak peak{static_cast<double>(x), static_cast<double>(y), plane(y, x)};
  if (x > 0 && x + 1 < plane.columns)
    peak.x += vertex(plane(y, x - 1), peak.score, plane(y, x + 1));
  if (y > 0 && y + 1 < plane.rows) peak.y += vertex(plane(y - 1, x), peak.score, plane(y + 1, x));
  return peak;
}

/// The middle of the plateau that holds `start`, if it has an edge and falls away all round.
std::optional<Peak> plateau_peak(ConstPlaneView plane, Pixel start, PeakRadius radius,
                                 Mask& visited) {
  if (visited.empty()) visited.assign(plane.rows, plane.columns, 0);
  if (visited(start.y, start.x) != 0) return std::nullopt;
  const float value = plane(start.y, start.x);
  std::vector<Pixel> frontier{start};
  visited(start.y, start.x) = 1;
  double count = 0, x = 0, y = 0;
  bool falls = false, rises = false;
  while (!frontier.empty()) {
    const Pixel pixel = frontier.back();
    frontier.pop_back();
    const Peak refined = between_pixels(plane, pixel);
    // Along a plateau the parabolas' half-pixel offsets cancel, and across a ridge they count.
    count += 1;
    x += refined.x;
    y += refined.y;
    any_near(plane, pixel, {1, 1}, [&](int row, int column) {
      falls = falls || plane(row, column) < value;
      rises = rises || plane(row, column) > value;
      if (plane(row, column) == value && visited(row, column) == 0) {
        visited(row, column) = 1;
        frontier.push_back({row, column});
      }
      return false;
    });
  }
  const Peak peak{x / count, y / count, value};
  const Pixel middle{static_cast<int>(std::lround(peak.y)), static_cast<int>(std::lround(peak.x))};
  const auto higher = [&](int row, int column) { return plane(row, column) > value; };
  if (!falls || rises || any_near(plane, middle, radius, higher)) return std::nullopt;
  return peak;
}

}  // namespace

std::vector<Peak> find_peaks(ConstPlaneView plane, float threshold, PeakRadius radius,
                             int threads) {
  std::vector<Peak> peaks;
  find_peaks(plane, threshold, radius, peaks, threads);
  return peaks;
}

void find_peaks(ConstPlaneView plane, float threshold, PeakRadius radius, std::vector<Peak>& out,
                int threads) {
  require_frame_size(size_of(plane));
  require(!std::isnan(threshold), "the threshold is NaN");
  require(radius.x >= 1 && radius.y >= 1, "a peak's radius must be at least 1, not ",
          std::min(radius.x, radius.y));
  radius = {std::min(radius.x, plane.columns), std::min(radius.y, plane.rows)};

  const auto find_in_row = [&](int y, std::vector<Pixel>& unbeaten) {
    const auto next = [&](int from) {
      return next_candidate(plane.row(std::max(y - 1, 0)), plane.row(y),
                            plane.row(std::min(y + 1, plane.rows - 1)), threshold, from,
                            plane.columns);
    };
    for (int x = next(0); x < plane.columns; x = next(x + 1)) {
      // Growing squares reject most pixels early, and keep a large radius affordable.
      bool beaten = !std::isfinite(plane(y, x));
      for (int reach = 1; !beaten && reach < 2 * std::max(radius.x, radius.y); reach *= 2) {
        beaten = is_beaten(plane, {y, x}, {std::min(reach, radius.x), std::min(reach, radius.y)});
      }
      if (!beaten) unbeaten.push_back({y, x});
    }
  };
  out.clear();
  Mask visited;
  gather_by_rows<Pixel>(thread_count(threads), plane.rows, find_in_row, [&](Pixel pixel) {
    const bool level = any_near(plane, pixel, {1, 1}, [&](int y, int x) {
      return (y != pixel.y || x != pixel.x) && plane(y, x) == plane(pixel.y, pixel.x);
    });
    const auto peak =
        level ? plateau_peak(plane, pixel, radius, visited) : between_pixels(plane, pixel);
    if (peak) out.push_back(*peak);
  });
  std::ranges::sort(out, {},
                    [](const Peak& peak) { return std::tuple(-peak.score, peak.y, peak.x); });
}

}  // namespace faintly
