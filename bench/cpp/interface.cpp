// Jobs through the public interface. Results go to planes that are kept, as a C++ caller's would.
#include <cstdint>
#include <memory>

#include "inputs.hpp"
#include "jobs.hpp"

namespace bench {
namespace {

using namespace faintly;

Call bank_job(const Setup& setup, decltype(&Bank::correlate) method) {
  const Plane image = read_planes<float>(setup.folder / "image").front();
  std::vector<Filter> filters;
  for (const auto& weights : read_planes<double>(setup.folder / "templates")) {
    filters.push_back({.weights = weights});
  }
  const auto bank = std::make_shared<Bank>(filters, setup.threads);
  const Stack out(filters.size(), image.rows(), image.columns());
  return [=] {
    std::invoke(method, *bank, image, out.views);
    return out.sample();
  };
}

Call detector_job(const Setup& setup, int lag) {
  const auto frames = read_planes<std::uint8_t>(setup.folder / "frames");
  const auto detector = std::make_shared<Detector>(
      Detector::load(setup.folder / "model", {.lag = lag, .threads = setup.threads}));
  return [=, next = std::size_t{0}]() mutable {
    const auto frame = frames[next++ % frames.size()].view();
    return detector->process({frame.data, frame.rows, frame.columns, frame.stride}).size();
  };
}

}  // namespace

Call correlate(const Setup& setup) { return bank_job(setup, &Bank::correlate); }
Call ncc(const Setup& setup) { return bank_job(setup, &Bank::ncc); }
Call stream(const Setup& setup) { return detector_job(setup, 0); }
Call recording(const Setup& setup) { return detector_job(setup, recording_lag); }

Call psr(const Setup& setup) {
  const auto scores = read_planes<float>(setup.folder / "scores");
  const Stack out(scores);
  return [=] {
    for (std::size_t index = 0; index < scores.size(); ++index) {
      faintly::psr(scores[index], out.views[index], {}, setup.threads);
    }
    return out.sample();
  };
}

Call update(const Setup& setup) {
  const auto kernels = read_planes<float>(setup.folder / "kernels");
  const auto video = std::make_shared<Stack>(read_planes<float>(setup.folder / "log_ratios"));
  const std::vector<ConstPlaneView> views(video->views.begin(), video->views.end());
  const auto accumulator =
      std::make_shared<Accumulator>(Motion{.kernels = kernels}, 0, setup.threads);
  const Stack out(kernels.size(), views.front().rows, views.front().columns);
  return [video, views, accumulator, out, next = std::size_t{0}]() mutable {
    accumulator->update(std::span(views).subspan(next, out.views.size()), out.views);
    next = (next + out.views.size()) % views.size();
    return out.sample();
  };
}

}  // namespace bench
