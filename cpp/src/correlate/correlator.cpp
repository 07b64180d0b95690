#include "correlate/correlator.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "correlate/moment_kernels.hpp"
#include "image/statistics.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

/// A window whose norm is a smaller share of its tile's range is flat: its response would be
/// mostly rounding error.
constexpr float flat_norm = 2e-5F;

}  // namespace

Correlator::Correlator(std::vector<Kernel> kernels, int threads)
    : kernels_(std::move(kernels)), order_(kernels_.size()), workspaces_(threads) {
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, {}, [&](std::size_t index) {
    return std::pair(kernels_[index].weights.rows(), kernels_[index].weights.columns());
  });
}

/// Where a kernel lies in the support.
Region Correlator::place_of(const Kernel& kernel) const {
  const auto [rows, columns] = size_of(kernel.weights);
  return {tiling_.support.columns / 2 - columns / 2, tiling_.support.rows / 2 - rows / 2, columns,
          rows};
}

void Correlator::plan(Size frame) {
  Size support;
  double taps = 0;
  for (const auto& kernel : kernels_) {
    const Size size = size_of(kernel.weights);
    require(size.rows <= frame.rows && size.columns <= frame.columns, "the template, ", size,
            ", is larger than the image, ", frame);
    support = {std::max(support.rows, size.rows), std::max(support.columns, size.columns)};
    taps += size.rows * size.columns;
  }
  const int count = static_cast<int>(kernels_.size());
  const Tiling chosen = choose_tiling(frame, support, count, taps);
  tiling_ = chosen;
  tiling_.frame = {};  // Until the spectra are whole, since making them may run out of memory.
  if (!chosen.direct) {
    const auto [rows, columns] = chosen.tile;
    fft_.emplace(chosen.tile, std::min(chosen.step.rows, frame.rows));
    spectra_.resize(kernels_.size());
    parallel_for(static_cast<int>(workspaces_.size()), count, [&](int index, int worker) {
      Workspace& work = workspaces_[worker];
      work.tile.assign(rows, 2 * columns, 0);
      work.scratch.resize(rows, 2 * columns);
      const Region place = place_of(kernels_[index]);
      const float inverse_scale = 1.0F / static_cast<float>(rows * columns);
      for (int y = 0; y < place.rows; ++y) {
        for (int x = 0; x < place.columns; ++x) {
          work.tile(place.y + y, 2 * (place.x + x)) = inverse_scale * kernels_[index].weights(y, x);
        }
      }
      fft_->forward(work.tile, work.scratch);
      spectra_[index].resize(rows, 2 * columns);
      split(work.tile, spectra_[index]);
    });
  }
  tiling_ = chosen;
}

/// Each tile gets its own levels. Single precision then holds its detail whatever its offset, and
/// a bright tile's rounding errors cannot swamp its partner.
void Correlator::load(const Image& image, int index, Part& part) const {
  const bool spare = index == tiling_.count();
  const Region sources = spare ? Region{} : tiling_.sources(index);
  part.results = spare ? Region{} : tiling_.results(index);
  part.pixels.resize(tiling_.tile.rows, tiling_.tile.columns);
  part.levels = {};
  part.gains_of = nullptr;
  if (!spare) {
    copy_mirrored(image.pixels, sources, part.pixels);
    const ConstPlaneView pixels = part.pixels.view().crop({0, 0, sources.columns, sources.rows});
    const Range range = range_of(pixels);
    const Totals middle_row = totals_of(pixels.crop({0, sources.rows / 2, sources.columns, 1}), 0);
    const float span = range.high - range.low;
    part.levels = span >= std::numeric_limits<float>::min()
                      ? Levels{static_cast<float>(middle_row.sum / middle_row.count), 1 / span}
                      : Levels{range.low, 0};
  }
  for (int y = 0; y < part.pixels.rows(); ++y) {
    float* row = part.pixels.row(y);
    std::fill(row + (y < sources.rows ? sources.columns : 0), row + part.pixels.columns(),
              part.levels.offset);
  }
}

