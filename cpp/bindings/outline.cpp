#include "faintly/outline.hpp"

#include <limits>

#include "arrays.hpp"

namespace faintly::bindings {

py::tuple placement_row(const std::optional<Placement>& placement) {
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  const auto [centroid, pose, covariance] =
      placement.value_or(Placement{{none, none}, {none, none}, {none, none, none}});
  return py::make_tuple(centroid.x, centroid.y, pose.angle, pose.scale, pose.mirrored,
                        covariance.xx, covariance.xy, covariance.yy);
}

void bind_outline(py::module_& module) {
  module.attr("placement_fields") = std::vector<std::pair<const char*, const char*>>{
      {"centroid_x", "f8"}, {"centroid_y", "f8"}, {"angle", "f8"},  {"scale", "f8"},
      {"mirrored", "?"},    {"cov_xx", "f8"},     {"cov_xy", "f8"}, {"cov_yy", "f8"}};
  const py::class_<Outlines> outlines(module, "Outlines");
}

}  // namespace faintly::bindings
