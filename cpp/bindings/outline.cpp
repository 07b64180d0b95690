#include "faintly/outline.hpp"

#include <array>
#include <limits>
#include <string>

#include "arrays.hpp"

namespace faintly::bindings {
namespace {

using Pair = std::array<double, 2>;
using Triple = std::array<double, 3>;

std::vector<Point> points_of(const Dense<double>& array) {
  const auto rows = view_of(array);
  if (rows.columns != 2) throw std::invalid_argument("a polygon must be (N, 2)");
  std::vector<Point> points(rows.rows);
  for (int i = 0; i < rows.rows; ++i) points[i] = {rows(i, 0), rows(i, 1)};
  return points;
}

Pair pair_of(Point point) { return {point.x, point.y}; }

Triple propagate(const Dense<double>& polygon, const std::vector<Triple>& triples) {
  std::vector<Covariance> covariances(triples.size());
  std::ranges::transform(triples, covariances.begin(),
                         [](Triple each) { return Covariance{each[0], each[1], each[2]}; });
  const auto [xx, xy, yy] = outline::centroid_covariance(points_of(polygon), covariances);
  return {xx, xy, yy};
}

py::array_t<float> maps_of(const py::array& image, const std::vector<Mask>& masks,
                           outline::Measure measure, std::optional<double> grey_level,
                           std::optional<double> sigma, bool standardise, int threads) {
  const FrameView frame = frame_of(image);
  Stack out(masks.size(), frame.rows, frame.columns);
  released([&] {
    outline::score_maps(frame, masks, out.planes,
                        {measure, grey_level, sigma, standardise, threads});
  });
  return out.array;
}

py::list matches_of(const Dense<float>& array, const std::vector<Mask>& masks, float threshold,
                    bool lower_is_better) {
  const auto maps = planes_of(array);
  py::list rows;
  for (const auto& [shape, box, centroid, score] : released([&] {
         return outline::threshold_sequentially(maps, masks, threshold, lower_is_better);
       })) {
    rows.append(py::make_tuple(box.x + (box.columns - 1) / 2.0, box.y + (box.rows - 1) / 2.0,
                               box.columns, box.rows, shape, score, centroid.x, centroid.y));
  }
  return rows;
}

void bind_geometry(py::module_& module) {
  module.def("centroid", [](const Dense<double>& polygon) {
    return pair_of(outline::centroid(points_of(polygon)));
  });
  module.def("centroid_jacobians", [](const Dense<double>& polygon) {
    return outline::centroid_jacobians(points_of(polygon));
  });
  module.def("centroid_covariance", propagate);
  module.def("boundary_chain", [](const Mask& mask) {
    py::list chain;
    for (const Point point : outline::boundary_chain(mask)) chain.append(pair_of(point));
    return chain;
  });
  module.def("draw", [](const Dense<double>& polygon, double angle, double scale, bool mirrored,
                        Pair shift) {
    const auto [cover, centroid, width, height] =
        outline::draw(points_of(polygon), {angle, scale, mirrored}, {shift[0], shift[1]});
    return py::make_tuple(cover, pair_of(centroid), width, height);
  });
}

void bind_measures(py::module_& module) {
  module.def("facet_kernel", outline::facet_kernel);
  module.def("derivative_kernel", outline::derivative_kernel);
  module.def("contrast_gradient", [](const Dense<float>& image) {
    const auto [x, y] = outline::contrast_gradient(view_of(image));
    return py::make_tuple(x, y);
  });
  module.def("edgel_covariance", [](double snr) {
    const auto [across, along] = outline::edgel_covariance(snr);
    return Pair{across, along};
  });
  py::enum_<outline::Measure>(module, "Measure")
      .value("double_angle", outline::Measure::double_angle)
      .value("trace", outline::Measure::trace)
      .value("matched", outline::Measure::matched)
      .value("maryland", outline::Measure::maryland)
      .value("likelihood_ratio", outline::Measure::likelihood_ratio);
  module.def("score_maps", maps_of);
  module.def("threshold_sequentially", matches_of);
}

}  // namespace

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
  py::class_<Shape>(module, "Shape")
      .def(py::init([](std::string name, const Dense<double>& polygon, std::vector<double> angles,
                       std::vector<double> scales, bool mirror) {
        return Shape{std::move(name), points_of(polygon), std::move(angles), std::move(scales),
                     mirror};
      }));
  py::class_<Outlines>(module, "Outlines").def(py::init([](std::vector<Shape> shapes) {
    Outlines outlines{std::move(shapes)};
    validate(outlines);
    return outlines;
  }));
  bind_geometry(module);
  bind_measures(module);
}

}  // namespace faintly::bindings
