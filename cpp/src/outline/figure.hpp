#pragma once

#include <vector>

#include "faintly/outlines.hpp"
#include "outline/field.hpp"
#include "outline/strokes.hpp"

namespace faintly::outline {

/// One shape in one pose. Its points are counted from its anchor, the pixel nearest its centroid.
struct Figure {
  const Shape* shape = nullptr;
  Pose pose;
  Point centroid;
  Point centre;  ///< Of its box.
  double width = 0;
  double height = 0;
  Rim rim;
  Sketch sketch;
};

/// The outlines must outlive their figures.
std::vector<Figure> figures_of(const Outlines& outlines, int threads);

/// The score that a clean `seen` gives to `other`, anchored (dx, dy) from it, over its own.
float echo(const Figure& seen, const Figure& other, int dx, int dy);

/// The covariance of the figure's centroid at a place, propagated from that of each edge point at
/// the contrast and clutter that the image shows there.
Covariance centroid_covariance(const Figure& figure, ConstPlaneView image, Point centroid);

}  // namespace faintly::outline
