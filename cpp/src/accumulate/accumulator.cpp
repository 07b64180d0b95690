#include "faintly/accumulator.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "accumulate/belief.hpp"
#include "accumulate/prediction.hpp"
#include "accumulate/predictor.hpp"
#include "accumulate/update_kernels.hpp"
#include "image/box.hpp"
#include "image/require.hpp"
#include "image/statistics.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

// On log L. The pointwise update takes more, by a slower way.
constexpr float windowed_limit = 30;
constexpr float pointwise_limit = 60;

void require_fit(const char* name, const Rate& rate, Size frame) {
  require(rate.map.empty() || frame == Size{} || size_of(rate.map) == frame, "the ", name,
          " map is ", size_of(rate.map), " but the frames are ", frame);
}

void require_fit(const Motion& motion, Size frame) {
  require_fit("emergence", motion.emergence, frame);
  require_fit("disappearance", motion.disappearance, frame);
}

double mean_of(const Rate& rate) {
  if (rate.map.empty()) return rate.value;
  const Totals totals = totals_of(rate.map, 0);
  return totals.sum / totals.count;
}

}  // namespace

class Accumulator::Recursion {
 public:
  Recursion(Motion checked, int window, int threads)
      : motion(std::move(checked)), prediction(motion), threads(threads), window_(window) {}

  void update(std::span<const ConstPlaneView> log_ratios, std::span<const PlaneView> posterior) {
    const Size size = size_of(log_ratios.front());
    if (belief.size == Size{}) start(size);
    mean_emergence = mean_of(motion.emergence);

    const int count = static_cast<int>(bands_.size());
    const auto first_row = [&](int band) { return size.rows * band / count; };
    parallel_for(threads, count, [&](int band, int /*worker*/) {
      bands_[band].predictor.begin(prediction, motion, belief, first_row(band),
                                   first_row(band + 1));
    });
    parallel_for(threads, count, [&](int band, int /*worker*/) {
      for (int y = first_row(band); y < first_row(band + 1); ++y) {
        if (y % band_rows == 0) check_interrupt();
        if (window_ == 0) {
          update_row_pointwise(bands_[band], y, log_ratios, posterior);
        } else {
          bands_[band].predictor.advance(y, log_ratios, windowed_limit,
                                         {priors_.row(y), weights_.row(y)}, {});
        }
      }
    });
    if (window_ == 0) return;
    parallel_for(threads, count, [&](int band, int /*worker*/) {
      for (int y = first_row(band); y < first_row(band + 1); ++y) {
        normalise_in_windows(bands_[band], y);
        write_posterior(y, posterior);
      }
    });
  }

  Motion motion;
  Prediction prediction;
  Belief belief;
  double mean_emergence = 0;
  int threads;

 private:
  struct Band {
    Predictor predictor;
    Plane totals;
    BoxSums prior_sums, weight_sums;
    std::vector<float> disappearance;
  };

  void start(Size size) {
    require_fit(motion, size);
    bands_.resize(std::min(threads, ceil_div(size.rows, band_rows)));
    if (window_ > 0) {
      priors_.resize(size.rows, size.columns);
      weights_.resize(size.rows, size.columns);
    }
    belief.start(size, motion, prediction.emergence_shares);
  }

  void update_row_pointwise(Band& band, int y, std::span<const ConstPlaneView> log_ratios,
                            std::span<const PlaneView> posterior) {
    band.totals.resize(2, belief.size.columns);
    const TotalRows totals{band.totals.row(0), band.totals.row(1)};
    if (band.predictor.advance(y, log_ratios, pointwise_limit, totals, posterior)) {
      update_pointwise_softmax(band.predictor.rows(), belief.scale.row(y), belief.odds.row(y),
                               belief.size.columns);
    } else {
      update_pointwise(totals, belief.scale.row(y), belief.odds.row(y), belief.size.columns);
    }
    write_posterior(y, posterior);
  }

