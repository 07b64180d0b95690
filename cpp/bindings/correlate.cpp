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

py::array_t<float> channels_of(const py::array& image, const std::vector<Channel>& channels,
                               int threads) {
  const FrameView frame = frame_of(image);
  Stack out(channels.size(), frame.rows, frame.columns);
  released([&] { make_channels(frame, channels, out.planes, threads); });
  return out.array;
}

Channel make_channel(const std::string& feature, int sensor, double level, double scale,
                     int radius) {
  const Channel channel{feature_named(feature), sensor, level, scale, radius};
  validate(channel);
  return channel;
}

Filter make_filter(Grid<double> weights, const std::string& scoring, Mask mask, Ring ring,
                   std::vector<Channel> channels, std::vector<double> quadratic,
                   std::vector<Grid<double>> other_weights) {
  Filter filter{std::move(weights),  scoring_named(scoring), std::move(mask),         ring,
                std::move(channels), std::move(quadratic),   std::move(other_weights)};
  validate(filter);
  return filter;
}

}  // namespace

void bind_correlate(py::module_& module) {
  py::class_<Ring>(module, "Ring")
      .def(py::init<>())
      .def(py::init<int, int>())
      .def_readonly("outer", &Ring::outer)
      .def_readonly("inner", &Ring::inner);

  py::class_<Channel>(module, "Channel")
      .def(py::init(&make_channel))
      .def_property_readonly("feature",
                             [](const Channel& channel) { return to_string(channel.feature); })
      .def_readonly("sensor", &Channel::sensor)
      .def_readonly("level", &Channel::level)
      .def_readonly("scale", &Channel::scale)
      .def_readonly("radius", &Channel::radius);

  py::class_<Filter>(module, "Filter")
      .def(py::init(&make_filter))
      .def_readonly("weights", &Filter::weights)
      .def_property_readonly("scoring",
                             [](const Filter& filter) { return to_string(filter.scoring); })
      .def_readonly("mask", &Filter::mask)
      .def_readonly("ring", &Filter::ring)
      .def_readonly("channels", &Filter::channels)
      .def_readonly("quadratic", &Filter::quadratic)
      .def_readonly("other_weights", &Filter::other_weights);

  py::class_<Bank>(module, "Bank")
      .def(py::init<std::vector<Filter>, int>())
      .def("correlate", run<&Bank::correlate>)
      .def("ncc", run<&Bank::ncc>)
      .def("score", run<&Bank::score>);

  module.def("channels", channels_of);
  module.def("psr", psr_of);
}

}  // namespace faintly::bindings
