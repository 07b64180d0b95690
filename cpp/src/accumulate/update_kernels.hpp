#pragma once

#include <array>
#include <span>

#include "image/rows.hpp"

/// Vector kernels for the update, on one row of `count` pixels.
namespace faintly {

struct SubclassRows {
  float* prior;            ///< P.
  const float* log_ratio;  ///< log L.
  float* ratio;            ///< Receives L. May be null.
  float* weight;           ///< Receives P L.
};

/// The sums over the subclasses of P and of P L.
struct TotalRows {
  float* prior;
  float* weight;
};

/// Weighs one subclass, with log L kept within ±`limit`, and adds it to the totals.
/// Returns whether any log L reached the limit.
bool weigh(SubclassRows rows, float limit, TotalRows totals, int count);

/// A separable convolution that lacks only its last row.
struct PendingConvolution {
  static constexpr int most_taps = 11;

  int taps = 0;  ///< Along each axis. Odd.
  const float* source =
      nullptr;  ///< If not null, is convolved with `across` into the last of `rows`.
  std::array<float, most_taps> across{};
  std::array<float*, most_taps> rows{};
  std::array<float, most_taps> down{};
  Tap<float> emergence{};
  std::array<const float*, 3> upcoming{};  ///< To be fetched meanwhile.
};

/// The same as `weigh`, but it makes P too. In one loop, the arithmetic hides the wait for memory.
bool predict_and_weigh(const PendingConvolution& prediction, SubclassRows rows, float limit,
                       TotalRows totals, int count);

/// The pointwise update: scale = 1 / (1 - P + sum of P L), and odds = P / (1 - P).
void update_pointwise(TotalRows totals, float* scale, float* odds, int count);

/// The same from the start, as a softmax that takes any log L. L and P L lose a common factor.
void update_pointwise_softmax(std::span<const SubclassRows> subclasses, float* scale, float* odds,
                              int count);

struct WindowRows {
  const float* prior;          ///< P.
  const float* prior_sum;      ///< box[P].
  const float* weight_sum;     ///< box[P L].
  const float* disappearance;  ///< q.
};

/// The windowed update: with Z = max(1 - box[P], q), scale = 1 / (Z + box[P L]) and odds = P / Z.
void update_windowed(WindowRows rows, float* scale, float* odds, int count);

/// out = weight * scale, at most 1.
void posterior_row(const float* weight, const float* scale, float* out, int count);

}  // namespace faintly
