#include "correlate/correlator.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <tuple>
#include <utility>

#include "correlate/moment_kernels.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

/// A window whose norm is a smaller share of its tile's range is flat: its response would be
/// mostly rounding error.
constexpr float flat_norm = 2e-6F;

/// Where the real part of pixel `x` lies in a packed row of `count` pixels.
int packed_index(int x, int count) { return x % 2 * count + x / 2 * 2; }

}  // namespace

Correlator::Correlator(std::vector<Kernel> kernels, int threads)
    : kernels_(std::move(kernels)), order_(kernels_.size()), workspaces_(threads) {
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, {}, [&](std::size_t index) {
    return std::tuple(kernels_[index].size.rows, kernels_[index].size.columns, index);
  });
}

/// Where a kernel lies in the support.
Region Correlator::place_of(const Kernel& kernel) const {
  const auto [rows, columns] = kernel.size;
  return {tiling_.support.columns / 2 - columns / 2, tiling_.support.rows / 2 - rows / 2, columns,
          rows};
}

int Correlator::channel_count() const { return static_cast<int>(kernels_.front().sums.size()); }

/// The stride is a tile's, so that a packed tile fits as well as a spectrum.
void Correlator::size_spectra(Plane& stack) const {
  stack.resize(channel_count() * tiling_.tile.rows, 2 * tiling_.tile.columns);
}

PlaneView Correlator::layer(Plane& stack, int channel) const {
  return stack.view().crop({0, channel * tiling_.tile.rows, stack.columns(), tiling_.tile.rows});
}

void Correlator::make_spectrum(const Kernel& kernel, Workspace& work, Plane& spectrum) const {
  const auto [rows, columns] = tiling_.tile;
  const Region place = place_of(kernel);
  const float inverse_scale = 1.0F / static_cast<float>(rows * columns);
  size_spectra(spectrum);
  for (int channel = 0; channel < channel_count(); ++channel) {
    work.tile.assign(rows, 2 * columns, 0);
    for (int y = 0; y < place.rows; ++y) {
      const float* weights = kernel.weights.row(channel * place.rows + y);
      for (int x = 0; x < place.columns; ++x)
        work.tile(place.y + y, packed_index(place.x + x, columns)) = inverse_scale * weights[x];
    }
    transform_->forward(work.tile, work.scratch, layer(spectrum, channel));
  }
}

void Correlator::plan(Size frame) {
  Size support;
  double taps = 0;
  for (const auto& kernel : kernels_) {
    const Size size = kernel.size;
    require(size.rows <= frame.rows && size.columns <= frame.columns, "the template, ", size,
            ", is larger than the image, ", frame);
    support = {std::max(support.rows, size.rows), std::max(support.columns, size.columns)};
    taps += static_cast<double>(channel_count()) * size.rows * size.columns;
  }
  const int count = static_cast<int>(kernels_.size());
  const Tiling chosen = choose_tiling(frame, support, count, channel_count(), taps);
  tiling_ = chosen;
  tiling_.frame = {};  // Until the spectra are whole, since making them may run out of memory.
  if (!chosen.direct) {
    transform_ = std::make_unique<TileTransform>(chosen);
    spectra_.resize(kernels_.size());
    parallel_for(static_cast<int>(workspaces_.size()), count, [&](int index, int worker) {
      make_spectrum(kernels_[index], workspaces_[worker], spectra_[index]);
    });
  }
  tiling_ = chosen;
}

/// Leaves in `work.spectrum` what `respond` starts from.
void Correlator::transform(Workspace& work) const {
  const auto [rows, columns] = tiling_.tile;
  work.tile.resize(rows, 2 * columns);
  size_spectra(work.spectrum);
  const auto& [real, imaginary] = work.parts;
  for (int channel = 0; channel < channel_count(); ++channel) {
    const PlaneView spectrum = layer(work.spectrum, channel);
    pack(real.pixels[channel], real.levels(channel), imaginary.pixels[channel],
         imaginary.levels(channel), tiling_.direct ? spectrum : work.tile.view());
    if (!tiling_.direct) transform_->forward(work.tile, work.scratch, spectrum);
  }
}

