#include "arrays.hpp"
#include "faintly/trial.hpp"

namespace faintly::bindings {
namespace {

py::tuple look(Trial& trial, const py::array& image, const Plane& background) {
  const FrameView frame = frame_of(image);
  const auto [deviation, excess, noise, contrast, usual] =
      released([&] { return trial.look(frame, background); });
  return py::make_tuple(deviation, excess, noise, contrast, usual);
}

py::array_t<double> peaks(const Trial& trial, int count) {
  const auto spots = released([&] { return trial.peaks(count); });
  py::array_t<double> rows({std::ssize(spots), py::ssize_t{3}});
  double* next = rows.mutable_data();
  for (const auto& spot : spots)
    next = std::ranges::copy(std::array{spot.x, spot.y, spot.value}, next).out;
  return rows;
}

Plane features(const Trial& trial, const Dense<double>& array) {
  const auto rows = view_of(array);
  if (rows.columns != 3) throw std::invalid_argument("expected rows of x, y and zoom");
  std::vector<Trial::Spot> patches(rows.rows);
  for (int index = 0; index < rows.rows; ++index)
    patches[index] = {rows(index, 0), rows(index, 1), rows(index, 2)};
  return released([&] { return trial.features(patches); });
}

}  // namespace

void bind_training(py::module_& module) {
  py::class_<Appearance>(module, "Appearance")
      .def(py::init<Filter, double, double>())
      .def_readonly("filter", &Appearance::filter)
      .def_readonly("width", &Appearance::width)
      .def_readonly("height", &Appearance::height);
  py::class_<Verifier>(module, "Verifier")
      .def(py::init<double, double, double, Plane, std::vector<float>, double>())
      .def_readonly("weights", &Verifier::weights);
  py::class_<Recipe>(module, "Recipe")
      .def(py::init<std::vector<Appearance>>())
      .def_readonly("appearances", &Recipe::appearances)
      .def_readwrite("clutter_gain", &Recipe::clutter_gain)
      .def_readwrite("ceiling", &Recipe::ceiling)
      .def_readwrite("change", &Recipe::change)
      .def_readwrite("saturation", &Recipe::saturation)
      .def_readwrite("verifiers", &Recipe::verifiers)
      .def_readwrite("strength", &Recipe::strength)
      .def_readwrite("height", &Recipe::height);

  module.def("prepared",
             [](const py::array& image, double side) { return prepared(frame_of(image), side); });
  module.def("change_of", [](const Plane& frame, const Plane& background, float saturation) {
    return change_of(frame, background, saturation);
  });
  py::class_<BackgroundTracker>(module, "BackgroundTracker")
      .def(py::init<int>())
      .def("add",
           [](BackgroundTracker& tracker, const py::array& image) {
             const FrameView frame = frame_of(image);
             released([&] { tracker.add(frame); });
           })
      .def("background", &BackgroundTracker::background);
  py::class_<Trial>(module, "Trial")
      .def(py::init<Target, int>())
      .def("look", look)
      .def("peaks", peaks)
      .def("features", features);
}

}  // namespace faintly::bindings
