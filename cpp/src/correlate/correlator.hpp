#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "correlate/kernel.hpp"
#include "correlate/tile_kernels.hpp"
#include "correlate/tile_part.hpp"
#include "correlate/tile_transform.hpp"
#include "correlate/tiling.hpp"
#include "correlate/window_sums.hpp"

namespace faintly {

/// Overlap-save correlation of an image's channels with several kernels. Each channel costs one
/// forward transform and each kernel one inverse, since its channels are added as spectra.
///
/// Two tiles travel together, as the real and imaginary parts of one complex tile. A real kernel
/// keeps the parts apart, and complex transforms are the quicker per pixel.
class Correlator {
 public:
  /// Where one kernel's results go. Either may be empty. A filter's terms share theirs.
  struct Output {
    PlaneView response;
    PlaneView ncc;
  };

  Correlator(std::vector<Kernel> kernels, int threads);
  /// Gives up, and returns false, at a missing pixel.
  bool run(std::span<const Source> channels, std::span<const Output> outputs);

 private:
  /// One of a pair of tiles.
  struct Part : TilePart {
    Grid<double> moments;  // For boxes.
    WindowSums sums;       // For masks.
    bool has_sums = false;
    Plane gains;                       // NCC's inverse norms...
    const Kernel* gains_of = nullptr;  // ...for this kernel's window.
  };
  struct Workspace {
    std::array<Part, 2> parts;
    Plane tile, scratch;
    Plane spectrum;  // Each channel's, one below the other.
    std::vector<Tap<float>> taps;
  };

  void plan(Size frame);
  [[nodiscard]] Region place_of(const Kernel& kernel) const;
  [[nodiscard]] int channel_count() const;
  void size_spectra(Plane& stack) const;
  [[nodiscard]] PlaneView layer(Plane& stack, int channel) const;
  void make_spectrum(const Kernel& kernel, Workspace& work, Plane& spectrum) const;
  void transform(Workspace& work) const;
  void respond(std::size_t kernel, Workspace& work) const;
  void sum_directly(const Kernel& kernel, Workspace& work) const;
  void update_gains(const Kernel& kernel, Part& part) const;
  void deliver(const Kernel& kernel, std::span<const Source> channels, int part_index,
               Workspace& work, const Output& output) const;

  std::vector<Kernel> kernels_;
  std::vector<std::size_t> order_;  // Kernels of one size together, so that they share NCC's sums.
  Tiling tiling_;
  std::unique_ptr<TileTransform> transform_;
  std::vector<Plane> spectra_;
  std::vector<Workspace> workspaces_;
};

}  // namespace faintly
