#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <string_view>
#include <type_traits>
#include <vector>

#include "faintly/plane.hpp"
#include "image/require.hpp"

/// Refuses a number that does not fit its type, which the library would just cast.
template <class T>
  requires std::is_same_v<T, int> || std::is_same_v<T, std::uint8_t> || std::is_same_v<T, float>
struct nlohmann::adl_serializer<T, void> {
  static void to_json(json& out, T value) { ::nlohmann::to_json(out, value); }
  static void from_json(const json& in, T& value) {
    const auto number = in.get<double>();
    faintly::require(
        number >= std::numeric_limits<T>::lowest() && number <= std::numeric_limits<T>::max(),
        "the model's number ", number, " is out of range");
    faintly::require(std::is_floating_point_v<T> || number == std::floor(number), "the model has ",
                     number, " in place of a whole number");
    value = static_cast<T>(number);
  }
};

namespace faintly {

using Json = nlohmann::json;

/// Parses a stranger's text, in time and memory that are in proportion to a real model's.
inline Json parse_bounded(std::string_view text) {
  // Not by the parser's callback, with which a list of objects takes quadratic time.
  int depth = 0, parts = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quoted) {
      quoted = letter != '"';
      if (letter == '\\') ++at;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if (letter == '[' || letter == '{' || letter == '"') {
      quoted = letter == '"';
      require(quoted || ++depth <= 16, "the model is nested too deeply");
      require(++parts <= limits::model_parts, "the model is over the limit of ",
              limits::model_parts, " lists, objects and texts");
    }
  }
  return Json::parse(text);
}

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