  void normalise_in_windows(Band& band, int y) {
    const Rate& q = motion.disappearance;
    band.disappearance.assign(belief.size.columns, q.value);
    update_windowed({priors_.row(y), band.prior_sums.row(priors_, y, window_),
                     band.weight_sums.row(weights_, y, window_),
                     q.map.empty() ? band.disappearance.data() : q.map.row(y)},
                    belief.scale.row(y), belief.odds.row(y), belief.size.columns);
  }

  void write_posterior(int y, std::span<const PlaneView> posterior) {
    for (int subclass = 0; subclass < std::ssize(posterior); ++subclass) {
      posterior_row(belief.weight(y, subclass), belief.scale.row(y), posterior[subclass].row(y),
                    belief.size.columns);
    }
  }

  int window_;
  std::vector<Band> bands_;
  Plane priors_, weights_;  // Summed over all states, for the windows.
};

Accumulator::Accumulator(Motion motion, int window, int threads) {
  validate(motion);
  require(window >= 0 && window <= limits::motion_radius, "the window must be from 0 to ",
          limits::motion_radius, ", not ", window);
  recursion_ = std::make_unique<Recursion>(std::move(motion), window, thread_count(threads));
}

Accumulator::Accumulator(Accumulator&& other) noexcept = default;
Accumulator& Accumulator::operator=(Accumulator&& other) noexcept = default;
Accumulator::~Accumulator() = default;

void Accumulator::update(std::span<const ConstPlaneView> log_ratios,
                         std::span<const PlaneView> posterior) {
  const std::size_t subclasses = motion().kernels.size();
  require(log_ratios.size() == subclasses, "there are ", log_ratios.size(),
          " planes of log ratios but ", subclasses, " motion kernels");
  const Size size = size_of(log_ratios.front());
  const Size earlier = recursion_->belief.size;
  require_frame_size(size);
  require(earlier == Size{} || size == earlier, "the log ratios are ", size, " but were ", earlier,
          " before: reset the accumulator to change size");
  require_planes("the log ratios", log_ratios, subclasses, size);
  if (!posterior.empty()) require_planes("the posterior", posterior, subclasses, size);
  try {
    recursion_->update(log_ratios, posterior);
  } catch (...) {
    reset();  // The belief is half old and half new.
    throw;
  }
}

void Accumulator::evidence(PlaneView out) const {
  const Belief& belief = recursion_->belief;
  require(belief.size != Size{}, "there is no evidence before the first update");
  require(recursion_->mean_emergence > 0, "the evidence is relative to the emergence, which is 0");
  require_planes<float>("the evidence", {&out, 1}, 1, belief.size);
  const auto gain = static_cast<float>(1 / recursion_->mean_emergence);
  parallel_bands(recursion_->threads, out.rows, [&](int first, int end) {
    for (int y = first; y < end; ++y) scaled_log(belief.odds.row(y), gain, out.row(y), out.columns);
  });
}

const Motion& Accumulator::motion() const { return recursion_->motion; }

void Accumulator::set_motion(Motion motion) {
  validate(motion);
  require_fit(motion, recursion_->belief.size);
  Prediction prediction(motion);
  require(prediction.subclasses == recursion_->prediction.subclasses &&
              prediction.velocities == recursion_->prediction.velocities,
          "the numbers of subclasses and velocities cannot change: make a new accumulator");
  recursion_->prediction = std::move(prediction);
  recursion_->motion = std::move(motion);
}

void Accumulator::set_emergence(Rate emergence) {
  validate("emergence", emergence);
  require_fit("emergence", emergence, recursion_->belief.size);
  recursion_->motion.emergence = std::move(emergence);
}

void Accumulator::shift(int dx, int dy) {
  if (rows() > 0)
    recursion_->belief.shift(dx, dy, motion(), recursion_->prediction.emergence_shares);
}

void Accumulator::reset() { recursion_->belief.size = {}; }

int Accumulator::rows() const { return recursion_->belief.size.rows; }
int Accumulator::columns() const { return recursion_->belief.size.columns; }

}  // namespace faintly
