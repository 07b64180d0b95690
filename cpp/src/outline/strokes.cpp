#include "outline/strokes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <queue>

#include "image/eigen.hpp"
#include "image/threads.hpp"
#include "outline/field_kernels.hpp"
#include "outline/planes.hpp"
#include "outline/stroke_kernels.hpp"

namespace faintly::outline {
namespace {

constexpr int directions = 8;
constexpr int stroke_reach = 3;
constexpr int most_strokes = 256;   // More would overflow 16 bits.
constexpr float byte_step = 0.04F;  // F stays within about 15 of these.

double normal_angle(int direction) { return std::numbers::pi * direction / directions; }

/// A direction's weight, and the rim pixels of its edge that are nearest the origin.
struct Brush {
  std::complex<float> phase;
  std::array<Term, 8> pixels;
};

Brush brush_for(int direction) {
  const double c = std::cos(normal_angle(direction)), s = std::sin(normal_angle(direction));
  std::vector<Term> near;
  for (int y = -stroke_reach; y <= stroke_reach; ++y) {
    for (int x = -stroke_reach; x <= stroke_reach; ++x) {
      const double across = (x - 0.4) * c + (y - 0.3) * s;
      if (std::abs(across) < std::max(std::abs(c), std::abs(s))) near.push_back({x, y});
    }
  }
  std::ranges::sort(near, std::less(),
                    [&](Term at) { return std::abs((at.y - 0.3) * c - (at.x - 0.4) * s); });
  Brush brush{std::complex<float>(std::polar(1.0, 2 * normal_angle(direction))), {}};
  std::copy_n(near.begin(), brush.pixels.size(), brush.pixels.begin());
  return brush;
}

const Brush& brush(int direction) {
  static const auto all = [] {
    std::array<Brush, directions> made;
    for (int k = 0; k < directions; ++k) made[k] = brush_for(k);
    return made;
  }();
  return all[direction];
}

/// Complex weights on the pixels around a rim.
class Canvas {
 public:
  explicit Canvas(const Rim& rim) : top_(rim.front().y - stroke_reach) {
    const auto [left, right] = std::ranges::minmax(rim, std::less(), &RimPixel::x);
    left_ = left.x - stroke_reach;
    values_.setZero(rim.back().y + stroke_reach + 1 - top_, right.x + stroke_reach + 1 - left_);
  }

  std::complex<float>& at(int x, int y) { return values_(y - top_, x - left_); }

  float response(const Stroke& stroke) {
    std::complex<float> sum;
    for (const Term pixel : brush(stroke.direction).pixels) {
      sum += at(stroke.x + pixel.x, stroke.y + pixel.y);
    }
    return (sum * std::conj(brush(stroke.direction).phase)).real();
  }

  void paint(const Stroke& stroke, float weight) {
    for (const Term pixel : brush(stroke.direction).pixels) {
      at(stroke.x + pixel.x, stroke.y + pixel.y) += weight * brush(stroke.direction).phase;
    }
  }

 private:
  int top_, left_ = 0;
  Array<std::complex<float>> values_;
};

}  // namespace

// Matching pursuit. A stroke's merit falls as others are painted, so it is renewed only when it
// comes to the top.
Sketch sketch_of(const Rim& rim) {
  Canvas left(rim), painted(rim);
  std::vector<Stroke> offers;
  for (const RimPixel& pixel : rim) {
    left.at(pixel.x, pixel.y) = pixel.weight;
    for (int k = 0; k < directions; ++k) offers.push_back({pixel.x, pixel.y, k});
  }
  std::priority_queue<std::pair<float, std::size_t>> queue;
  for (std::size_t i = 0; i < offers.size(); ++i) {
    if (const float merit = left.response(offers[i]); merit > 0) queue.emplace(merit, i);
  }

  const auto pixels = static_cast<float>(rim.size());
  const int count = std::clamp(8 * static_cast<int>(std::lround(pixels / 64)), 8, most_strokes);
  const float weight = std::min(1.0F, pixels / static_cast<float>(8 * count)) / std::sqrt(pixels);
  Sketch sketch;
  while (std::ssize(sketch.strokes) < count) {
    const auto [promised, index] = queue.top();
    queue.pop();
    if (left.response(offers[index]) >= promised) {
      sketch.strokes.push_back(offers[index]);
      left.paint(offers[index], -weight);
      painted.paint(offers[index], 1);
    }
    queue.emplace(left.response(offers[index]), index);
  }
  float squares = 0;
  for (const Stroke& stroke : sketch.strokes) squares += painted.response(stroke);
  sketch.gain = 8 * byte_step / std::sqrt(squares);
  return sketch;
}

void StrokePlanes::compute(const Field& field, int reach, int threads) {
  const ConstPlaneView real = field.real(), imaginary = field.imaginary();
  if (real.rows != rows_ || real.columns != columns_ || reach != reach_) {
    rows_ = real.rows;
    columns_ = real.columns;
    reach_ = reach;
    lead_ = 64 * ceil_div(reach, 64);
    bytes_.assign(directions * (rows_ + reach) + reach, lead_ + columns_ + reach, middle);
  }
  scratch_.resize(threads);
  parallel_for(threads, ceil_div(rows_, band_rows), [&](int band, int worker) {
    const int first = band * band_rows, end = std::min(first + band_rows, rows_);
    Grid<std::uint8_t>& projected = scratch_[worker];
    projected.resize(band_rows + 2 * stroke_reach, columns_ + 2 * stroke_reach);
    // A quarter turn negates the projection, so one serves two directions.
    for (int k = 0; k < directions / 2; ++k) {
      for (int y = first - stroke_reach; y < end + stroke_reach; ++y) {
        project_row({real.row(y) - stroke_reach, imaginary.row(y) - stroke_reach},
                    brush(k).phase / byte_step, middle, projected.row(y - first + stroke_reach),
                    projected.columns());
      }
      for (const int direction : {k, k + directions / 2}) {
        for (int y = first; y < end; ++y) {
          EightRows rows;
          std::ranges::transform(brush(direction).pixels, rows.begin(), [&](Term at) {
            return projected.row(y - first + stroke_reach + at.y) + stroke_reach + at.x;
          });
          average_eight(rows, direction != k, middle,
                        bytes_.row(direction * (rows_ + reach) + reach + y) + lead_, columns_);
        }
      }
    }
  });
}

}  // namespace faintly::outline
