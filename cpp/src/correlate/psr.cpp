#include "faintly/psr.hpp"

#include <algorithm>
#include <array>
#include <cmath>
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
  thread_local std::vector<Totals> kept_bands;
  auto& bands = kept_bands;  // The other threads must see this one's.
  bands.resize(ceil_div(plane.rows, band_rows));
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
  void start(ConstPlaneView plane, Ring ring, float offset, int first) {
    plane_ = plane;
    ring_ = ring;
    offset_ = offset;
    y_ = first;
    lead_ = ceil_div(2 * ring.outer + 8, 8) * 8;
    rows_.assign(6, lead_ + plane.columns + ring.outer + 8, 0);
    outside_.assign(plane.columns, offset);
    for (int y = std::max(first - 1 - ring.outer, 0); y < std::min(first + ring.outer, plane.rows);
         ++y) {
      const int also = std::abs(y - (first - 1)) <= ring.inner ? y : -1;
      slide_columns({slide(y, -1, outer), slide(also, -1, inner)}, offset_, plane_.columns);
    }
  }

  /// The sums of value - offset along the next row.
  MomentRows next() {
    slide_columns({slide(y_ + ring_.outer, y_ - ring_.outer - 1, outer),
                   slide(y_ + ring_.inner, y_ - ring_.inner - 1, inner)},
                  offset_, plane_.columns);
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
  Slide slide(int entering, int leaving, Sums which) {
    const auto row = [&](int y) {
      return y >= 0 && y < plane_.rows ? plane_.row(y) : outside_.data();
    };
    return {row(entering), row(leaving), moments(which)};
  }

  ConstPlaneView plane_;
  Ring ring_;
  float offset_ = 0;
  int y_ = 0;
  int lead_ = 0;
  Grid<double> rows_;
  std::vector<float> outside_;
};

/// The areas of the rings along a row, clipped to a plane that has no holes.
class RingAreas {
 public:
  void start(Size plane, Ring ring) {
    plane_ = plane;
    ring_ = ring;
    heights_ = {};
    rows_.resize(3, plane.columns);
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

  // Strips are narrow enough for their sums to stay in the first-level cache.
  const int strips = ceil_div(plane.columns, std::max(640, 16 * ring.outer));
  const int bands = ceil_div(plane.rows, std::max(560, 16 * ring.outer)) * (1 + strips % 2);
  parallel_for(threads, bands * strips, [&](int index, int /*worker*/) {
    const auto edge = [](int length, int place, int count) { return length * place / count; };
    const int top = edge(plane.rows, index / strips, bands),
              bottom = edge(plane.rows, index / strips + 1, bands);
    const int left = edge(plane.columns, index % strips, strips) / 16 * 16;
    const int right = index % strips + 1 == strips
                          ? plane.columns
                          : edge(plane.columns, index % strips + 1, strips) / 16 * 16;
    const int margin = std::min(ring.outer, left);
    const Region read{left - margin, 0, std::min(right + ring.outer, plane.columns) - left + margin,
                      plane.rows};

    thread_local RingSums sums, counts;
    thread_local RingAreas areas;
    sums.start((spread.has_holes ? filled.view() : plane).crop(read), ring, offset, top);
    areas.start({read.rows, read.columns}, ring);
    if (spread.has_holes) counts.start(present.view().crop(read), ring, 0, top);
    for (int y = top; y < bottom; ++y) {
      const MomentRows rings = sums.next();
      const auto ahead = [&](int rows) { return std::min(y + rows, plane.rows - 1); };
      standardise_row(&plane(y, left), offset, {rings.sums + margin, rings.squares + margin},
                      (spread.has_holes ? counts.next().sums : areas.row(y)) + margin,
                      deviation_floor * spread.deviation, &out(y, left), right - left,
                      {&plane(ahead(ring.outer + 3), left), &out(ahead(2), left)});
    }
  });
}

}  // namespace faintly