/// Leaves both parts' responses in `work.tile`.
void Correlator::respond(std::size_t kernel, Workspace& work) const {
  if (tiling_.direct) return sum_directly(kernels_[kernel], work);
  transform_->correlate(work.spectrum, spectra_[kernel], work.tile, work.scratch);
}

void Correlator::sum_directly(const Kernel& kernel, Workspace& work) const {
  const Region place = place_of(kernel);
  const int columns = tiling_.tile.columns;
  for (const int odd : {0, 1}) {
    work.taps.clear();
    for (int row = 0; row < kernel.weights.rows(); ++row) {
      const float* pixels = layer(work.spectrum, row / place.rows).row(place.y + row % place.rows);
      for (int x = 0; x < place.columns; ++x)
        work.taps.push_back(
            {pixels + packed_index(place.x + x + odd, columns), kernel.weights(row, x)});
    }
    for (int y = 0; y < work.parts[0].results.rows; ++y) {
      weighted_sum(work.taps, &work.tile(y, odd * columns),
                   (tiling_.step.columns + 1 - odd) / 2 * 2);
      for (auto& tap : work.taps) tap.row += work.spectrum.view().stride;
    }
  }
}

void Correlator::update_gains(const Kernel& kernel, Part& part) const {
  const Region place = place_of(kernel);
  const Kernel* last = std::exchange(part.gains_of, &kernel);
  if (last != nullptr && last->size == kernel.size && last->window == kernel.window) return;
  const int rows = part.results.rows, columns = part.results.columns;
  part.gains.resize(rows, columns);
  if (kernel.window.area == static_cast<double>(place.rows) * place.columns) {
    const Region under{place.x, place.y, columns + place.columns - 1, rows + place.rows - 1};
    return inverse_box_norms(part.pixels[0].view().crop(under), part.offsets[0], part.scale,
                             flat_norm, part.moments, part.gains);
  }
  if (!std::exchange(part.has_sums, true))
    part.sums.build(part.pixels[0], rows + tiling_.support.rows - 1, part.offsets[0], part.scale);
  for (int y = 0; y < part.results.rows; ++y) {
    inverse_norms(part.sums.evaluate(kernel.window, place.y + y, place.x, part.results.columns),
                  kernel.window.area, flat_norm, part.gains.row(y), part.results.columns);
  }
}

void Correlator::deliver(const Kernel& kernel, std::span<const Source> channels, int part_index,
                         Workspace& work, const Output& output) const {
  Part& part = work.parts.at(part_index);
  if (part.results.rows == 0) return;
  const float sign = part_index == 1 && !tiling_.direct ? -1 : 1;
  if (!output.response.empty()) {
    const double gain = part.scale == 0 ? 0 : sign * kernel.norm / part.scale;
    double bias = 0;
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
      bias += (channels[channel].offset + part.offsets[channel]) * kernel.sums[channel];
    }
    const Affine map{static_cast<float>(gain), static_cast<float>(bias)};
    const PlaneView out = output.response.crop(part.results);
    if (kernel.quadratic) {
      unpack_squared(work.tile, part_index, map, static_cast<float>(*kernel.quadratic),
                     kernel.term > 0, out);
    } else {
      unpack(work.tile, part_index, map, out);
    }
  }
  if (!output.ncc.empty()) {
    update_gains(kernel, part);
    unpack_normalised(work.tile, part_index, sign, part.gains, output.ncc.crop(part.results));
  }
}

bool Correlator::run(std::span<const Source> channels, std::span<const Output> outputs) {
  if (const Size frame{channels[0].pixels.rows, channels[0].pixels.columns}; frame != tiling_.frame)
    plan(frame);
  const int threads = static_cast<int>(workspaces_.size());
  std::atomic<bool> whole = true;
  parallel_for(threads, ceil_div(tiling_.count(), 2), [&](int pair, int worker) {
    Workspace& work = workspaces_[worker];
    for (int index = 2 * pair; Part& part : work.parts) {
      if (!whole || !part.load(channels, tiling_, index++)) {
        whole = false;
        return;
      }
      part.gains_of = nullptr;
      part.has_sums = false;
    }
    transform(work);
    for (const std::size_t index : order_) {
      respond(index, work);
      deliver(kernels_[index], channels, 0, work, outputs[index]);
      deliver(kernels_[index], channels, 1, work, outputs[index]);
    }
  });
  return whole;
}

}  // namespace faintly
