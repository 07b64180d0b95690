#pragma once

#include <cstdint>
#include <vector>

#include "outline/field.hpp"

/// A quick likeness of the double-angle score. A stroke is eight rim pixels of a straight edge,
/// which runs one of eight ways. Its response is made once per frame, in bytes, and a shape's score
/// is then one addition per stroke, in place of sixteen multiplications.
namespace faintly::outline {

struct Stroke {
  int x = 0;
  int y = 0;
  int direction = 0;
};

/// Strokes of equal weight whose sum is most like the rim.
struct Sketch {
  std::vector<Stroke> strokes;  ///< A multiple of eight.
  float gain = 0;               ///< Turns the sum of their bytes, less the middle, into D.
};

Sketch sketch_of(const Rim& rim);

/// Each direction's response to a stroke at every pixel.
class StrokePlanes {
 public:
  /// The byte that stands for 0. Eight of twice this still fit a byte.
  static constexpr int middle = 15;

  /// Strokes may then lie up to `reach` pixels outside the frame.
  void compute(const Field& field, int reach, int threads);

  /// Where the stroke's responses start, for the anchors of row `y`.
  [[nodiscard]] const std::uint8_t* row(const Stroke& stroke, int y) const {
    return bytes_.row(stroke.direction * (rows_ + reach_) + reach_ + y + stroke.y) + lead_ +
           stroke.x;
  }
  [[nodiscard]] std::ptrdiff_t stride() const { return bytes_.view().stride; }

 private:
  Grid<std::uint8_t> bytes_;  // The planes, one below the other.
  int rows_ = 0, columns_ = 0, reach_ = 0, lead_ = 0;
  std::vector<Grid<std::uint8_t>> scratch_;
};

}  // namespace faintly::outline
