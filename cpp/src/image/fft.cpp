// The only file that knows FFTW.
#include "image/fft.hpp"

#include <fftw3.h>
#include <pthread.h>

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

fftwf_complex* complex_data(Plane& tile) { return reinterpret_cast<fftwf_complex*>(tile.row(0)); }

/// `count` transforms, `distance` apart, of `length` points that are `step` apart.
Plan make_plan(int length, int step, int count, int distance, int sign, Plane& in, Plane& out) {
  const std::scoped_lock lock(planner_mutex());
  // Estimated plans cost no time, touch no data and give the same result on every run.
  Plan plan(fftwf_plan_many_dft(1, &length, count, complex_data(in), nullptr, step, distance,
                                complex_data(out), nullptr, step, distance, sign,
                                FFTW_ESTIMATE | FFTW_DESTROY_INPUT));
  if (!plan) throw std::runtime_error("FFTW could not plan a transform");
  return plan;
}

void execute(const Plan& plan, Plane& in, Plane& out) {
  fftwf_execute_dft(plan.get(), complex_data(in), complex_data(out));
}

}  // namespace

struct Fft::Plans {
  Plan forward_rows, forward_columns, inverse_columns, inverse_rows;
};

Fft::Fft(Size size, int kept_rows) : plans_(std::make_unique<Plans>()) {
  Plane in;
  Plane out;
  in.resize(size.rows, 2 * size.columns);
  out.resize(size.rows, 2 * size.columns);
  const int stride = static_cast<int>(in.view().stride / 2);
  plans_->forward_rows = make_plan(size.columns, 1, size.rows, stride, FFTW_FORWARD, in, out);
  plans_->forward_columns = make_plan(size.rows, stride, size.columns, 1, FFTW_FORWARD, in, out);
  plans_->inverse_columns = make_plan(size.rows, stride, size.columns, 1, FFTW_BACKWARD, in, out);
  plans_->inverse_rows = make_plan(size.columns, 1, kept_rows, stride, FFTW_BACKWARD, in, out);
}

Fft::Fft(Fft&& other) noexcept = default;
Fft& Fft::operator=(Fft&& other) noexcept = default;
Fft::~Fft() = default;

void Fft::forward(Plane& tile, Plane& scratch) const {
  execute(plans_->forward_rows, tile, scratch);
  execute(plans_->forward_columns, scratch, tile);
}

void Fft::inverse(Plane& tile, Plane& scratch) const {
  execute(plans_->inverse_columns, tile, scratch);
  execute(plans_->inverse_rows, scratch, tile);
}

double fft_cost_along_rows(int length) {
  return length <= 64 ? 0.19 : length <= 384 ? 0.225 : 0.26;
}

double fft_cost_along_columns(int length) {
  // FFTW has one straight-line routine for each power of two up to 128.
  if (!std::has_single_bit(static_cast<unsigned>(length))) return length < 192 ? 0.42 : 0.7;
  return length <= 64 ? 0.19 : length == 128 ? 0.22 : length == 256 ? 0.39 : 0.55;
}

}  // namespace faintly
