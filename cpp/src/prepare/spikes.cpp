#include "prepare/spikes.hpp"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "image/noise.hpp"
#include "image/threads.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "prepare/spikes.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

/// The next column from `first` on, short of the last few, that is more than `least` above or below
/// both its neighbours in the row. Otherwise the first that was not looked at.
int next_suspect(const float* row, float least, int first, int count) {
  const hn::ScalableTag<float> d;
  int x = first;
  for (; x > 0 && x + lanes(d) < count; x += lanes(d)) {
    const auto value = hn::LoadU(d, row + x), left = hn::LoadU(d, row + x - 1),
               right = hn::LoadU(d, row + x + 1);
    const auto apart =
        hn::Max(hn::Sub(value, hn::Max(left, right)), hn::Sub(hn::Min(left, right), value));
    const auto lane = hn::FindFirstTrue(d, hn::Gt(apart, hn::Set(d, least)));
    if (lane >= 0) return x + static_cast<int>(lane);
  }
  return x;
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(next_suspect);

void remove_spikes(Image& image, int threads) {
  for (Image& sensor : image.other_sensors) remove_spikes(sensor, threads);
  Plane& plane = image.pixels;
  if (plane.rows() < 3 || plane.columns() < 3) return;
  const float least = 6 * white_noise(plane, 24);
  std::vector<std::pair<float*, float>> repairs;
  std::mutex mutex;
  parallel_bands(threads, plane.rows(), [&](int first, int end) {
    for (int y = first; y < end; ++y) {
      const auto [above, below] = neighbours(y, plane.rows());
      for (int x = 0; x < plane.columns();
           x = HWY_DYNAMIC_DISPATCH(next_suspect)(plane.row(y), least, x + 1, plane.columns())) {
        const auto [left, right] = neighbours(x, plane.columns());
        const float value = plane(y, x);
        if (std::abs(value - plane(y, left)) <= least) continue;
        const auto [low, high] = std::minmax(
            {plane(above, left), plane(above, x), plane(above, right), plane(y, left),
             plane(y, right), plane(below, left), plane(below, x), plane(below, right)});
        if (std::max(value - high, low - value) <= 3 * (high - low) + least) continue;
        const std::scoped_lock lock(mutex);
        repairs.emplace_back(&plane(y, x), (low + high) / 2);
      }
    }
  });
  for (const auto& [pixel, value] : repairs) *pixel = value;
}

}  // namespace faintly
#endif
