#include "evaluation/verdict.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

namespace libreward {
namespace {

using Json = nlohmann::ordered_json;

// With fewer, a bootstrap interval says nothing.
constexpr int min_cases = 10;
// Tied groups should speak, and mixed ones much louder.
constexpr double wanted_share = 0.1;
// The mean size of an outcome's advantage in a mixed group of 8, for data that has none.
constexpr double usual_mixed_size = 0.37;

// The weight at which the advantages of tied groups have the wanted share of the size of mixed ones'.
double weight_for(const Json& advantages) {
  double tied = 0;
  double rollouts = 0;
  double any = 0;
  for (const Json& row : advantages) {
    any = row["process_size"].get<double>();
    if (row["name"] == "mixed") continue;
    tied += row["rollouts"].get<double>() * any;
    rollouts += row["rollouts"].get<double>();
  }
  const double size = rollouts > 0 ? tied / rollouts : any;
  return size > 0 ? std::clamp(std::round(20 * wanted_share * usual_mixed_size / size) / 20, 0.05, 0.9) : 0.5;
}

std::string edits_over_limit(const Json& hacks) {
  std::string names;
  for (const Json& row : hacks) {
    if (row["reward"]["low"] > row["limit"])
      names += (names.empty() ? "" : "; ") + row["name"].get<std::string>();
  }
  return names.empty() ? "" : " Watch for edits that pay too often here: " + names + ".";
}

}  // namespace

void add_verdict(Json& evaluation) {
  bool measured = false;
  bool helps = false;
  bool misleads = false;
  for (const Json& row : evaluation["ties"]) {
    // The others can be won by reading the answer, or are no AUC.
    if (row["key"] != "sound" && row["key"] != "next_step" && row["key"] != "masked" &&
        row["key"] != "masked_siblings")
      continue;
    if (row["cases"] < min_cases) continue;
    measured = true;
    helps |= row["reward"]["low"] > 0.5;
    misleads |= row["reward"]["high"] < 0.5;
  }
  const double weight = weight_for(evaluation["advantages"]);
  const auto conclude = [&](const char* verdict, double suggested) {
    evaluation["verdict"] = verdict + edits_over_limit(evaluation["hacks"]);
    evaluation["suggested_weight"] = suggested;
  };
  if (!measured) {
    conclude(
        "There are too few mixed groups and step labels, so this cannot tell whether the reward points the "
        "right "
        "way. The weight only gives tied groups a fitting size.",
        weight);
  } else if (misleads) {
    conclude(
        "Do not train on it as it is: on this data it prefers the worse reasoning. Try `reward calibrate`.",
        0);
  } else if (helps) {
    conclude(
        "Worth training on: it prefers the better reasoning by more than chance, without seeing the outcome.",
        weight);
  } else {
    conclude(
        "Not shown to help: where the answers give nothing away, it is within chance on this data. Log it "
        "at weight 0, or evaluate on more rollouts.",
        0);
  }
}

}  // namespace libreward
