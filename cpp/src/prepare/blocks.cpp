#include "prepare/blocks.hpp"

#include <algorithm>

#include "image/threads.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "prepare/blocks.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

/// Calls add(load) over a region, where load(plane, dy, dx, less) gives a vector that is 0 past its
/// right edge. Rows are padded, so the lanes past the edge can be read.
template <class Add>
HWY_INLINE HWY_FLATTEN void each_in(Region region, const Add& add) {
  const hn::CappedTag<float, 16> d;
  for (int y = region.y; y < region.y + region.rows; ++y) {
    for (int x = 0; x < region.columns; x += lanes(d)) {
      const auto inside = hn::FirstN(d, region.columns - x);
      add([&](ConstPlaneView plane, int dy, int dx, float less) HWY_ATTR {
        return hn::IfThenElseZero(
            inside, hn::Sub(hn::LoadU(d, plane.row(y + dy) + region.x + x + dx), hn::Set(d, less)));
      });
    }
  }
}

Block compare_block(ConstPlaneView a, ConstPlaneView b, Region region) {
  const hn::CappedTag<float, 16> d;
  const auto total = [d](auto sum) HWY_ATTR { return double{hn::GetLane(hn::SumOfLanes(d, sum))}; };
  const float first_a = a(region.y, region.x), first_b = b(region.y, region.x);
  auto aa = hn::Zero(d), ab = aa, bb = aa, neighbours = aa, sum_a = aa, sum_b = aa;
  auto xx = aa, xy = aa, yy = aa, xa = aa, ya = aa, xb = aa, yb = aa;
  each_in(region, [&](const auto& load) HWY_ATTR {
    sum_a = hn::Add(sum_a, load(a, 0, 0, first_a));
    sum_b = hn::Add(sum_b, load(b, 0, 0, first_b));
  });
  const auto mean_a = static_cast<float>(first_a + total(sum_a) / (region.rows * region.columns));
  const auto mean_b = static_cast<float>(first_b + total(sum_b) / (region.rows * region.columns));
  each_in(region, [&](const auto& load) HWY_ATTR {
    const auto u = load(a, 0, 0, mean_a), v = load(b, 0, 0, mean_b);
    const auto x = hn::Sub(load(b, 0, 1, 0), load(b, 0, -1, 0)),
               y = hn::Sub(load(b, 1, 0, 0), load(b, -1, 0, 0));
    aa = hn::MulAdd(u, u, aa), ab = hn::MulAdd(u, v, ab), bb = hn::MulAdd(v, v, bb);
    neighbours = hn::MulAdd(u, hn::Add(load(a, 0, 1, mean_a), load(a, 1, 0, mean_a)), neighbours);
    xx = hn::MulAdd(x, x, xx), xy = hn::MulAdd(x, y, xy), yy = hn::MulAdd(y, y, yy);
    xa = hn::MulAdd(x, u, xa), ya = hn::MulAdd(y, u, ya), xb = hn::MulAdd(x, v, xb),
    yb = hn::MulAdd(y, v, yb);
  });
  return {static_cast<double>(region.rows * region.columns),
          mean_a,
          mean_b,
          total(aa),
          total(ab),
          total(bb),
          total(neighbours) / 2,
          total(xx) / 4,
          total(xy) / 4,
          total(yy) / 4,
          total(xa) / 2,
          total(ya) / 2,
          total(xb) / 2,
          total(yb) / 2};
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(compare_block);
Blocks compare_blocks(ConstPlaneView a, ConstPlaneView b, int margin, int threads) {
  constexpr int side = 4;
  // Two rows are kept below the blocks, so that a vector past the last one's edge is still memory.
  margin = std::clamp(margin, 2, std::min(a.rows, a.columns) / 4);
  const auto edge = [margin](int index, int length) {
    return margin + index * (length - 2 * margin) / side;
  };
  Blocks blocks;
  parallel_for(a.rows * a.columns > 4000 ? threads : 1, side * side,
               [&](int index, int /*worker*/) {
                 const int x = edge(index % side, a.columns), y = edge(index / side, a.rows);
                 const Region region{x, y, edge(index % side + 1, a.columns) - x,
                                     edge(index / side + 1, a.rows) - y};
                 blocks[index] = HWY_DYNAMIC_DISPATCH(compare_block)(a, b, region);
               });
  return blocks;
}

}  // namespace faintly
#endif
