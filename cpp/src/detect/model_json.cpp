#include <stdexcept>
#include <string>

#include "detect/filter_json.hpp"
#include "detect/outline_json.hpp"
#include "faintly/model.hpp"
#include "image/require.hpp"

namespace faintly {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScoreMap, strengths, scores)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Appearance, filter, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verifier, bias, slope, sharpness, centres, weights, clarity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, appearances, clutter_gain, ceiling, change, saturation,
                                   verifiers, strength, height)

void to_json(Json& json, const Target& target) {
  json = {{"label", target.label}, {"width", target.width},     {"height", target.height},
          {"speed", target.speed}, {"summary", target.summary}, {"score_map", target.score_map}};
  if (target.outlines) {
    json["outlines"] = *target.outlines;
  } else {
    json["binning"] = target.binning;
    json["still"] = target.still;
    json["moving"] = target.moving;
  }
}

void from_json(const Json& json, Target& target) {
  json.at("label").get_to(target.label);
  json.at("width").get_to(target.width);
  json.at("height").get_to(target.height);
  json.at("speed").get_to(target.speed);
  json.at("summary").get_to(target.summary);
  json.at("score_map").get_to(target.score_map);
  if (json.contains("outlines")) {
    target.outlines = json.at("outlines").get<Outlines>();
  } else {
    json.at("binning").get_to(target.binning);
    json.at("still").get_to(target.still);
    json.at("moving").get_to(target.moving);
  }
}

namespace {

constexpr std::string_view format_name = "faintly-model";

Model parse(std::string_view text) {
  const Json json = parse_bounded(text);
  require(json.is_object() && json.value("format", Json()) == format_name,
          "this is not a faintly model");
  const Json& version = json.at("version");
  require(version == Model::format_version, "the model has format version ", version,
          ", but this faintly reads version ", Model::format_version, ": upgrade faintly");
  return {json.at("targets").get<std::vector<Target>>()};
}

}  // namespace

Model Model::from_json(std::string_view text) {
  require(std::ssize(text) <= limits::model_bytes, "the model is over the limit of ",
          limits::model_bytes, " bytes");
  try {
    Model model = parse(text);
    validate(model);
    return model;
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    // The message starts with the library's own code for it, and may end with raw bytes.
    const auto start = message.find("] ") + 2;
    throw std::invalid_argument(
        "this is not a faintly model, or is damaged: " +
        std::string(message.substr(start, message.find("; last read") - start)));
  }
}

std::string Model::to_json() const {
  validate(*this);
  const Json json{{"format", format_name}, {"version", format_version}, {"targets", targets}};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace faintly
