#pragma once

#include <string>

#include "detect/json.hpp"
#include "faintly/filter.hpp"

namespace faintly {

inline void to_json(Json& json, Scoring scoring) { json = to_string(scoring); }
inline void from_json(const Json& json, Scoring& scoring) {
  scoring = scoring_named(json.get<std::string>());
}

inline void to_json(Json& json, Feature feature) { json = to_string(feature); }
inline void from_json(const Json& json, Feature& feature) {
  feature = feature_named(json.get<std::string>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Channel, feature, sensor, level, scale, radius)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ring, outer, inner)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Filter, weights, scoring, mask, ring, channels, quadratic,
                                   other_weights)

}  // namespace faintly
