#pragma once

#include <array>

#include "detect/json.hpp"
#include "faintly/outlines.hpp"

namespace faintly {

inline void to_json(Json& json, Point point) { json = {point.x, point.y}; }
inline void from_json(const Json& json, Point& point) {
  const auto [x, y] = json.get<std::array<double, 2>>();
  point = {x, y};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape, name, polygon, angles, scales, mirror)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outlines, shapes)

}  // namespace faintly
