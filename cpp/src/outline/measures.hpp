#pragma once

#include <optional>
#include <span>
#include <vector>

#include "faintly/outline_maps.hpp"
#include "outline/planes.hpp"
#include "outline/polygon.hpp"

namespace faintly::outline {

/// A mask, as the dense maps read it.
struct Silhouette {
  explicit Silhouette(const Mask& mask);

  std::vector<Point> chain;  ///< Counted from the anchor, as are the centroid and the box.
  std::vector<Vector> normals;
  Point centroid;
  Region box;
  Plane cover;  ///< Of the box.
};

/// A map to be made. It starts as zeros.
struct MapJob {
  Silhouette shape;
  Region anchors;  ///< Where the box is inside the frame.
  PlaneView out;

  void add(ConstPlaneView plane, std::span<const Term> terms) const {
    add_terms(plane, terms, anchors, out);
  }
};

// Each takes an image in grey levels.
void matched_maps(ConstPlaneView image, std::span<const MapJob> jobs, int threads);
void maryland_maps(ConstPlaneView image, std::span<const MapJob> jobs, int threads);
void likelihood_ratio_maps(ConstPlaneView image, std::span<const MapJob> jobs, int threads);

}  // namespace faintly::outline
