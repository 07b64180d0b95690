#include <string>

#include "arrays.hpp"
#include "faintly/bank.hpp"
#include "faintly/psr.hpp"

namespace faintly::bindings {
namespace {

using Method = void (Bank::*)(const FrameView&, std::span<const PlaneView>);

template <Method method>
py::array_t<float> run(Bank& bank, const py::array& image) {
  const FrameView frame = frame_of(image);
  Stack out(bank.filters().size(), frame.rows, frame.columns);
  released([&] { (bank.*method)(frame, out.planes); });
  return out.array;
}

py::array_t<float> psr_of(const Dense<float>& array, Ring ring, int threads) {
  const auto planes = planes_of(array);
  Stack out(planes.size(), side(array, 1), side(array, 2));
  released([&] {
    for (std::size_t index = 0; index < planes.size(); ++index)
      psr(planes[index], out.planes[index], ring, threads);
  });
  return out.array;
}

}  // namespace

void bind_correlate(py::module_& module) {
  py::class_<Ring>(module, "Ring")
      .def(py::init<>())
      .def(py::init<int, int>())
      .def_readonly("outer", &Ring::outer)
      .def_readonly("inner", &Ring::inner);

  py::class_<Filter>(module, "Filter")
      .def(py::init([](Grid<double> weights, const std::string& scoring, Mask mask, Ring ring) {
        Filter filter{std::move(weights), scoring_named(scoring), std::move(mask), ring};
        validate(filter);
        return filter;
      }))
      .def_readonly("weights", &Filter::weights)
      .def_property_readonly("scoring",
                             [](const Filter& filter) { return to_string(filter.scoring); })
      .def_readonly("mask", &Filter::mask)
      .def_readonly("ring", &Filter::ring);

  py::class_<Bank>(module, "Bank")
      .def(py::init<std::vector<Filter>, int>())
      .def("correlate", run<&Bank::correlate>)
      .def("ncc", run<&Bank::ncc>)
      .def("score", run<&Bank::score>);

  module.def("psr", psr_of);
}

}  // namespace faintly::bindings
