#include "faintly/detector.hpp"

#include <utility>

#include "detect/chain.hpp"
#include "image/require.hpp"

namespace faintly {

Detector::Detector(Model model, DetectorOptions options) {
  validate(model);
  require(options.lag >= 0 && options.lag <= limits::lag, "the lag must be from 0 to ", limits::lag,
          " frames, not ", options.lag);
  const double distance = options.min_distance.value_or(1);
  require(distance > 0 && distance <= limits::frame_side,
          "min_distance must be above 0 and at most ", limits::frame_side, " pixels, not ",
          distance);
  chain_ = std::make_unique<Chain>(std::move(model), std::move(options));
}

Detector Detector::load(const std::filesystem::path& path, DetectorOptions options) {
  return Detector(Model::load(path), std::move(options));
}

Detector::Detector(Detector&& other) noexcept = default;
Detector& Detector::operator=(Detector&& other) noexcept = default;
Detector::~Detector() = default;

std::vector<Detection> Detector::process(const FrameView& frame) { return chain_->process(frame); }
void Detector::preview(const FrameView& frame) { chain_->preview(frame); }
std::vector<Detection> Detector::flush() { return chain_->flush(); }
void Detector::reset() { chain_->reset(); }
const Model& Detector::model() const { return chain_->model; }

}  // namespace faintly
