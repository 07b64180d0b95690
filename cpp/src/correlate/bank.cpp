#include "faintly/bank.hpp"

#include <algorithm>
#include <array>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "correlate/channel_maker.hpp"
#include "correlate/correlator.hpp"
#include "faintly/psr.hpp"
#include "image/grey.hpp"
#include "image/require.hpp"
#include "image/threads.hpp"

namespace faintly {
namespace {

/// The filters that read one list of channels, and so share their transforms.
class Group {
 public:
  Group(const std::vector<Channel>& channels, int threads)
      : maker_(channels, threads), threads_(threads) {}

  [[nodiscard]] const std::vector<Channel>& channels() const { return maker_.channels(); }
  void add(std::size_t filter) { members_.push_back(filter); }

  std::span<const Source> sources_of(const Image& image) { return maker_.make(image); }

  /// `filters` and `outputs` are those of the whole bank. Returns false at a missing pixel.
  bool run(std::span<const Source> sources, const std::vector<Filter>& filters,
           std::optional<Scoring> forced, std::span<const Correlator::Output> outputs) {
    term_outputs_.clear();
    for (const std::size_t index : members_) {
      term_outputs_.insert(term_outputs_.end(), filters[index].terms(), outputs[index]);
    }
    return correlator_for(filters, forced).run(sources, term_outputs_);
  }

 private:
  Correlator& correlator_for(const std::vector<Filter>& filters, std::optional<Scoring> forced) {
    if (const auto found = correlators_.find(forced); found != correlators_.end())
      return found->second;
    std::vector<Kernel> kernels;
    for (const std::size_t index : members_) {
      const Filter& filter = filters[index];
      for (std::size_t term = 0; term < filter.terms(); ++term) {
        kernels.push_back(
            make_kernel(filter, term, forced.value_or(filter.scoring) == Scoring::ncc));
      }
    }
    return correlators_.try_emplace(forced, std::move(kernels), threads_).first->second;
  }

  ChannelMaker maker_;
  int threads_;
  std::vector<std::size_t> members_;
  std::map<std::optional<Scoring>, Correlator> correlators_;
  std::vector<Correlator::Output> term_outputs_;
};

}  // namespace

struct Bank::State {
  /// Scores by each filter's own choice, unless `forced` says otherwise.
  void run(const Image& image, std::optional<Scoring> forced, std::span<const PlaneView> scores,
           std::span<const PlaneView> responses) {
    aim(size_of(image.pixels), forced, scores, responses);
    for (Group& group : groups) {
      require(group.run(group.sources_of(image), filters, forced, outputs),
              "the image, or a channel made of it, holds values beyond 1e30");
    }
    if (!forced) finish(scores);
  }

  void run(const FrameView& frame, std::optional<Scoring> forced,
           std::span<const PlaneView> scores) {
    const std::scoped_lock lock(mutex);
    if (reads_as_it_is(frame)) {
      require_readable(frame);
      aim({frame.rows, frame.columns}, forced, scores, {});
      if (groups.front().run(std::array{Source{frame}}, filters, forced, outputs)) {
        if (!forced) finish(scores);
        return;
      }
    }
    convert(frame, {}, converted, threads);
    run(converted, forced, scores, {});
  }

  /// Whether the tiles can come straight from the frame, unless it has holes to fill.
  [[nodiscard]] bool reads_as_it_is(const FrameView& frame) const {
    return frame.sensors == 1 && !std::holds_alternative<const double*>(frame.pixels) &&
           groups.size() == 1 &&
           std::ranges::equal(groups.front().channels(), std::array{Channel{}});
  }

  void aim(Size size, std::optional<Scoring> forced, std::span<const PlaneView> scores,
           std::span<const PlaneView> responses) {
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
  }

  void finish(std::span<const PlaneView> scores) {
    for (std::size_t index = 0; index < filters.size(); ++index)
      finish(filters[index], outputs[index].response, scores[index]);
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

  std::vector<Filter> filters;
  int threads = 1;
  std::list<Group> groups;
  std::vector<Correlator::Output> outputs;
  Image converted;
  Plane spare;
  std::mutex mutex;
};

Bank::Bank(std::vector<Filter> filters, int threads) : state_(std::make_unique<State>()) {
  require(!filters.empty(), "a bank needs at least one filter");
  std::size_t templates = 0;
  for (const auto& filter : filters) templates += filter.templates();
  require(templates <= limits::bank_planes, "the bank has ", templates,
          " templates, over the limit of ", limits::bank_planes);
  state_->threads = thread_count(threads);
  auto& groups = state_->groups;
  for (std::size_t index = 0; index < filters.size(); ++index) {
    validate(filters[index]);
    const auto& channels = filters[index].channels;
    const auto found = std::ranges::find(groups, channels, &Group::channels);
    (found != groups.end() ? *found : groups.emplace_back(channels, state_->threads)).add(index);
  }
  state_->filters = std::move(filters);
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
