#include "outline/field.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "image/eigen.hpp"
#include "image/rows.hpp"
#include "image/threads.hpp"
#include "outline/field_kernels.hpp"

namespace faintly::outline {
namespace {

constexpr int reach = 3;
using Weights = std::array<float, 2 * reach + 1>;

/// x^power exp(-x^2 / 2), with positive taps that sum to `gain`.
Weights gaussian(int power, double gain) {
  const auto x = Eigen::Array<double, 2 * reach + 1, 1>::LinSpaced(-reach, reach);
  const auto taps = (x.pow(power) * (-x.square() / 2).exp()).eval();
  Weights weights;
  Eigen::ArrayXf::Map(weights.data(), taps.size()) =
      (gain * taps / taps.max(0).sum()).cast<float>();
  return weights;
}

/// Makes F a row at a time. Each stage keeps its last eight rows, so all stays in the cache.
class RowPipeline {
 public:
  RowPipeline(ConstPlaneView image, float grey_level, Plane& scratch)
      : image_(image), slope_(gaussian(1, 1.0 / grey_level)), rows_(scratch) {
    rows_.resize(stages * 8, image.columns + 2 * lead);
  }

  void run(int first, int end, PlaneView real, PlaneView imaginary) {
    const auto within = [&](int y, int halo) {
      return y >= std::max(first - halo, 0) && y < std::min(end + halo, image_.rows);
    };
    for (int y = first - 2 * reach; y < end + 2 * reach; ++y) {
      if (within(y, 2 * reach)) square(y);
      if (within(y - reach, reach)) level(y - reach);
      if (const int last = y - 2 * reach; within(last, 0)) {
        remove_mean(f_real, last, real.row(last));
        remove_mean(f_imaginary, last, imaginary.row(last));
      }
    }
  }

 private:
  enum Stage : std::uint8_t { z_real, z_imaginary, z_size, f_real, f_imaginary, spare, stages };
  static constexpr int lead = 16;

  float* row(Stage stage, int y) { return rows_.row(stage * 8 + y % 8) + lead; }

  /// One row of a separable filter, down the rows that `source` gives and then across.
  template <class Source>
  void filter(const Source& source, int y, const Weights& down, const Weights& across, float* out) {
    std::array<Tap<float>, 2 * reach + 1> taps{};
    for (int k = 0; k < std::ssize(taps); ++k) {
      taps[k] = {source(std::clamp(y + k - reach, 0, image_.rows - 1)), down[k]};
    }
    float* sums = row(spare, 0);
    weighted_sum(taps, sums, image_.columns);
    std::fill_n(sums - reach, reach, sums[0]);
    std::fill_n(sums + image_.columns, reach, sums[image_.columns - 1]);
    for (int k = 0; k < std::ssize(taps); ++k) taps[k] = {sums + k - reach, across[k]};
    weighted_sum(taps, out, image_.columns);
  }

  const float* box_mean(Stage stage, int y) {
    Weights even;
    even.fill(1.0F / even.size());
    filter([&](int at) { return row(stage, at); }, y, even, even, row(spare, 1));
    return row(spare, 1);
  }

  void square(int y) {
    const auto pixels = [&](int at) { return image_.row(at); };
    filter(pixels, y, bell_, slope_, row(spare, 1));
    filter(pixels, y, slope_, bell_, row(spare, 2));
    square_row({row(spare, 1), row(spare, 2)}, {row(z_real, y), row(z_imaginary, y)},
               row(z_size, y), image_.columns);
  }

  void level(int y) {
    level_row({row(z_real, y), row(z_imaginary, y)}, row(z_size, y), box_mean(z_size, y),
              {row(f_real, y), row(f_imaginary, y)}, image_.columns);
  }

  void remove_mean(Stage stage, int y, float* out) {
    weighted_sum(std::array<Tap<float>, 2>{{{row(stage, y), 1}, {box_mean(stage, y), -1}}}, out,
                 image_.columns);
  }

  ConstPlaneView image_;
  Weights bell_ = gaussian(0, 1);
  Weights slope_;
  Plane& rows_;
};

}  // namespace

void Field::compute(const Image& image, float grey_level, int threads) {
  const int rows = image.pixels.rows(), columns = image.pixels.columns();
  if (rows != frame_.rows || columns != frame_.columns) {
    // A whole cache line on the left keeps the rows aligned.
    frame_ = {2 * margin, margin, columns, rows};
    real_.assign(rows + 2 * margin, columns + 3 * margin, 0);
    imaginary_ = real_;
  }
  const PlaneView real = real_.view().crop(frame_), imaginary = imaginary_.view().crop(frame_);
  // No row depends on where the bands part, so they can be as few as the threads.
  const int height = std::max(ceil_div(rows, threads), band_rows);
  scratch_.resize(threads);
  parallel_for(threads, ceil_div(rows, height), [&](int band, int worker) {
    const int first = band * height, end = std::min(first + height, rows);
    RowPipeline(image.pixels, grey_level, scratch_[worker]).run(first, end, real, imaginary);
    if (image.seen.empty()) return;
    const Region part{0, first, columns, end - first};
    const auto seen = (as_array(image.seen.view().crop(part)) != 0).cast<float>();
    as_array(real.crop(part)) *= seen;
    as_array(imaginary.crop(part)) *= seen;
  });
}

Rim rim_of(ConstPlaneView cover, int anchor_x, int anchor_y) {
  constexpr int margin = reach + 1;
  Plane padded(cover.rows + 2 * margin, cover.columns + 2 * margin);
  const PlaneView shape = padded.view().crop({margin, margin, cover.columns, cover.rows});
  as_array(shape) = as_array(cover);
  const float half = as_array(cover).maxCoeff() / 2;
  const Weights bell = gaussian(0, 1), slope = gaussian(1, 1);

  Rim rim;
  float squares = 0;
  for (int y = -1; y <= cover.rows; ++y) {
    for (int x = -1; x <= cover.columns; ++x) {
      const auto differs = [&](int dy, int dx) {
        return (shape(y + dy, x + dx) > half) != (shape(y, x) > half);
      };
      if (!differs(0, -1) && !differs(0, 1) && !differs(-1, 0) && !differs(1, 0)) continue;
      std::complex<float> gradient;
      for (int j = 0; j <= 2 * reach; ++j) {
        for (int i = 0; i <= 2 * reach; ++i) {
          gradient += shape(y + j - reach, x + i - reach) *
                      std::complex(slope[i] * bell[j], bell[i] * slope[j]);
        }
      }
      if (std::abs(gradient) <= 0.002F * half) continue;
      rim.push_back({x - anchor_x, y - anchor_y, gradient * gradient / std::abs(gradient)});
      squares += std::norm(gradient);
    }
  }
  for (RimPixel& pixel : rim) pixel.weight /= std::sqrt(squares);
  return rim;
}

}  // namespace faintly::outline
