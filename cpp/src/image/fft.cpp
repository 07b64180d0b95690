// The only file that knows FFTW.
#include "image/fft.hpp"

#include <fftw3.h>
#include <pthread.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <stdexcept>

namespace faintly {
namespace {

/// Only the execution of plans is thread-safe. A fork waits for the planner to be idle.
std::mutex& planner_mutex() {
  static std::mutex mutex;
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return mutex;
}

struct PlanDeleter {
  void operator()(fftwf_plan plan) const {
    const std::scoped_lock lock(planner_mutex());
    fftwf_destroy_plan(plan);
  }
};
using Plan = std::unique_ptr<fftwf_plan_s, PlanDeleter>;

fftwf_complex* as_complex(float* data) { return reinterpret_cast<fftwf_complex*>(data); }

/// Transforms the first `count` columns of `in` into rows of `out`. No other way round is as quick,
/// and two such passes make a 2-D transform.
Plan plan_columns_to_rows(int length, int count, PlaneView in, PlaneView out) {
  const std::scoped_lock lock(planner_mutex());
  // Estimated plans cost little time, touch no data and give the same result on every run.
  Plan plan(fftwf_plan_many_dft(1, &length, count, as_complex(in.data), nullptr,
                                static_cast<int>(in.stride / 2), 1, as_complex(out.data), nullptr,
                                1, static_cast<int>(out.stride / 2), FFTW_FORWARD,
                                FFTW_ESTIMATE | FFTW_DESTROY_INPUT));
  if (!plan) throw std::runtime_error("FFTW could not plan a transform");
  return plan;
}

}  // namespace

struct Fft::Plans {
  void run(const Plan& second, float* tile, Plane& scratch) const {
    scratch.resize(size.columns, 2 * size.rows);
    fftwf_execute_dft(down.get(), as_complex(tile), as_complex(scratch.row(0)));
    fftwf_execute_dft(second.get(), as_complex(scratch.row(0)), as_complex(tile));
  }

  Size size;
  Plan down, across, across_top;
};

Fft::Fft(Size size, std::ptrdiff_t stride, int kept_rows) : plans_(std::make_unique<Plans>()) {
  Plane memory, scratch;
  memory.resize(size.rows, static_cast<int>(stride));
  scratch.resize(size.columns, 2 * size.rows);
  const PlaneView tile{memory.row(0), size.rows, 2 * size.columns, stride};
  // FFTW's quickest routines take whole vectors of rows.
  const int kept = std::min((kept_rows + 3) / 4 * 4, size.rows);
  *plans_ = {size, plan_columns_to_rows(size.rows, size.columns, tile, scratch),
             plan_columns_to_rows(size.columns, size.rows, scratch, tile),
             kept < size.rows ? plan_columns_to_rows(size.columns, kept, scratch, tile) : nullptr};
}

Fft::Fft(Fft&& other) noexcept = default;
Fft& Fft::operator=(Fft&& other) noexcept = default;
Fft::~Fft() = default;

void Fft::transform(float* tile, Plane& scratch) const {
  plans_->run(plans_->across, tile, scratch);
}

void Fft::transform_top(float* tile, Plane& scratch) const {
  plans_->run(plans_->across_top ? plans_->across_top : plans_->across, tile, scratch);
}

double fft_cost(int length) {
  // FFTW has one straight-line routine for each power of two up to 128.
  if (length <= 128 && std::has_single_bit(static_cast<unsigned>(length)))
    return length <= 16 ? 0.1 : length == 32 ? 0.12 : length == 64 ? 0.135 : 0.34;
  return 0.4 + 0.2 * std::min(length / 1024.0, 2.0);
}

}  // namespace faintly
