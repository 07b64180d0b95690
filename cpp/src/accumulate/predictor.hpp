#pragma once

#include <span>
#include <vector>

#include "accumulate/belief.hpp"
#include "accumulate/prediction.hpp"
#include "accumulate/update_kernels.hpp"
#include "image/rows.hpp"

namespace faintly {

/// Predicts one band of rows, from the top down, while the belief is overwritten behind it.
///
/// Each row of Q is convolved along itself once, into a ring of as many rows as the kernels span.
class Predictor {
 public:
  /// Reads the rows that neighbouring bands will overwrite. Every band must begin before any goes
  /// on.
  void begin(const Prediction& prediction, const Motion& motion, Belief& belief, int first,
             int end);

  /// Predicts row `y`, and weighs it into the belief and the totals; see `weigh`. `posterior`,
  /// which may be empty, is only fetched into the cache.
  bool advance(int y, std::span<const ConstPlaneView> log_ratios, float limit, TotalRows totals,
               std::span<const PlaneView> posterior);
  /// The rows of the last advance.
  [[nodiscard]] std::span<const SubclassRows> rows() const { return rows_; }

 private:
  float* slot(int y, int spread);
  void sum_into(float* out, Upcoming upcoming = {});
  void find_survival(int y);
  const float* survivors(int y, const Prediction::Spread& spread);
  const float* stored_row(int y, const Prediction::Spread& spread);
  [[nodiscard]] Tap<float> emergence(int y, int state) const;
  void load(int y);
  void predict(int y);
  PendingConvolution pending(int y, int subclass);

  const Prediction* prediction_ = nullptr;
  const Motion* motion_ = nullptr;
  Belief* belief_ = nullptr;
  int end_ = 0;
  int reach_ = 0;  // Rows read on each side of the one predicted.
  int pad_ = 0;    // Zeros on each side of a row.
  Plane ring_;     // The ring, then the rows below the band.
  Plane padded_;
  Plane mixed_;
  Plane totals_;
  Plane factors_;
  std::vector<Tap<float>> taps_;
  std::vector<SubclassRows> rows_;
};

}  // namespace faintly
