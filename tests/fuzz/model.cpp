// A libFuzzer target: any text is either refused, or is a model that can be saved and run.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <faintly/faintly.hpp>
#include <random>
#include <stdexcept>
#include <string>

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

/// Most changes of bytes only break the JSON, so it mostly swaps a field's number for another.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  constexpr std::array numbers{"0",    "1",     "-1",     "2",         "3",    "0.5",
                               "1e-9", "1e-30", "8",      "16",        "35",   "256",
                               "1024", "4096",  "1e6",    "1e15",      "1e29", "-1e29",
                               "1e38", "1e300", "1e-300", "2147483647"};
  std::minstd_rand random(seed);
  std::string text(data, size);
  const std::size_t field = text.find(random() % 3 == 0 ? ',' : ':', random() % (size + 1));
  const std::size_t first = text.find_first_of("-0123456789", field);
  if (random() % 4 == 0 || first == std::string::npos) return LLVMFuzzerMutate(data, size, room);
  text.replace(first, text.find_first_of(",]}", first) - first, numbers[random() % numbers.size()]);
  return text.copy(data, room);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    const auto model = faintly::Model::from_json({data, size});
    const std::string text = model.to_json();
    if (faintly::Model::from_json(text).to_json() != text) std::abort();
    faintly::Detector detector(model, {.top = 2, .lag = 2, .threads = 1});
    faintly::Plane frame(24, 28);
    std::minstd_rand random;
    for (int time = 0; time < 7; ++time) {
      for (int y = 0; y < frame.rows(); ++y) {
        for (int x = 0; x < frame.columns(); ++x)
          frame(y, x) =
              static_cast<float>(random() % 16 + (std::hypot(x - 9 - time, y - 9) < 6) * 50);
      }
      for (const auto& found : detector.process(frame)) {
        if (!(std::isfinite(found.x + found.y) && found.probability <= 1)) std::abort();
      }
    }
    detector.flush();
  } catch (const std::invalid_argument&) {
  }
  return 0;
}
