#include "outline/planes.hpp"

#include <algorithm>
#include <cmath>

#include "image/rows.hpp"
#include "image/statistics.hpp"

namespace faintly::outline {

Padded::Padded(ConstPlaneView plane, int margin)
    : inner_{margin, margin, plane.columns, plane.rows} {
  all_.resize(plane.rows + 2 * margin, plane.columns + 2 * margin);
  for (int y = 0; y < all_.rows(); ++y) {
    const float* from = plane.row(std::clamp(y - margin, 0, plane.rows - 1));
    float* to = std::fill_n(all_.row(y), margin, from[0]);
    std::fill_n(std::copy_n(from, plane.columns, to), margin, from[plane.columns - 1]);
  }
}

void add_terms(ConstPlaneView plane, std::span<const Term> terms, Region region, PlaneView out) {
  if (terms.empty()) return;
  std::vector<Tap<float>> taps(terms.size() + 1);
  std::vector<float> sums(region.columns);
  for (int y = region.y; y < region.y + region.rows; ++y) {
    std::ranges::transform(terms, taps.begin(), [&](Term term) {
      return Tap<float>{plane.row(y + term.y) + region.x + term.x, term.weight};
    });
    taps.back() = {out.row(y) + region.x, 1};
    weighted_sum(taps, sums.data(), region.columns);
    std::ranges::copy(sums, out.row(y) + region.x);
  }
}

Plane filtered(ConstPlaneView plane, std::span<const Term> terms) {
  int reach = 0;
  for (const Term term : terms) reach = std::max({reach, std::abs(term.x), std::abs(term.y)});
  Plane out(plane.rows, plane.columns);
  add_terms(Padded(plane, reach).view(), terms, {0, 0, plane.columns, plane.rows}, out);
  return out;
}

Plane box_mean(ConstPlaneView plane, int radius) {
  std::vector<Term> across, down;
  const float weight = 1 / static_cast<float>(2 * radius + 1);
  for (int k = -radius; k <= radius; ++k) {
    across.push_back({k, 0, weight});
    down.push_back({0, k, weight});
  }
  return filtered(filtered(plane, across), down);
}

float grey_level(ConstPlaneView image) {
  constexpr double wanted = 2048;
  std::vector<float> steps;
  int stride = static_cast<int>(std::sqrt(image.rows * (image.columns / wanted))) | 1;
  for (; stride > 0 && steps.size() < 64; stride /= 3) {
    steps.clear();
    for (int y = 0; y < image.rows; y += stride) {
      for (int x = 0; x < image.columns; x += stride) {
        const float step = std::abs(image(y, x) - image(std::max(y - 1, 0), std::max(x - 1, 0)));
        if (step > 0) steps.push_back(step);
      }
    }
  }
  return steps.empty() ? std::max(std::abs(image(0, 0)), 1.0F)
                       : std::max(quantile(steps, 0.5) / 3, 1e-30F);
}

}  // namespace faintly::outline
