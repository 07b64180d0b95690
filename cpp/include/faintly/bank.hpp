#pragma once

#include <memory>
#include <span>
#include <vector>

#include "faintly/filter.hpp"
#include "faintly/frame.hpp"
#include "faintly/plane.hpp"

namespace faintly {

/// Filters that share one transform of each frame. Their sizes may differ.
///
/// Each call fills one plane of the frame's size per filter. The filters' spectra are kept for as
/// long as that size stays the same. Calls from several threads take turns.
class Bank {
 public:
  /// `threads` = 0 takes all usable cores.
  explicit Bank(std::vector<Filter> filters, int threads = 0);
  Bank(Bank&& other) noexcept;
  Bank& operator=(Bank&& other) noexcept;
  ~Bank();

  [[nodiscard]] const std::vector<Filter>& filters() const;

  /// The responses.
  void correlate(const FrameView& frame, std::span<const PlaneView> responses);
  /// Normalised cross-correlation, from -1 to 1, and 0 on flat ground. For linear filters of one
  /// channel.
  void ncc(const FrameView& frame, std::span<const PlaneView> scores);
  /// Each filter's own scoring.
  void score(const FrameView& frame, std::span<const PlaneView> scores);
  /// The same for a converted frame. `responses`, if given, receives what was scored.
  void score(const Image& image, std::span<const PlaneView> scores,
             std::span<const PlaneView> responses = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace faintly
