#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "faintly/frame.hpp"
#include "faintly/model.hpp"

namespace faintly {

struct Detection {
  std::int64_t frame = 0;  ///< Counted from 0, since the start or the last reset.
  double x = 0;            ///< The box's centre. That of the first pixel is (0, 0).
  double y = 0;
  double width = 0;
  double height = 0;
  std::string label{};
  double score = 0;  ///< The log odds of `probability`.
  double probability = 0;
  std::optional<Placement> placement{};  ///< For an outline.
};

/// A lag for recordings. Longer ones find little more.
inline constexpr int recording_lag = 12;

struct DetectorOptions {
  /// The least probability that is kept: by default 0.5, or with `top` any.
  std::optional<double> threshold{};
  /// In place of a threshold: the false alarms per frame that the probabilities may add up to.
  std::optional<double> false_alarms{};
  /// Keeps only so many of the best in each frame.
  std::optional<int> top{};
  /// Treats the frames as unrelated, with no memory between them.
  bool stills = false;
  /// Where to look.
  Mask mask{};
  /// Of two detections that are closer, in pixels, only the better is kept. By default about a
  /// third of a box.
  std::optional<double> min_distance{};
  /// Answers for each frame so many frames later, when half of them or more have had their say.
  int lag = 0;
  /// 0 takes all usable cores. Results do not depend on it.
  int threads = 0;
};

/// The whole chain, one frame at a time: prepare, score, calibrate, accumulate, find peaks.
/// One detector follows one video, on one thread at a time.
class Detector {
 public:
  explicit Detector(Model model, DetectorOptions options = {});
  static Detector load(const std::filesystem::path& path, DetectorOptions options = {});
  Detector(Detector&& other) noexcept;
  Detector& operator=(Detector&& other) noexcept;
  ~Detector();

  /// Takes the next frame, and says what the one `lag` before it holds, best first. A cut or a new
  /// size starts a new memory.
  std::vector<Detection> process(const FrameView& frame);
  /// Shows the detector the background before it starts: give it the frames that follow the first,
  /// from the last back.
  void preview(const FrameView& frame);
  /// What the frames that still wait for their answer hold.
  std::vector<Detection> flush();
  /// Forgets the past, and counts frames from 0 again.
  void reset();

  [[nodiscard]] const Model& model() const;

 private:
  class Chain;
  std::unique_ptr<Chain> chain_;
};

}  // namespace faintly
