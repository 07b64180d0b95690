#include <algorithm>
#include <cmath>
#include <tuple>

#include "image/require.hpp"
#include "outline/measures.hpp"

namespace faintly::outline {
namespace {

struct Entry {
  float merit;
  int shape, x, y;
};

bool holds(Region box, int x, int y) {
  return x >= box.x && x < box.x + box.columns && y >= box.y && y < box.y + box.rows;
}

}  // namespace

std::vector<Match> threshold_sequentially(std::span<const ConstPlaneView> maps,
                                          std::span<const Mask> masks, float threshold,
                                          bool lower_is_better) {
  require(!std::isnan(threshold), "the threshold is NaN");
  require(!maps.empty(), "there are no maps");
  require_planes("the maps", maps, masks.size(), size_of(maps.front()));
  const std::vector<Silhouette> shapes(masks.begin(), masks.end());
  const float sign = lower_is_better ? -1 : 1;
  std::vector<Entry> entries;
  for (int shape = 0; shape < std::ssize(maps); ++shape) {
    for (int y = 0; y < maps[shape].rows; ++y) {
      for (int x = 0; x < maps[shape].columns; ++x) {
        const float merit = sign * maps[shape](y, x);
        if (merit >= sign * threshold) entries.push_back({merit, shape, x, y});
      }
    }
  }
  std::ranges::sort(entries, std::less(), [](const Entry& each) {
    return std::tuple(-each.merit, each.shape, each.y, each.x);
  });

  std::vector<Entry> accepted;
  std::vector<Match> matches;
  for (const Entry& entry : entries) {
    const Silhouette& shape = shapes[entry.shape];
    if (std::ranges::any_of(accepted, [&](const Entry& better) {
          const int dx = entry.x - better.x, dy = entry.y - better.y;
          return holds(shapes[better.shape].box, dx, dy) || holds(shape.box, -dx, -dy);
        })) {
      continue;
    }
    accepted.push_back(entry);
    matches.push_back(
        {entry.shape,
         {entry.x + shape.box.x, entry.y + shape.box.y, shape.box.columns, shape.box.rows},
         {entry.x + shape.centroid.x, entry.y + shape.centroid.y},
         sign * entry.merit});
  }
  return matches;
}

}  // namespace faintly::outline
