#pragma once

#include <Eigen/Core>
#include <type_traits>
#include <vector>

#include "faintly/plane.hpp"

namespace faintly {

template <class T>
using Array = Eigen::Array<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The view's own pixels, for Eigen.
template <class T>
auto as_array(View<T> view) {
  using Plain = Array<std::remove_const_t<T>>;
  using Mapped = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;
  return Eigen::Map<Mapped, Eigen::Unaligned, Eigen::OuterStride<>>(
      view.data, view.rows, view.columns, Eigen::OuterStride<>(view.stride));
}

inline auto as_vector(const std::vector<float>& values) {
  return Eigen::VectorXf::Map(values.data(), std::ssize(values));
}

}  // namespace faintly
