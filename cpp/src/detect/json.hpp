#pragma once

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

#include "faintly/plane.hpp"
#include "image/require.hpp"

namespace faintly {

using Json = nlohmann::json;

template <class T>
T briefly(T value) {
  return value;
}

/// The same float, but without the digits that only its binary form has.
inline double briefly(float value) {
  const double rounded = std::round(1e3 * value) / 1e3;
  return static_cast<float>(rounded) == value ? rounded : value;
}

template <class T>
void to_json(Json& json, const Grid<T>& grid) {
  json = Json::array();
  for (int y = 0; y < grid.rows(); ++y) {
    Json& row = json.emplace_back(Json::array());
    for (int x = 0; x < grid.columns(); ++x) row.push_back(briefly(grid(y, x)));
  }
}

template <class T>
void from_json(const Json& json, Grid<T>& grid) {
  const auto rows = json.get<std::vector<std::vector<T>>>();
  const std::size_t columns = rows.empty() ? 0 : rows.front().size();
  require(std::ranges::all_of(rows, [&](const auto& row) { return row.size() == columns; }),
          "an array's rows differ in length");
  grid.resize(static_cast<int>(rows.size()), static_cast<int>(columns));
  for (int y = 0; y < grid.rows(); ++y) std::ranges::copy(rows[y], grid.row(y));
}

}  // namespace faintly
