#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "faintly/frame.hpp"
#include "faintly/interrupt.hpp"
#include "faintly/outlines.hpp"
#include "faintly/plane.hpp"

namespace faintly::bindings {

namespace py = pybind11;

template <class T>
using Dense = py::array_t<T, py::array::c_style | py::array::forcecast>;

inline int side(const py::array& array, py::ssize_t axis) {
  if (array.shape(axis) > py::ssize_t{1U << 30U})
    throw std::invalid_argument("the array is too large");
  return static_cast<int>(array.shape(axis));
}

/// The planes of an (N, H, W) array.
template <class T>
std::vector<View<T>> planes_at(T* data, const py::array& array) {
  if (array.ndim() != 3) throw std::invalid_argument("expected a stack of planes");
  const int rows = side(array, 1);
  const int columns = side(array, 2);
  std::vector<View<T>> planes;
  planes.reserve(array.shape(0));
  for (py::ssize_t index = 0; index < array.shape(0); ++index) {
    planes.push_back({data + index * rows * columns, rows, columns, columns});
  }
  return planes;
}

inline std::vector<ConstPlaneView> planes_of(const Dense<float>& array) {
  return planes_at(array.data(), array);
}

template <class T>
View<const T> view_of(const Dense<T>& array) {
  if (array.ndim() != 2) throw std::invalid_argument("expected a 2-D array");
  return {array.data(), side(array, 0), side(array, 1), side(array, 1)};
}

/// A new (N, H, W) array, and views to fill it through.
struct Stack {
  Stack(std::size_t count, int rows, int columns);

  py::array_t<float> array;
  std::vector<PlaneView> planes;
};

/// Borrows an image that faintly._arrays.as_frame has passed.
FrameView frame_of(const py::array& image);

/// Lets go of the GIL while it lives, and lets Ctrl-C end the core's work. Unlike pybind11's own,
/// it does not abort the process if Python exits meanwhile.
class Release {
 public:
  Release();
  Release(const Release&) = delete;
  Release& operator=(const Release&) = delete;
  ~Release();

 private:
  static void check_signals();

  InterruptCheck signals_;
  PyThreadState* state_;
};

/// Runs `work` while other Python threads run too. Ctrl-C ends it.
template <class Work>
auto released(const Work& work) {
  const Release release;
  return work();
}

/// An object with a memory, on which Python threads take turns.
template <class T>
class Guarded {
 public:
  template <class... Arguments>
  explicit Guarded(Arguments... arguments) : value_(std::move(arguments)...) {}

  template <class Work>
  auto use(const Work& work) {
    return released([&] {
      const std::scoped_lock lock(mutex_);
      return work(value_);
    });
  }

 private:
  T value_;
  std::mutex mutex_;
};

/// The values of `_core.placement_fields`.
py::tuple placement_row(const std::optional<Placement>& placement);

void bind_correlate(py::module_& module);
void bind_accumulate(py::module_& module);
void bind_outline(py::module_& module);
void bind_detect(py::module_& module);
void bind_training(py::module_& module);

}  // namespace faintly::bindings

/// Grids travel as copies, in 2-D arrays. An empty one is None.
template <class T>
struct pybind11::detail::type_caster<faintly::Grid<T>> {
  PYBIND11_TYPE_CASTER(faintly::Grid<T>, const_name("numpy.ndarray"));

  bool load(handle source, bool /*convert*/) {
    if (source.is_none()) return true;
    const auto array = faintly::bindings::Dense<T>::ensure(source);
    if (!array || array.ndim() != 2) return false;
    value = faintly::Grid<T>(faintly::bindings::view_of(array));
    return true;
  }

  static handle cast(const faintly::Grid<T>& grid, return_value_policy /*policy*/,
                     handle /*parent*/) {
    if (grid.empty()) return none().release();
    array_t<T> array({grid.rows(), grid.columns()});
    for (int y = 0; y < grid.rows(); ++y)
      std::copy_n(grid.row(y), grid.columns(), array.mutable_data(y));
    return array.release();
  }
};
