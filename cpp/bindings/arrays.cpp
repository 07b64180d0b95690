#include "arrays.hpp"

#include <unistd.h>

#include <exception>
#include <memory>

namespace faintly::bindings {
namespace {

using Buffer = std::vector<float, detail::PixelAllocator<float>>;

/// The memory of the last result that Python let go of, guarded by the GIL. In a loop over frames
/// it serves the next result, which saves the system from clearing new pages each time.
std::unique_ptr<Buffer>& spare_buffer() {
  static std::unique_ptr<Buffer> spare;
  return spare;
}

void recycle(void* pointer) {
  constexpr std::size_t largest_kept = std::size_t{32} << 20U;
  std::unique_ptr<Buffer> buffer(static_cast<Buffer*>(pointer));
  if (buffer->size() <= largest_kept) spare_buffer() = std::move(buffer);
}

template <class T, class... Others>
FrameView::Pixels pixels_of(const py::array& image) {
  if (py::isinstance<py::array_t<T>>(image)) return static_cast<const T*>(image.data());
  if constexpr (sizeof...(Others) > 0) return pixels_of<Others...>(image);
  throw std::invalid_argument("the core cannot read this dtype");
}

thread_local PyThreadState* released_state = nullptr;

/// While Python exits, it ends a daemon thread that asks for the GIL by unwinding its stack, which
/// would free Python's objects without the GIL. The thread waits for the end instead.
void take_gil(PyThreadState* state) noexcept {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    for (;;) pause();
  }
}

}  // namespace

Release::Release() : signals_(check_signals), state_(PyEval_SaveThread()) {
  released_state = state_;
}

Release::~Release() { take_gil(state_); }

void Release::check_signals() {
  take_gil(released_state);
  const auto error = PyErr_CheckSignals() == 0 ? std::exception_ptr()
                                               : std::make_exception_ptr(py::error_already_set());
  PyEval_SaveThread();
  if (error) std::rethrow_exception(error);
}

Stack::Stack(std::size_t count, int rows, int columns) {
  const std::size_t size = count * rows * columns;
  std::unique_ptr<Buffer> buffer = std::move(spare_buffer());
  if (!buffer || buffer->size() != size) buffer = std::make_unique<Buffer>(size);
  float* data = buffer->data();
  array =
      py::array_t<float>({static_cast<py::ssize_t>(count), py::ssize_t{rows}, py::ssize_t{columns}},
                         data, py::capsule(buffer.release(), recycle));
  planes = planes_at(data, array);
}

FrameView frame_of(const py::array& image) {
  if (image.ndim() == 4) {
    FrameView frame = frame_of(image[py::int_(0)].cast<py::array>());
    frame.sensors = side(image, 0);
    frame.sensor_stride = image.strides(0) / image.itemsize();
    return frame;
  }
  const py::ssize_t samples = image.ndim() == 3 ? image.shape(2) : 1;
  if (image.ndim() < 2 || image.ndim() > 3 || (samples != 1 && samples != 3 && samples != 4)) {
    throw std::invalid_argument("expected a grey or colour image");
  }
  const Colour colour = samples == 1 ? Colour::grey : samples == 3 ? Colour::rgb : Colour::rgba;
  return {pixels_of<std::uint8_t, std::uint16_t, float, double>(image), side(image, 0),
          side(image, 1), image.shape(0) > 1 ? image.strides(0) / image.itemsize() : 0, colour};
}

}  // namespace faintly::bindings
