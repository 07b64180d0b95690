#include "faintly/bank.hpp"

#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "correlate/correlator.hpp"
#include "faintly/psr.hpp"
#include "image/require.hpp"
#include "image/threads.hpp"

namespace faintly {

struct Bank::State {
  /// Scores by each filter's own choice, unless `forced` says otherwise.
  void run(const Image& image, std::optional<Scoring> forced, std::span<const PlaneView> scores,
           std::span<const PlaneView> responses) {
    const Size size = size_of(image.pixels);
    require_frame_size(size);
    require_planes("the scores", scores, filters.size(), size);
    if (!responses.empty()) require_planes("the responses", responses, filters.size(), size);

    outputs.clear();
    for (std::size_t index = 0; index < filters.size(); ++index) {
      const Scoring scoring = forced.value_or(filters[index].scoring);
      const PlaneView response = responses.empty() ? PlaneView{} : responses[index];
      outputs.push_back(scoring == Scoring::ncc
                            ? Correlator::Output{response, scores[index]}
                            : Correlator::Output{response.empty() ? scores[index] : response, {}});
    }
    correlator_for(forced).run(image, outputs);

    for (std::size_t index = 0; !forced && index < filters.size(); ++index) {
      finish(filters[index], outputs[index].response, scores[index]);
    }
  }

  void run(const FrameView& frame, std::optional<Scoring> forced,
           std::span<const PlaneView> scores) {
    const std::scoped_lock lock(mutex);
    convert(frame, {}, converted, threads);
    run(converted, forced, scores, {});
  }

  /// Turns a whole response into a score, which may be the same plane.
  void finish(const Filter& filter, PlaneView response, PlaneView score) {
    const bool in_place = response.data == score.data;
    if (filter.scoring == Scoring::raw && !in_place) copy(response, score);
    if (filter.scoring != Scoring::psr) return;
    if (in_place) {
      spare.resize(score.rows, score.columns);
      copy(response, spare);
    }
    psr(in_place ? spare.view() : response, score, filter.ring, threads);
  }

  void copy(ConstPlaneView from, PlaneView to) const {
    parallel_bands(threads, from.rows, [&](int first, int end) {
      for (int y = first; y < end; ++y) std::copy_n(from.row(y), from.columns, to.row(y));
    });
  }

  Correlator& correlator_for(std::optional<Scoring> forced) {
    if (const auto found = correlators.find(forced); found != correlators.end())
      return found->second;
    std::vector<Kernel> kernels;
    kernels.reserve(filters.size());
    for (const auto& filter : filters) {
      kernels.push_back(make_kernel(filter, forced.value_or(filter.scoring) == Scoring::ncc));
    }
    return correlators.try_emplace(forced, std::move(kernels), threads).first->second;
  }

  std::vector<Filter> filters;
  int threads = 1;
  std::map<std::optional<Scoring>, Correlator> correlators;
  std::vector<Correlator::Output> outputs;
  Image converted;
  Plane spare;
  std::mutex mutex;
};

Bank::Bank(std::vector<Filter> filters, int threads) : state_(std::make_unique<State>()) {
  require(!filters.empty(), "a bank needs at least one filter");
  require(filters.size() <= limits::bank_planes, "the bank has ", filters.size(),
          " filters, over the limit of ", limits::bank_planes);
  for (const auto& filter : filters) validate(filter);
  state_->filters = std::move(filters);
  state_->threads = thread_count(threads);
}

Bank::Bank(Bank&& other) noexcept = default;
Bank& Bank::operator=(Bank&& other) noexcept = default;
Bank::~Bank() = default;

const std::vector<Filter>& Bank::filters() const { return state_->filters; }

void Bank::correlate(const FrameView& frame, std::span<const PlaneView> responses) {
  state_->run(frame, Scoring::raw, responses);
}

void Bank::ncc(const FrameView& frame, std::span<const PlaneView> scores) {
  state_->run(frame, Scoring::ncc, scores);
}

void Bank::score(const FrameView& frame, std::span<const PlaneView> scores) {
  state_->run(frame, std::nullopt, scores);
}

void Bank::score(const Image& image, std::span<const PlaneView> scores,
                 std::span<const PlaneView> responses) {
  const std::scoped_lock lock(state_->mutex);
  state_->run(image, std::nullopt, scores, responses);
}

}  // namespace faintly
