#include <pybind11/stl/filesystem.h>

#include <cerrno>
#include <filesystem>

#include "arrays.hpp"

namespace faintly::bindings {
namespace {

py::tuple converted(const py::array& image, int threads) {
  const FrameView frame = frame_of(image);
  Image result;
  released([&] { convert(frame, {}, result, threads); });
  return py::make_tuple(result.pixels, result.offset);
}

void translate(std::exception_ptr pointer) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (pointer) std::rethrow_exception(pointer);
  } catch (const std::invalid_argument& error) {
    // A message may quote a file's name, which need not be UTF-8.
    py::set_error(PyExc_ValueError,
                  py::bytes(error.what()).attr("decode")("utf-8", "backslashreplace"));
  } catch (const std::filesystem::filesystem_error& error) {
    errno = error.code().value();
    PyErr_SetFromErrnoWithFilename(PyExc_OSError, error.path1().c_str());
  }
}

}  // namespace

}  // namespace faintly::bindings

PYBIND11_MODULE(_core, module) {
  using namespace faintly::bindings;
  py::register_local_exception_translator(translate);
  module.def("convert", converted);
  bind_correlate(module);
  bind_accumulate(module);
  bind_outline(module);
  bind_detect(module);
  bind_training(module);
}
