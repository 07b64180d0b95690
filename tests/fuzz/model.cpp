// A libFuzzer target: any text is either refused, or is a model that can be saved and run.
#include <cstdint>
#include <cstdlib>
#include <faintly/faintly.hpp>
#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT
  try {
    const auto model = faintly::Model::from_json({reinterpret_cast<const char*>(data), size});
    const std::string text = model.to_json();
    if (faintly::Model::from_json(text).to_json() != text) std::abort();
    faintly::Detector detector(model, {.top = 2, .lag = 2, .threads = 1});
    faintly::Plane frame(36, 40);
    std::uint32_t state = 1;
    for (int count = 0; count < 8; ++count) {
      for (int i = 0; i < 36 * 40; ++i)
        frame(i / 40, i % 40) = static_cast<float>((state = state * 1664525 + 1013904223) >> 24);
      detector.process(frame);
    }
    detector.flush();
  } catch (const std::invalid_argument&) {
  }
  return 0;
}
