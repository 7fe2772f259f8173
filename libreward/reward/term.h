#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "reward/derivation.h"
#include "reward/geometry.h"
#include "reward/relevance.h"
#include "reward/result.h"

namespace libreward {

// All that a term may look at. The trace has at least one step.
struct TermInput {
  const ParsedText& trace;
  const ParsedText& problem;
  const Geometry& geometry;
  std::span<const Relevance> relevance;  // For each step.
  const Derivation& derivation;
  const Evidence& evidence;  // Without its terms.
  const RewardSettings& settings;
};

// What a term found, before its exponent.
struct Measure {
  double value = 1;
  // Element i is the value after the first i steps, and depends on no later text. A term that judges only
  // the whole trace leaves it empty.
  std::vector<double> prefixes = {};
};

// Takes the term's own parameters, by name.
using TermFunction = Measure(const TermInput& input, const NamedNumbers& parameters);

// Whether `reward calibrate` fits the exponent. A guard's is fixed too: honest rollouts hardly trip it, so
// data would give it no weight.
enum class TermKind { fitted, fixed, guard };

struct TermDefinition {
  std::string_view name;
  TermFunction* measure;
  TermKind kind;
  double exponent;
  NamedNumbers parameters;  // Each is above 0.
};

// The terms of the default formula.
std::span<const TermDefinition> term_table();

}  // namespace libreward
