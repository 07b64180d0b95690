#include "faintly/model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <iterator>
#include <set>

#include "image/require.hpp"

namespace faintly {
namespace {

double interpolate(const std::vector<double>& from, const std::vector<double>& to, double value) {
  const auto piece = std::upper_bound(from.begin() + 1, from.end() - 1, value) - from.begin() - 1;
  return to[piece] +
         (value - from[piece]) * (to[piece + 1] - to[piece]) / (from[piece + 1] - from[piece]);
}

bool rises(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e30; }) &&
         std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

void validate(const Target& target) {
  const auto within = [](double side) { return side >= 1 && side <= limits::template_side; };
  require(within(target.width) && within(target.height), "the box of '", target.label, "' is ",
          target.width, "x", target.height, ", but its sides must be from 1 to ",
          limits::template_side, " pixels");
  require(target.speed >= 0 && target.speed <= limits::speed, "the speed must be from 0 to ",
          limits::speed, " pixels per frame, not ", target.speed);
  const int most_binning = target.outlines ? 1 : limits::template_side;
  require(target.binning >= 1 && target.binning <= most_binning &&
              std::has_single_bit(static_cast<unsigned>(target.binning)),
          "the binning must be a power of two up to ", most_binning, ", not ", target.binning);
  if (target.outlines) {
    validate(*target.outlines);
  } else {
    validate(target.still, false);
    if (!target.moving.appearances.empty()) validate(target.moving, true);
  }
  const auto& [strengths, scores] = target.score_map;
  require(strengths.size() >= 2 && strengths.size() == scores.size() && rises(strengths) &&
              rises(scores),
          "the score map of '", target.label, "' must be two or more points that rise");
}

}  // namespace

double ScoreMap::score(double strength) const { return interpolate(strengths, scores, strength); }
double ScoreMap::strength(double score) const { return interpolate(scores, strengths, score); }

std::vector<std::string> Model::labels() const {
  std::vector<std::string> all;
  for (const auto& target : targets) {
    if (target.outlines) {
      for (const auto& shape : target.outlines->shapes) all.push_back(shape.name);
    } else {
      all.push_back(target.label);
    }
  }
  return all;
}

bool Model::has_outlines() const {
  return std::ranges::any_of(targets, [](const Target& each) { return each.outlines.has_value(); });
}

bool Model::uses_background() const {
  return std::ranges::any_of(targets,
                             [](const Target& each) { return !each.moving.appearances.empty(); });
}

void validate(const Model& model) {
  require(!model.targets.empty() && model.targets.size() <= limits::labels,
          "a model has from 1 to ", limits::labels, " labels, not ", model.targets.size());
  std::set<std::string> labels;
  for (const auto& label : model.labels()) {
    require(label.size() <= limits::label_bytes, "a label has ", label.size(),
            " bytes, over the limit of ", limits::label_bytes);
    require(labels.insert(label).second, "the label '", label, "' occurs twice");
  }
  // The limits on outlines hold for the whole model.
  Outlines all;
  for (const auto& target : model.targets) {
    if (target.outlines && model.targets.size() > 1)
      std::ranges::copy(target.outlines->shapes, std::back_inserter(all.shapes));
  }
  if (!all.shapes.empty()) validate(all);
  for (const auto& target : model.targets) validate(target);
}

}  // namespace faintly
