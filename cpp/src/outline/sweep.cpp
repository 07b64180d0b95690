#include "outline/sweep.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "image/threads.hpp"
#include "outline/stroke_kernels.hpp"

namespace faintly::outline {
namespace {

constexpr float unit = 1.0F / 512;    // Of the 16-bit scores.
constexpr float noise_spread = 0.2F;  // White noise gives this. Less means that little is there.
constexpr int wanted_samples = 20000;
constexpr std::size_t most_contenders = 6;

int offset_of(const Sketch& sketch) {
  return static_cast<int>(sketch.strokes.size()) * StrokePlanes::middle;
}

}  // namespace

Sweep::Sweep(std::span<const Figure> figures, int threads)
    : figures_(figures),
      threads_(threads),
      spreads_(figures.size()),
      gains_(figures.size()),
      scratch_(threads) {
  for (const Figure& figure : figures) {
    for (const Stroke& stroke : figure.sketch.strokes) {
      reach_ = std::max({reach_, std::abs(stroke.x), std::abs(stroke.y)});
    }
  }
}

void Sweep::find_starts() {
  starts_.resize(figures_.size());
  for (std::size_t figure = 0; figure < figures_.size(); ++figure) {
    const auto& strokes = figures_[figure].sketch.strokes;
    starts_[figure].resize(strokes.size() / 8);
    for (std::size_t index = 0; index < strokes.size(); ++index)
      starts_[figure][index / 8][index % 8] = planes_.row(strokes[index], 0);
  }
}

/// Each row of `sums` gets eight strokes.
void Sweep::add_strokes(int figure, int y, Grid<std::uint8_t>& sums) const {
  sums.resize(static_cast<int>(starts_[figure].size()), columns_);
  add_eights(starts_[figure], y * planes_.stride(), sums);
}

void Sweep::measure_spreads() {
  // An odd step keeps clear of the blocks of compressed video.
  const int step = std::min(rows_ * columns_ / wanted_samples, rows_ / 16) | 1;
  constexpr int batch = 16;
  const auto count = static_cast<int>(figures_.size());
  parallel_for(threads_, ceil_div(count, batch), [&](int task, int worker) {
    const int first = task * batch, end = std::min(first + batch, count);
    std::array<Energy, batch> energies{};
    for (int y = step / 2; y < rows_; y += step) {
      for (int index = first; index < end; ++index) {
        const Sketch& sketch = figures_[index].sketch;
        add_strokes(index, y, scratch_[worker].sums);
        add_energy(scratch_[worker].sums, offset_of(sketch), energies[index - first]);
      }
    }
    for (int index = first; index < end; ++index) {
      const auto [squares, samples] = energies[index - first];
      const float gain = figures_[index].sketch.gain;
      spreads_[index] = std::max(gain * std::sqrt(squares / std::max(samples, 1.0F)), noise_spread);
      gains_[index] = std::max(static_cast<int>(std::lround(gain / spreads_[index] / unit)), 1);
    }
  });
}

void Sweep::run(const Field& field, PlaneView scores, View<std::uint16_t> best) {
  rows_ = scores.rows;
  columns_ = scores.columns;
  planes_.compute(field, reach_, threads_);
  find_starts();
  measure_spreads();
  parallel_for(threads_, ceil_div(scores.rows, band_rows), [&](int band, int worker) {
    auto& [sums, lead] = scratch_[worker];
    for (int y = band * band_rows; y < std::min((band + 1) * band_rows, scores.rows); ++y) {
      lead.assign(scores.columns, std::numeric_limits<std::int16_t>::min());
      for (int index = 0; index < std::ssize(figures_); ++index) {
        const Sketch& sketch = figures_[index].sketch;
        add_strokes(index, y, sums);
        challenge(sums, offset_of(sketch), gains_[index], index, {lead.data(), best.row(y)});
      }
      widen(lead.data(), unit, scores.row(y), scores.columns);
    }
  });
}

std::vector<std::uint16_t> Sweep::contenders(int x, int y) const {
  constexpr int side = 3;
  if (std::min(rows_, columns_) < side) return {};
  const int left = std::clamp(x - 1, 0, columns_ - side), top = std::clamp(y - 1, 0, rows_ - side);
  std::vector<std::pair<int, std::uint16_t>> ranks;
  for (std::size_t index = 0; index < figures_.size(); ++index) {
    const Sketch& sketch = figures_[index].sketch;
    std::array<int, side * side> sums{};
    for (std::size_t stroke = 0; stroke < sketch.strokes.size(); ++stroke) {
      const std::uint8_t* start = starts_[index][stroke / 8][stroke % 8];
      for (int k = 0; k < side * side; ++k)
        sums[k] += start[(top + k / side) * planes_.stride() + left + k % side];
    }
    ranks.emplace_back((std::ranges::max(sums) - offset_of(sketch)) * gains_[index], index);
  }
  std::ranges::sort(ranks, std::greater());
  std::vector<std::uint16_t> best;
  for (const auto& [score, index] : ranks) {
    if (best.size() == most_contenders || 4 * score < 3 * ranks.front().first) break;
    best.push_back(index);
  }
  return best;
}

}  // namespace faintly::outline
