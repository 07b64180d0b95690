#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "faintly/outlines.hpp"
#include "faintly/recipe.hpp"

namespace faintly {

/// A rising, piecewise linear map from a peak's strength to its log odds. Its first and last
/// pieces go on without end.
struct ScoreMap {
  std::vector<double> strengths{0, 1};
  std::vector<double> scores{0, 1};

  [[nodiscard]] double score(double strength) const;
  [[nodiscard]] double strength(double score) const;
};

/// All that is known of one kind of object.
struct Target {
  std::string label = "object";
  double width = 0;       ///< Of its box, in pixels.
  double height = 0;      ///< Of its box, in pixels.
  double speed = 3;       ///< The most that is usual, in pixels per frame.
  std::string summary{};  ///< What training chose, in words.
  int binning = 1;        ///< The filters see the means of squares of this side, a power of two.
  Recipe still{};
  Recipe moving{};  ///< If it has appearances, it is used whenever there is a background.
  ScoreMap score_map{};
  /// Takes the recipes' place. Detections then have their own shape's name and box, and the
  /// target's box only sizes the memory.
  std::optional<Outlines> outlines{};
};

/// What a detector is made from, and what its file holds.
struct Model {
  static constexpr int format_version = 1;

  std::vector<Target> targets{};

  /// Every label that a detection may have.
  [[nodiscard]] std::vector<std::string> labels() const;
  [[nodiscard]] bool has_outlines() const;
  [[nodiscard]] bool uses_background() const;

  /// A damaged or newer model throws std::invalid_argument.
  static Model from_json(std::string_view text);
  [[nodiscard]] std::string to_json() const;

  /// A file that cannot be read or written throws std::filesystem::filesystem_error.
  static Model load(const std::filesystem::path& path);
  /// Replaces the file in one step, so that a failure leaves the old one whole.
  void save(const std::filesystem::path& path) const;
};

/// Throws std::invalid_argument unless a detector can be made from the model.
void validate(const Model& model);

}  // namespace faintly
