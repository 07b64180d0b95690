// Parts of jobs, alone.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>

#include "correlate/tiling.hpp"
#include "detect/memory.hpp"
#include "image/fft.hpp"
#include "inputs.hpp"
#include "jobs.hpp"

namespace bench {
namespace {

using namespace faintly;

/// A stream's target, and one frame as its filters see it, with a deviation of about 1.
struct Stage {
  explicit Stage(const Setup& setup) : target(Model::load(setup.folder / "model").targets.front()) {
    const auto frame = read_planes<std::uint8_t>(setup.folder / "frames").front();
    const int step = target.binning;
    image.pixels.resize(frame.rows() / step, frame.columns() / step);
    for (int y = 0; y < image.pixels.rows(); ++y) {
      for (int x = 0; x < image.pixels.columns(); ++x) {
        image.pixels(y, x) = static_cast<float>(frame(y * step, x * step) - 128) / 20;
      }
    }
  }

  Target target;
  Image image;
};

/// A memory that has seen a first frame.
struct Remembering : Stage {
  explicit Remembering(const Setup& setup) : Stage(setup), memory(target, setup.threads) {
    remember(Continuity::first);
  }
  void remember(Continuity continuity) {
    memory.remember({.continuity = continuity}, image.pixels, calibration, recollection);
  }

  // A wide deviation, or the same plane again and again would saturate.
  Calibration calibration{.deviation = 4, .memory = 1};
  Memory memory;
  Recollection recollection;
};

}  // namespace

Call transforms(const Setup& setup) {
  const Plane image = read_planes<float>(setup.folder / "image").front();
  const auto templates = read_planes<double>(setup.folder / "templates");
  const int count = static_cast<int>(templates.size());
  const double too_many_taps_for_plain_sums = std::numeric_limits<float>::max();
  const Tiling tiling =
      choose_tiling({image.rows(), image.columns()}, {templates[0].rows(), templates[0].columns()},
                    count, 1, too_many_taps_for_plain_sums);
  const auto [rows, columns] = tiling.tile;
  Plane tile(rows, 2 * columns);
  const int phases = tiling.phases;
  const auto fft =
      std::make_shared<Fft>(Size{rows / phases, columns / 2}, phases * tile.view().stride,
                            (std::min(tiling.step.rows, image.rows()) + phases - 1) / phases);
  return [=, scratch = tile]() mutable {
    // A complex tile carries two real ones.
    for (int first = 0; first < tiling.count(); first += 2) {
      for (int phase = 0; phase < 2 * phases; ++phase) {
        float* start = &tile(phase / 2, phase % 2 * columns);
        fft->transform(start, scratch);
        for (int index = 0; index < count; ++index) fft->transform_top(start, scratch);
      }
    }
    return tile(0, 0);
  };
}

Call stream_correlation(const Setup& setup) {
  const Stage stage(setup);
  const Target& target = stage.target;
  std::vector<Filter> filters;
  for (const auto& each :
       (target.moving.appearances.empty() ? target.still : target.moving).appearances) {
    filters.push_back(each.filter);
  }
  const auto bank = std::make_shared<Bank>(filters, setup.threads);
  const Stack out(filters.size(), stage.image.pixels.rows(), stage.image.pixels.columns());
  return [=] {
    bank->score(stage.image, out.views);
    return out.sample();
  };
}

Call stream_recursion(const Setup& setup) {
  return [stage = std::make_shared<Remembering>(setup)] {
    stage->remember(Continuity::next);
    return stage->recollection.evidence(0, 0);
  };
}

Call stream_evidence(const Setup& setup) {
  return [stage = std::make_shared<Remembering>(setup)] {
    return stage->memory.combine(stage->image.pixels, stage->calibration, stage->recollection)(0,
                                                                                               0);
  };
}

}  // namespace bench
