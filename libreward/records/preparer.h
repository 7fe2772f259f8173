#pragma once

#include <optional>
#include <string>

#include "records/gold.h"
#include "reward/rollout.h"

// The one way from a record to a rollout.
namespace libreward {

struct Preparation {
  bool must_join = true;   // A record that the gold file lacks is an error.
  bool gold_free = false;  // Solutions under another name are no error.
  bool judge = false;      // A record without an `outcome` gets the judge's, or is an error.
};

// The record's own gold, completed from `table`, which may be null.
Gold gold_of(const Record& record, const GoldTable* table, const Preparation& how = {});

// Finds the gold, takes the prompt and chat tokens off a response, and reads or judges the outcome.
Rollout rollout_of(const Record& record, const GoldTable* table, const Preparation& how = {});

// A record from which `rollout_of` makes the same rollout with no gold file, and `correct` if that is known.
std::string rollout_json(const std::string& id_json, const Rollout& rollout);

// What reward_records_read_json gives for a record that was written as `text`.
std::string record_json(const Record& record, const std::string& text);

// true, false, null, or the number for partial credit.
std::string outcome_json(std::optional<double> outcome);

}  // namespace libreward
