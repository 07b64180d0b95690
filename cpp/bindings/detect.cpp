#include <pybind11/stl/filesystem.h>

#include <memory>
#include <optional>
#include <string>

#include "arrays.hpp"
#include "faintly/detector.hpp"
#include "faintly/peaks.hpp"

namespace faintly::bindings {
namespace {

using SharedDetector = Guarded<Detector>;

std::vector<std::tuple<double, double, float>> peaks_of(const Dense<float>& array, float threshold,
                                                        int radius_x, int radius_y, int threads) {
  const ConstPlaneView plane = view_of(array);
  std::vector<std::tuple<double, double, float>> rows;
  for (const Peak& peak :
       released([&] { return find_peaks(plane, threshold, {radius_x, radius_y}, threads); })) {
    rows.emplace_back(peak.x, peak.y, peak.score);
  }
  return rows;
}

template <class Ask>
py::list answer(SharedDetector& shared, const Ask& ask) {
  const auto [detections, placed] = shared.use([&](Detector& detector) {
    return std::pair(ask(detector), detector.model().has_outlines());
  });
  py::list rows;
  for (const auto& found : detections) {
    const py::object row = py::make_tuple(found.frame, found.x, found.y, found.width, found.height,
                                          found.label, found.score, found.probability);
    rows.append(placed ? row + placement_row(found.placement) : row);
  }
  return rows;
}

}  // namespace

void bind_detect(py::module_& module) {
  module.def("peaks", peaks_of);

  py::class_<ScoreMap>(module, "ScoreMap")
      .def(py::init<>())
      .def(py::init<std::vector<double>, std::vector<double>>());
  py::class_<Target>(module, "Target")
      .def(py::init<>())
      .def_readwrite("label", &Target::label)
      .def_readwrite("width", &Target::width)
      .def_readwrite("height", &Target::height)
      .def_readwrite("speed", &Target::speed)
      .def_readwrite("summary", &Target::summary)
      .def_readwrite("binning", &Target::binning)
      .def_readwrite("still", &Target::still)
      .def_readwrite("moving", &Target::moving)
      .def_readwrite("outlines", &Target::outlines)
      .def_readwrite("score_map", &Target::score_map);
  py::class_<Model>(module, "Model")
      .def(py::init([](std::vector<Target> targets) {
        Model model{std::move(targets)};
        validate(model);
        return model;
      }))
      .def_readonly("targets", &Model::targets)
      .def_property_readonly("labels", &Model::labels)
      .def_property_readonly("uses_background", &Model::uses_background)
      .def_property_readonly("has_outlines", &Model::has_outlines)
      .def_static("load",
                  [](const std::filesystem::path& path) {
                    return released([&] { return Model::load(path); });
                  })
      .def("save", [](const Model& model,
                      const std::filesystem::path& path) { released([&] { model.save(path); }); })
      .def(py::pickle([](const Model& model) { return model.to_json(); },
                      [](const std::string& text) { return Model::from_json(text); }));

  module.attr("recording_lag") = recording_lag;
  py::class_<DetectorOptions>(module, "DetectorOptions")
      .def(py::init<std::optional<double>, std::optional<double>, std::optional<int>, bool, Mask,
                    std::optional<double>, int, int>());
  py::class_<SharedDetector>(module, "Detector")
      .def(py::init([](Model model, DetectorOptions options) {
        return released(
            [&] { return std::make_unique<SharedDetector>(std::move(model), std::move(options)); });
      }))
      .def("process",
           [](SharedDetector& shared, const py::array& image) {
             const FrameView frame = frame_of(image);
             return answer(shared, [&](Detector& detector) { return detector.process(frame); });
           })
      .def("preview",
           [](SharedDetector& shared, const py::array& image) {
             const FrameView frame = frame_of(image);
             shared.use([&](Detector& detector) { detector.preview(frame); });
           })
      .def("flush",
           [](SharedDetector& shared) {
             return answer(shared, [](Detector& detector) { return detector.flush(); });
           })
      .def("reset", [](SharedDetector& shared) {
        shared.use([](Detector& detector) { detector.reset(); });
      });
}

}  // namespace faintly::bindings
