#include "correlate/correlator.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "correlate/moment_kernels.hpp"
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

PlaneView Correlator::layer(Plane& stack, int channel) const {
  return stack.view().crop({0, channel * tiling_.tile.rows, stack.columns(), tiling_.tile.rows});
}

void Correlator::make_spectrum(const Kernel& kernel, Workspace& work, Plane& spectrum) const {
  const auto [rows, columns] = tiling_.tile;
  const Region place = place_of(kernel);
  const float inverse_scale = 1.0F / static_cast<float>(rows * columns);
  work.scratch.resize(rows, 2 * columns);
  spectrum.resize(channel_count() * rows, 2 * columns);
  for (int channel = 0; channel < channel_count(); ++channel) {
    work.tile.assign(rows, 2 * columns, 0);
    for (int y = 0; y < place.rows; ++y) {
      const float* weights = kernel.weights.row(channel * place.rows + y);
      for (int x = 0; x < place.columns; ++x) {
        work.tile(place.y + y, 2 * (place.x + x)) = inverse_scale * weights[x];
      }
    }
    fft_->forward(work.tile, work.scratch);
    split(work.tile, layer(spectrum, channel));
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
    fft_ = std::make_unique<Fft>(chosen.tile, std::min(chosen.step.rows, frame.rows));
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
  work.scratch.resize(rows, 2 * columns);
  work.spectrum.resize(channel_count() * rows, 2 * columns);
  const auto& [real, imaginary] = work.parts;
  for (int channel = 0; channel < channel_count(); ++channel) {
    const PlaneView spectrum = layer(work.spectrum, channel);
    pack(real.pixels[channel], real.levels(channel), imaginary.pixels[channel],
         imaginary.levels(channel), tiling_.direct ? spectrum : work.tile.view());
    if (tiling_.direct) continue;
    fft_->forward(work.tile, work.scratch);
    split(work.tile, spectrum);
  }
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
  for (int channel = 0; channel < channel_count(); ++channel) {
    const PlaneView pixels = layer(work.spectrum, channel);
    for (int y = 0; y < place.rows; ++y) {
      const float* weights = kernels_[kernel].weights.row(channel * place.rows + y);
      for (int x = 0; x < place.columns; ++x) {
        work.taps.push_back({&pixels(place.y + y, 2 * (place.x + x)), weights[x]});
      }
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
    part.sums.build(part.pixels[0], rows, part.offsets[0], part.scale);
  } else if (part.gains_of->size == kernel.size && part.gains_of->window == kernel.window) {
    return;
  }
  part.gains_of = &kernel;
  part.gains.resize(part.results.rows, part.results.columns);
  for (int y = 0; y < part.results.rows; ++y) {
    inverse_norms(part.sums.evaluate(kernel.window, place.y + y, place.x, part.results.columns),
                  kernel.window.area, flat_norm, part.gains.row(y), part.results.columns);
  }
}

void Correlator::deliver(const Kernel& kernel, std::span<const Source> channels, int part_index,
                         Workspace& work, const Output& output) const {
  Part& part = work.parts.at(part_index);
  if (part.results.rows == 0) return;
  if (!output.response.empty()) {
    const double gain = part.scale == 0 ? 0 : kernel.norm / part.scale;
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
    unpack_normalised(work.tile, part_index, part.gains, output.ncc.crop(part.results));
  }
}

void Correlator::run(std::span<const Source> channels, std::span<const Output> outputs) {
  if (const Size frame = size_of(channels[0].pixels); frame != tiling_.frame) plan(frame);
  const int threads = static_cast<int>(workspaces_.size());
  parallel_for(threads, ceil_div(tiling_.count(), 2), [&](int pair, int worker) {
    Workspace& work = workspaces_[worker];
    for (int index = 2 * pair; Part& part : work.parts) {
      part.load(channels, tiling_, index++);
      part.gains_of = nullptr;
    }
    transform(work);
    for (const std::size_t index : order_) {
      respond(index, work);
      deliver(kernels_[index], channels, 0, work, outputs[index]);
      deliver(kernels_[index], channels, 1, work, outputs[index]);
    }
  });
}

}  // namespace faintly
