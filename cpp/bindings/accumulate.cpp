#include "arrays.hpp"
#include "faintly/accumulator.hpp"
#include "faintly/calibrator.hpp"
#include "faintly/distributions.hpp"

namespace faintly::bindings {
namespace {

using SharedAccumulator = Guarded<Accumulator>;
using SharedCalibrator = Guarded<Calibrator>;

void bind_motion(py::module_& module) {
  py::class_<Rate>(module, "Rate")
      .def(py::init<float>())
      .def(py::init<Plane>())
      .def_readonly("value", &Rate::value);
  py::class_<Velocities>(module, "Velocities")
      .def(py::init<int, float, float>())
      .def_readonly("reach", &Velocities::reach)
      .def_readonly("spacing", &Velocities::spacing)
      .def_readonly("change", &Velocities::change);
  py::class_<Jumps>(module, "Jumps")
      .def(py::init<float, int>())
      .def_readonly("probability", &Jumps::probability)
      .def_readonly("radius", &Jumps::radius);
  py::class_<Motion>(module, "Motion")
      .def(py::init<>())
      .def(py::init<std::vector<Plane>, Plane, Rate, std::vector<float>, Rate, Velocities, Jumps>())
      .def_readonly("emergence", &Motion::emergence)
      .def_readonly("disappearance", &Motion::disappearance)
      .def_readonly("velocities", &Motion::velocities)
      .def_readonly("jumps", &Motion::jumps);
}

py::array_t<float> update(SharedAccumulator& shared, const Dense<float>& log_ratios) {
  const auto planes = planes_of(log_ratios);
  Stack posterior(planes.size(), side(log_ratios, 1), side(log_ratios, 2));
  shared.use([&](Accumulator& accumulator) { accumulator.update(planes, posterior.planes); });
  return posterior.array;
}

Plane evidence(SharedAccumulator& shared) {
  return shared.use([](Accumulator& accumulator) {
    Plane plane(accumulator.rows(), accumulator.columns());
    accumulator.evidence(plane);
    return plane;
  });
}

py::tuple calibrate(SharedCalibrator& shared, const Dense<float>& array, int threads) {
  const ConstPlaneView scores = view_of(array);
  Stack out(1, scores.rows, scores.columns);
  const Calibration calibration = shared.use([&](Calibrator& calibrator) {
    const Calibration result = calibrator.update(scores);
    log_ratios(scores, result, out.planes.front(), 1, threads);
    return result;
  });
  return py::make_tuple(out.array, calibration);
}

py::array_t<float> fitted_log_ratios(const Dense<float>& scores, std::vector<Normal> empty,
                                     std::vector<std::vector<Normal>> objects, bool joint,
                                     int threads) {
  const auto planes = planes_of(scores);
  Stack out(planes.size(), side(scores, 1), side(scores, 2));
  const ScoreDistributions distributions{std::move(empty), std::move(objects), joint};
  released([&] { log_ratios(planes, distributions, out.planes, threads); });
  return out.array;
}

}  // namespace

void bind_accumulate(py::module_& module) {
  bind_motion(module);
  py::class_<SharedAccumulator>(module, "Accumulator")
      .def(py::init<Motion, int, int>())
      .def("update", update)
      .def("evidence", evidence)
      .def("set_motion",
           [](SharedAccumulator& shared, const Motion& motion) {
             shared.use([&](Accumulator& accumulator) { accumulator.set_motion(motion); });
           })
      .def("shift",
           [](SharedAccumulator& shared, int dx, int dy) {
             shared.use([&](Accumulator& accumulator) { accumulator.shift(dx, dy); });
           })
      .def("reset", [](SharedAccumulator& shared) {
        shared.use([](Accumulator& accumulator) { accumulator.reset(); });
      });

  py::class_<Calibration>(module, "Calibration")
      .def_readonly("centre", &Calibration::centre)
      .def_readonly("deviation", &Calibration::deviation)
      .def_readonly("height", &Calibration::height)
      .def_readonly("freshness", &Calibration::freshness)
      .def_readonly("memory", &Calibration::memory)
      .def_readonly("excess", &Calibration::excess);
  py::class_<SharedCalibrator>(module, "Calibrator")
      .def(py::init<float, int>())
      .def("update", calibrate)
      .def("reset", [](SharedCalibrator& shared) {
        shared.use([](Calibrator& calibrator) { calibrator.reset(); });
      });

  py::class_<Normal>(module, "Normal").def(py::init<double, double>());
  module.def("fitted_log_ratios", fitted_log_ratios);
}

}  // namespace faintly::bindings