/// Leaves in `work.spectrum` what `respond` starts from.
void Correlator::transform(Workspace& work) const {
  for (Plane* plane : {&work.tile, &work.scratch, &work.spectrum}) {
    plane->resize(tiling_.tile.rows, 2 * tiling_.tile.columns);
  }
  const auto& [real, imaginary] = work.parts;
  pack(real.pixels, real.levels, imaginary.pixels, imaginary.levels,
       tiling_.direct ? work.spectrum : work.tile);
  if (tiling_.direct) return;
  fft_->forward(work.tile, work.scratch);
  split(work.tile, work.spectrum);
}

/// Leaves both parts' responses in `work.tile`.
void Correlator::respond(std::size_t kernel, Workspace& work) const {
  if (!tiling_.direct) {
    multiply_conjugate(work.spectrum, spectra_[kernel], work.tile);
    fft_->inverse(work.tile, work.scratch);
    return;
  }
  const Region place = place_of(kernels_[kernel]);
  work.taps.clear();
  for (int y = 0; y < place.rows; ++y) {
    for (int x = 0; x < place.columns; ++x) {
      work.taps.push_back(
          {&work.spectrum(place.y + y, 2 * (place.x + x)), kernels_[kernel].weights(y, x)});
    }
  }
  for (int y = 0; y < work.parts[0].results.rows; ++y) {
    weighted_sum(work.taps, work.tile.row(y), 2 * tiling_.step.columns);
    for (auto& tap : work.taps) tap.row += work.spectrum.view().stride;
  }
}

void Correlator::update_gains(const Kernel& kernel, Part& part) const {
  const Region place = place_of(kernel);
  if (part.gains_of == nullptr) {
    const int rows = part.results.rows + tiling_.support.rows - 1;
    part.sums.build(part.pixels, rows, part.levels.offset, part.levels.scale);
  } else if (size_of(part.gains_of->weights) == size_of(kernel.weights) &&
             part.gains_of->window == kernel.window) {
    return;
  }
  part.gains_of = &kernel;
  part.gains.resize(part.results.rows, part.results.columns);
  for (int y = 0; y < part.results.rows; ++y) {
    inverse_norms(part.sums.evaluate(kernel.window, place.y + y, place.x, part.results.columns),
                  kernel.window.area, flat_norm, part.gains.row(y), part.results.columns);
  }
}

void Correlator::deliver(const Kernel& kernel, double offset, int part_index, Workspace& work,
                         const Output& output) const {
  Part& part = work.parts.at(part_index);
  if (part.results.rows == 0) return;
  if (!output.response.empty()) {
    const double gain = part.levels.scale == 0 ? 0 : kernel.norm / part.levels.scale;
    const double bias = (offset + part.levels.offset) * kernel.sum;
    unpack(work.tile, part_index, {static_cast<float>(gain), static_cast<float>(bias)},
           output.response.crop(part.results));
  }
  if (!output.ncc.empty()) {
    update_gains(kernel, part);
    unpack_normalised(work.tile, part_index, part.gains, output.ncc.crop(part.results));
  }
}

void Correlator::run(const Image& image, std::span<const Output> outputs) {
  if (size_of(image.pixels) != tiling_.frame) plan(size_of(image.pixels));
  const int threads = static_cast<int>(workspaces_.size());
  parallel_for(threads, ceil_div(tiling_.count(), 2), [&](int pair, int worker) {
    Workspace& work = workspaces_[worker];
    load(image, 2 * pair, work.parts[0]);
    load(image, 2 * pair + 1, work.parts[1]);
    transform(work);
    for (const std::size_t index : order_) {
      respond(index, work);
      deliver(kernels_[index], image.offset, 0, work, outputs[index]);
      deliver(kernels_[index], image.offset, 1, work, outputs[index]);
    }
  });
}

}  // namespace faintly
