// Usage: consumer MODEL ROWS COLUMNS < frames of raw 16-bit pixels
#include <cstdint>
#include <cstdio>
#include <faintly/faintly.hpp>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  auto detector = faintly::Detector::load(argv[1]);
  const int rows = std::stoi(argv[2]);
  const int columns = std::stoi(argv[3]);
  std::vector<std::uint16_t> pixels(static_cast<std::size_t>(rows) * columns);
  while (std::fread(pixels.data(), 2, pixels.size(), stdin) == pixels.size()) {
    for (const auto& found : detector.process({pixels.data(), rows, columns})) {
      std::printf("%d %.17g %.17g %.17g\n", static_cast<int>(found.frame), found.x, found.y,
                  found.score);
    }
  }
}
