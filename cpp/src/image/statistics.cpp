#include "image/statistics.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <mutex>

#include "image/threads.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/statistics.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

Range range_of(ConstPlaneView plane) {
  Range range;
  const hn::ScalableTag<float> d;
  auto low = hn::Set(d, range.low), high = hn::Set(d, range.high);
  const int whole = plane.columns / lanes(d) * lanes(d);
  for (int y = 0; y < plane.rows; ++y) {
    const float* row = plane.row(y);
    // Each row has its own extremes, so that rows overlap in the pipeline.
    auto row_low = hn::Set(d, Range{}.low), row_high = hn::Set(d, Range{}.high);
    for (int x = 0; whole > 0 && x < plane.columns; x += lanes(d)) {
      const auto value = hn::LoadU(d, row + std::min(x, plane.columns - lanes(d)));
      const auto finite = hn::IsFinite(value);
      row_low = hn::IfThenElse(finite, hn::Min(row_low, value), row_low);
      row_high = hn::IfThenElse(finite, hn::Max(row_high, value), row_high);
    }
    low = hn::Min(low, row_low);
    high = hn::Max(high, row_high);
    for (int x = 0; whole == 0 && x < plane.columns; ++x) {
      if (std::isfinite(row[x]))
        range = {std::min(range.low, row[x]), std::max(range.high, row[x])};
    }
  }
  return {std::min(range.low, hn::GetLane(hn::MinOfLanes(d, low))),
          std::max(range.high, hn::GetLane(hn::MaxOfLanes(d, high)))};
}

Totals totals_of(ConstPlaneView plane, double offset) {
  Totals totals;
  const hn::ScalableTag<double> d;
  // Several sums at once hide the latency of the additions.
  std::array<hn::Vec<decltype(d)>, 4> sums{}, squares{};
  std::size_t count = 0;
  const auto add = [&](const float* in, int which) HWY_ATTR {
    const auto value = hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, decltype(d)>(), in));
    const auto finite = hn::IsFinite(value);
    const auto centred = hn::IfThenElseZero(finite, hn::Sub(value, hn::Set(d, offset)));
    count += hn::CountTrue(d, finite);
    sums[which] = hn::Add(sums[which], centred);
    squares[which] = hn::MulAdd(centred, centred, squares[which]);
  };
  for (int y = 0; y < plane.rows; ++y) {
    const float* row = plane.row(y);
    int x = 0;
    for (; x + 4 * lanes(d) <= plane.columns; x += 4 * lanes(d)) {
      for (int which = 0; which < 4; ++which) add(row + x + which * hn::Lanes(d), which);
    }
    for (; x + lanes(d) <= plane.columns; x += lanes(d)) add(row + x, 0);
    for (; x < plane.columns; ++x) {
      const double value = row[x] - offset;
      if (std::isfinite(row[x]))
        totals = {totals.count + 1, totals.sum + value, totals.squares + value * value};
    }
  }
  const auto total = [d](const auto& parts) HWY_ATTR {
    return hn::GetLane(
        hn::SumOfLanes(d, hn::Add(hn::Add(parts[0], parts[1]), hn::Add(parts[2], parts[3]))));
  };
  return {totals.count + static_cast<double>(count), totals.sum + total(sums),
          totals.squares + total(squares)};
}

std::size_t count_up_to(std::span<const float> values, float limit) {
  std::size_t count = 0;
  each_vector(0, static_cast<int>(values.size()), [&](auto d, int x) HWY_ATTR {
    count += hn::CountTrue(d, hn::Le(hn::LoadU(d, values.data() + x), hn::Set(d, limit)));
  });
  return count;
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(range_of);
Range range_of(ConstPlaneView plane) { return HWY_DYNAMIC_DISPATCH(range_of)(plane); }

Range range_of(ConstPlaneView plane, int threads) {
  Range all;
  std::mutex mutex;
  parallel_bands(threads, plane.rows, [&](int first, int end) {
    const Range band = range_of(plane.crop({0, first, plane.columns, end - first}));
    const std::scoped_lock lock(mutex);
    all = {std::min(all.low, band.low), std::max(all.high, band.high)};
  });
  return all;
}

HWY_EXPORT(totals_of);
Totals totals_of(ConstPlaneView plane, double offset) {
  return HWY_DYNAMIC_DISPATCH(totals_of)(plane, offset);
}

void sample_evenly(ConstPlaneView plane, int count, std::vector<float>& out) {
  out.clear();
  const int step =
      static_cast<int>(std::sqrt(static_cast<double>(plane.rows) * plane.columns / count)) | 1;
  for (int y = 0; y < plane.rows; y += step) {
    for (int x = 0; x < plane.columns; x += step) out.push_back(plane(y, x));
  }
}

HWY_EXPORT(count_up_to);
float quantile(std::span<const float> values, double level) {
  // Counting is vectorised and selection is not, so bisect over the floats in their order.
  const auto count_up_to = [&](float limit) {
    return HWY_DYNAMIC_DISPATCH(count_up_to)(values, limit);
  };
  const auto nth_float = [](std::int64_t n) {
    const auto magnitude = std::bit_cast<float>(static_cast<std::uint32_t>(std::abs(n)));
    return n < 0 ? -magnitude : magnitude;
  };
  std::int64_t high = std::bit_cast<std::int32_t>(std::numeric_limits<float>::max());
  std::int64_t low = -high - 1;
  const std::size_t infinitely_low = count_up_to(nth_float(low));
  const std::size_t count = count_up_to(nth_float(high)) - infinitely_low;
  if (count == 0) return 0;
  const auto rank = static_cast<std::size_t>(level * static_cast<double>(count - 1));
  while (high - low > 1) {
    const std::int64_t middle = low + (high - low) / 2;
    (count_up_to(nth_float(middle)) > infinitely_low + rank ? high : low) = middle;
  }
  return nth_float(high);
}

float robust_deviation(std::span<const float> values, float centre, std::vector<float>& scratch) {
  scratch.resize(values.size());
  std::ranges::transform(values, scratch.begin(),
                         [centre](float value) { return std::abs(value - centre); });
  return 1.4826F * quantile(scratch, 0.5);
}

}  // namespace faintly
#endif
