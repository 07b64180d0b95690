#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace faintly {

struct Point {
  double x = 0;
  double y = 0;
};

/// Of a point, in square pixels.
struct Covariance {
  double xx = 0;
  double xy = 0;
  double yy = 0;
};

/// A shape is first mirrored left to right, then scaled and turned.
struct Pose {
  double angle = 0;  ///< In degrees, anticlockwise on the screen.
  double scale = 1;
  bool mirrored = false;
};

/// A silhouette, and the poses in which to look for it: every angle at every scale.
struct Shape {
  std::string name{};
  std::vector<Point> polygon{};  ///< In pixels. Where it lies does not matter.
  std::vector<double> angles{0};
  std::vector<double> scales{1};
  bool mirror = false;  ///< Look for its mirror image too.

  [[nodiscard]] std::vector<Pose> poses() const;
};

/// Objects that are known by their outlines alone.
struct Outlines {
  std::vector<Shape> shapes{};
};

/// How a detected outline lies.
struct Placement {
  Point centroid{};
  Pose pose{};
  Covariance covariance{};  ///< Of the centroid.
};

namespace limits {
inline constexpr std::size_t outline_poses = 32768;  ///< Shapes x angles x scales x mirrorings.
inline constexpr std::size_t outline_vertices = 16384;
inline constexpr double outline_length = 1 << 23;  ///< In pixels, summed over all poses.
inline constexpr double outline_area = 1 << 30;    ///< Of the boxes, summed likewise.
}  // namespace limits

/// Throws std::invalid_argument, naming the shape, unless every shape can be looked for.
void validate(const Outlines& outlines);

}  // namespace faintly
