#include "faintly/psr.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "correlate/moment_kernels.hpp"
#include "image/eigen.hpp"
#include "image/require.hpp"
#include "image/rows.hpp"
#include "image/statistics.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

constexpr double deviation_floor = 1e-3;

struct Spread {
  double mean = 0;
  double deviation = 0;
  bool has_holes = false;
};

Spread spread_of(ConstPlaneView plane, int threads) {
  // Any of the plane's own values is near enough to its mean for sums in double precision.
  double guess = Range{}.low;
  for (int y = 0; y < plane.rows && std::isinf(guess); ++y)
    guess = range_of(plane.crop({0, y, plane.columns, 1})).low;
  std::vector<Totals> bands(ceil_div(plane.rows, band_rows));
  parallel_bands(threads, plane.rows, [&](int first, int end) {
    bands[first / band_rows] = totals_of(plane.crop({0, first, plane.columns, end - first}), guess);
  });
  Totals all;
  for (const auto& band : bands) {
    all = {all.count + band.count, all.sum + band.sum, all.squares + band.squares};
  }
  if (all.count == 0) return {};
  const double mean = all.sum / all.count;
  return {guess + mean, std::sqrt(std::max(all.squares / all.count - mean * mean, 0.0)),
          all.count < static_cast<double>(plane.rows) * plane.columns};
}

/// How many of the positions within `radius` of `centre` lie in [0, count).
double clipped_length(int centre, int radius, int count) {
  return std::min(centre + radius, count - 1) - std::max(centre - radius, 0) + 1;
}

/// The sums over the ring round each pixel, as they slide down a plane that has no holes.
class RingSums {
 public:
  RingSums(ConstPlaneView plane, Ring ring, float offset, int first)
      : plane_(plane),
        ring_(ring),
        offset_(offset),
        y_(first),
        lead_(ceil_div(2 * ring.outer + 1, 8) * 8),
        rows_(6, lead_ + plane.columns + ring.outer + 8),
        outside_(plane.columns, offset) {
    for (int y = std::max(first - 1 - ring.outer, 0); y < std::min(first + ring.outer, plane.rows);
         ++y) {
      slide(y, -1, outer);
      if (std::abs(y - (first - 1)) <= ring.inner) slide(y, -1, inner);
    }
  }

  /// The sums of value - offset along the next row.
  MomentRows next() {
    slide(y_ + ring_.outer, y_ - ring_.outer - 1, outer);
    slide(y_ + ring_.inner, y_ - ring_.inner - 1, inner);
    ++y_;
    sum_rings(moments(outer), ring_.outer, moments(inner), ring_.inner, moments(rings),
              plane_.columns);
    return moments(rings);
  }

 private:
  enum Sums : std::uint8_t { outer, inner, rings };

  MomentRows moments(Sums which) {
    return {rows_.row(2 * which) + lead_, rows_.row(2 * which + 1) + lead_};
  }
  void slide(int entering, int leaving, Sums which) {
    const auto row = [&](int y) {
      return y >= 0 && y < plane_.rows ? plane_.row(y) : outside_.data();
    };
    slide_columns(row(entering), row(leaving), offset_, moments(which), plane_.columns);
  }

  ConstPlaneView plane_;
  Ring ring_;
  float offset_;
  int y_;
  int lead_;
  Grid<double> rows_;
  std::vector<float> outside_;
};

/// The areas of the rings along a row, clipped to a plane that has no holes.
class RingAreas {
 public:
  RingAreas(Size plane, Ring ring) : plane_(plane), ring_(ring), rows_(3, plane.columns) {
    for (int x = 0; x < plane.columns; ++x) {
      rows_(0, x) = clipped_length(x, ring.outer, plane.columns);
      rows_(1, x) = clipped_length(x, ring.inner, plane.columns);
    }
  }

  const double* row(int y) {
    const std::array<Tap<double>, 2> boxes{
        {{rows_.row(0), clipped_length(y, ring_.outer, plane_.rows)},
         {rows_.row(1), -clipped_length(y, ring_.inner, plane_.rows)}}};
    if (const std::pair heights(boxes[0].weight, boxes[1].weight);
        heights != std::exchange(heights_, heights)) {
      weighted_sum(boxes, rows_.row(2), plane_.columns);
    }
    return rows_.row(2);
  }

 private:
  Size plane_;
  Ring ring_;
  Grid<double> rows_;
  std::pair<double, double> heights_;
};

}  // namespace

void validate(Ring ring) {
  require(ring.inner >= 0 && ring.outer > ring.inner,
          "the PSR needs 0 <= inner < outer, not inner=", ring.inner, " and outer=", ring.outer);
  require(ring.outer <= limits::template_side, "outer=", ring.outer, " is over the limit of ",
          limits::template_side);
}

void psr(ConstPlaneView plane, PlaneView out, Ring ring, int threads) {
  validate(ring);
  require_frame_size(size_of(plane));
  require_planes<float>("the PSR", {&out, 1}, 1, size_of(plane));
  threads = thread_count(threads);

  const Spread spread = spread_of(plane, threads);
  if (spread.deviation == 0) {
    for (int y = 0; y < out.rows; ++y) std::fill_n(out.row(y), out.columns, 0.0F);
    return;
  }
  const auto offset = static_cast<float>(spread.mean);
  Plane filled;
  Plane present;
  if (spread.has_holes) {
    filled.resize(plane.rows, plane.columns);
    present.resize(plane.rows, plane.columns);
    as_array(filled.view()) = as_array(plane).isFinite().select(as_array(plane), offset);
    as_array(present.view()) = as_array(plane).isFinite().cast<float>();
  }

  const int bands = 2 * ceil_div(plane.rows, 2 * std::max(140, 8 * ring.outer));
  parallel_for(threads, bands, [&](int band, int /*worker*/) {
    const int first = plane.rows * band / bands;
    RingSums sums(spread.has_holes ? filled.view() : plane, ring, offset, first);
    RingAreas areas(size_of(plane), ring);
    std::optional<RingSums> counts;
    if (spread.has_holes) counts.emplace(present, ring, 0, first);
    for (int y = first; y < plane.rows * (band + 1) / bands; ++y) {
      standardise_row(plane.row(y), offset, sums.next(),
                      counts ? counts->next().sums : areas.row(y),
                      deviation_floor * spread.deviation, out.row(y), plane.columns);
    }
  });
}

}  // namespace faintly
