#pragma once

#include "config/yaml_fields.h"
#include "reward/settings.h"

// The parts of the schema that follow from the formulas' tables of terms.
namespace libreward {

void set_term_defaults(RewardSettings& settings);

// Takes every built-in term. Any other name is an extra term's, unless it looks like a misspelling.
yaml::Field exponents_field(RewardSettings& settings);

yaml::Field parameters_field(RewardSettings& settings);

}  // namespace libreward
