#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "detect/memory.hpp"
#include "detect/scorer.hpp"
#include "detect/selection.hpp"
#include "faintly/detector.hpp"
#include "prepare/preparer.hpp"

namespace faintly {

/// A frame is taken in at once: prepared, scored and remembered. It is answered later, when as many
/// frames as the lag allows have had their say.
class Detector::Chain {
 public:
  Chain(Model checked, DetectorOptions options);

  std::vector<Detection> process(const FrameView& frame);
  void preview(const FrameView& frame);
  std::vector<Detection> flush();
  void reset();

  Model model;

 private:
  struct Seeker {
    std::unique_ptr<Scorer> scorer;
    Memory memory;
    ConstPlaneView combined{};
    std::vector<Candidate> candidates{};
    double depth = 0;  // The strength down to which they were sought.
  };
  struct Sighted {
    Scored scored;
    Recollection recollection;
  };
  struct Pending {
    Scene scene;
    std::vector<Sighted> targets;  // Empty for a repeated frame.
  };

  void take_in(const FrameView& frame);
  void look_back(std::size_t answered);
  void answer(std::size_t count);
  void detect(Pending& frame);
  void collect(const Pending& frame, double least);
  void feed_back();
  std::vector<Detection> next_answer();

  Selection selection_;
  std::optional<double> min_distance_;
  int lag_;
  bool stills_;
  bool started_ = false;
  bool learns_ = false;  // Whether the last frame was a new one.
  Preparer preparer_;
  std::vector<Seeker> seekers_;
  std::vector<Pending> pending_;
  std::vector<std::vector<Sighted>> spare_;  // Planes that are used again.
  std::vector<std::vector<Detection>> answers_;
  std::vector<Candidate> candidates_;
  std::vector<Detection> found_;
  std::vector<Region> occupied_;
  std::int64_t frame_ = 0;  // The next to be answered.
};

}  // namespace faintly
