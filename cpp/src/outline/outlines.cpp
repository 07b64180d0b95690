#include "faintly/outlines.hpp"

#include <algorithm>
#include <cmath>

#include "image/require.hpp"
#include "outline/polygon.hpp"

namespace faintly {
namespace {

constexpr double least_area = 9;  // In pixels.

void validate(const Shape& shape) {
  const auto check = [&](bool condition, const auto&... parts) {
    require(condition, "the shape '", shape.name, "' ", parts...);
  };
  const auto& polygon = shape.polygon;
  check(polygon.size() >= 3 && polygon.size() <= limits::outline_vertices, "has ", polygon.size(),
        " vertices, but must have from 3 to ", limits::outline_vertices);
  const auto sane = [](double value) { return std::abs(value) < 1e9; };
  check(std::ranges::all_of(polygon, [&](Point at) { return sane(at.x) && sane(at.y); }),
        "has a vertex that is not a finite number");
  check(!outline::crosses_itself(polygon), "crosses itself");
  const double area = std::abs(outline::signed_area(polygon));
  check(area > 1e-9 * std::pow(outline::perimeter(polygon), 2), "has no area");
  check(!shape.angles.empty() && std::ranges::all_of(shape.angles, sane), "needs finite angles");
  check(!shape.scales.empty(), "needs a scale");
  const auto [low, high] = outline::bounds_of(polygon);
  for (const double scale : shape.scales) {
    check(scale > 0 && area * scale * scale >= least_area, "covers ", area * scale * scale,
          " pixels at scale ", scale, ", but must cover at least ", least_area);
    check((high - low).norm() * scale <= limits::template_side, "is ", (high - low).norm() * scale,
          " pixels from corner to corner, over the limit of ", limits::template_side);
  }
}

}  // namespace

std::vector<Pose> Shape::poses() const {
  std::vector<Pose> all;
  for (int side = 0; side < (mirror ? 2 : 1); ++side) {
    for (const double scale : scales) {
      for (const double angle : angles) all.push_back({angle, scale, side == 1});
    }
  }
  return all;
}

void validate(const Outlines& outlines) {
  require(!outlines.shapes.empty(), "there are no outlines");
  std::size_t poses = 0;
  double length = 0, area = 0;
  for (const Shape& shape : outlines.shapes) {
    validate(shape);
    const std::size_t turns = shape.angles.size() * (shape.mirror ? 2 : 1);
    poses += turns * shape.scales.size();
    const auto [low, high] = outline::bounds_of(shape.polygon);
    const double perimeter = outline::perimeter(shape.polygon);
    for (const double scale : shape.scales) {
      length += static_cast<double>(turns) * scale * perimeter;
      area += static_cast<double>(turns) * (scale * (high - low)).squaredNorm() / 2;
    }
    require(poses <= limits::outline_poses && length <= limits::outline_length &&
                area <= limits::outline_area,
            "with the shape '", shape.name, "' there are ", poses, " poses, ", length,
            " pixels of outline and ", area, " of area, but the limits are ", limits::outline_poses,
            ", ", limits::outline_length, " and ", limits::outline_area,
            ": narrow the angles or the scales");
  }
}

}  // namespace faintly
