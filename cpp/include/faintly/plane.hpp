#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

namespace faintly {

/// A rectangle of pixels, by its first column and row.
struct Region {
  int x = 0;
  int y = 0;
  int columns = 0;
  int rows = 0;
};

/// Borrowed rows of pixels. `stride` counts elements from one row to the next.
template <class T>
struct View {
  T* data = nullptr;
  int rows = 0;
  int columns = 0;
  std::ptrdiff_t stride = 0;

  [[nodiscard]] bool empty() const { return rows == 0 || columns == 0; }
  [[nodiscard]] T* row(int y) const { return data + y * stride; }
  T& operator()(int y, int x) const { return row(y)[x]; }
  [[nodiscard]] View crop(Region region) const {
    return {row(region.y) + region.x, region.rows, region.columns, stride};
  }
  template <std::same_as<const T> Const>
  operator View<Const>() const {
    return {data, rows, columns, stride};
  }
};

using PlaneView = View<float>;
using ConstPlaneView = View<const float>;

namespace detail {

void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory) noexcept;

/// Aligns to a cache line, and leaves new elements unwritten.
template <class T>
struct PixelAllocator {
  using value_type = T;
  PixelAllocator() = default;
  template <class U>
  explicit PixelAllocator(const PixelAllocator<U>& /*other*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) noexcept { free_aligned(memory); }
  void construct(T* /*place*/) noexcept {}
  bool operator==(const PixelAllocator& /*other*/) const = default;
};

}  // namespace detail

/// Owned rows of pixels, each of which starts on a cache line.
template <class T>
class Grid {
 public:
  Grid() = default;
  Grid(int rows, int columns, T value = {}) { assign(rows, columns, value); }
  explicit Grid(View<const T> source) {
    resize(source.rows, source.columns);
    for (int y = 0; y < rows_; ++y) {
      for (int x = 0; x < columns_; ++x) row(y)[x] = source(y, x);
    }
  }

  /// Whole cache lines. An odd number of them spreads a column over all the cache's sets.
  static constexpr std::ptrdiff_t stride_for(int columns) {
    constexpr std::ptrdiff_t line = 64 / sizeof(T);
    return (((columns + line - 1) / line) | 1) * line;
  }

  /// Keeps the memory if it is large enough. The pixels' values are then unspecified.
  void resize(int rows, int columns) {
    rows_ = rows;
    columns_ = columns;
    stride_ = stride_for(columns);
    const auto size = static_cast<std::size_t>(rows * stride_);
    if (size > pixels_.size()) pixels_ = Pixels(size);
  }
  void assign(int rows, int columns, T value) {
    resize(rows, columns);
    for (T& pixel : pixels_) pixel = value;
  }

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] bool empty() const { return rows_ == 0 || columns_ == 0; }
  T* row(int y) { return pixels_.data() + y * stride_; }
  [[nodiscard]] const T* row(int y) const { return pixels_.data() + y * stride_; }
  T& operator()(int y, int x) { return row(y)[x]; }
  const T& operator()(int y, int x) const { return row(y)[x]; }
  View<T> view() { return {pixels_.data(), rows_, columns_, stride_}; }
  [[nodiscard]] View<const T> view() const { return {pixels_.data(), rows_, columns_, stride_}; }
  operator View<T>() { return view(); }
  operator View<const T>() const { return view(); }

 private:
  using Pixels = std::vector<T, detail::PixelAllocator<T>>;
  Pixels pixels_;
  int rows_ = 0;
  int columns_ = 0;
  std::ptrdiff_t stride_ = 0;
};

using Plane = Grid<float>;

}  // namespace faintly
