#include "prepare/spikes.hpp"

#include <algorithm>
#include <array>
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

/// Whether a value is further outside its neighbours' range than noise or a real feature goes.
template <class D, class V>
HWY_INLINE auto is_spike(D d, V value, V low, V high, float least) {
  const auto outside = hn::Max(hn::Sub(value, high), hn::Sub(low, value));
  return hn::Gt(outside, hn::MulAdd(hn::Sub(high, low), hn::Set(d, 3.0F), hn::Set(d, least)));
}

/// Lists the spikes of row `y`, with the values that they should have.
void find_spikes(ConstPlaneView plane, int y, float least, std::vector<Repair>& repairs) {
  const float *above = plane.row(neighbours(y, plane.rows).first), *row = plane.row(y),
              *below = plane.row(neighbours(y, plane.rows).second);
  const auto look = [&](auto d, int left, int x, int right) HWY_ATTR {
    const auto value = hn::LoadU(d, row + x);
    auto low = hn::Min(hn::LoadU(d, row + left), hn::LoadU(d, row + right));
    auto high = hn::Max(hn::LoadU(d, row + left), hn::LoadU(d, row + right));
    if (hn::AllFalse(d, is_spike(d, value, low, high, least))) return;
    for (const float* near :
         {above + left, above + x, above + right, below + left, below + x, below + right}) {
      low = hn::Min(low, hn::LoadU(d, near));
      high = hn::Max(high, hn::LoadU(d, near));
    }
    const auto spikes = is_spike(d, value, low, high, least);
    if (hn::AllFalse(d, spikes)) return;
    std::array<float, hn::MaxLanes(decltype(d)())> repaired{};
    hn::StoreU(hn::IfThenElse(spikes, hn::Mul(hn::Add(low, high), hn::Set(d, 0.5F)), value), d,
               repaired.data());
    for (int lane = 0; lane < lanes(d); ++lane) {
      if (repaired[lane] != row[x + lane]) repairs.push_back({y, x + lane, repaired[lane]});
    }
  };
  const hn::CappedTag<float, 1> single;
  const int last = plane.columns - 1;
  look(single, 1, 0, 1);
  // A pixel that is listed twice gets the same value twice.
  map_vectors(0, last - 1, [&](auto d, int x) HWY_ATTR { look(d, x, x + 1, x + 2); });
  look(single, last - 1, last, last - 1);
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(find_spikes);

void remove_spikes(Image& image, int threads) {
  for (Image& sensor : image.other_sensors) remove_spikes(sensor, threads);
  Plane& plane = image.pixels;
  if (plane.rows() < 3 || plane.columns() < 3) return;
  const float least = 6 * white_noise(plane, 24);
  gather_by_rows<Repair>(
      threads, plane.rows(),
      [&](int y, auto& repairs) { HWY_DYNAMIC_DISPATCH(find_spikes)(plane, y, least, repairs); },
      [&](const Repair& repair) { plane(repair.y, repair.x) = repair.value; });
}

}  // namespace faintly
#endif
