#include "config/term_fields.h"

#include <cctype>

#include "reward/formula.h"

namespace libreward {
namespace {

using namespace yaml;

constexpr double max_exponent = 10;

// Whether they differ in case, or within a stretch of two letters.
bool nearly_equal(std::string_view one, std::string_view other) {
  const auto same = [](char a, char b) {
    return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
  };
  for (; !one.empty() && !other.empty() && same(one.front(), other.front()); other.remove_prefix(1))
    one.remove_prefix(1);
  for (; !one.empty() && !other.empty() && same(one.back(), other.back()); other.remove_suffix(1))
    one.remove_suffix(1);
  return one.size() + other.size() <= 2 || (one.size() == 2 && std::ranges::is_permutation(one, other));
}

// Built-in terms in the order of their table, then extra ones. Those of the other formula only if `of_all`.
Keys exponent_keys(RewardSettings& settings, bool of_all) {
  Keys keys;
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(keys, name, &Keys::value_type::first) > 0) return;
    keys.emplace_back(name, number(settings.exponents.at(name), 0, max_exponent));
  };
  for (const TermDefinition& term : formula_of(settings).terms) add(std::string(term.name));
  for (const std::string& name : std::views::keys(settings.exponents)) {
    if (of_all || !is_built_in_term(name)) add(name);
  }
  return keys;
}

void declare_extra_terms(const Entry& entry, RewardSettings& settings) {
  if (!entry.value.IsMap()) return;
  for (const auto& item : entry.value) {
    const std::string& name = item.first.Scalar();
    const auto resembles = [&](const TermDefinition& term) { return nearly_equal(name, term.name); };
    if (!name.empty() && std::ranges::none_of(formula_of(settings).terms, resembles)) {
      settings.exponents.try_emplace(name, 1);
    }
  }
}

Field parameters_of(std::span<const Formula> of_formulas, RewardSettings& settings) {
  Keys terms;
  for (const Formula& formula : of_formulas) {
    for (const TermDefinition& term : formula.terms) {
      Keys keys;
      for (auto& [name, value] : settings.parameters.find(term.name)->second) {
        keys.emplace_back(name, number(value, 1e-6, 1e6));
      }
      if (!keys.empty()) terms.emplace_back(term.name, mapping(keys));
    }
  }
  return written_if(!terms.empty(), mapping(terms, YAML::EmitterStyle::Block));
}

}  // namespace

void set_term_defaults(RewardSettings& settings) {
  for (const Formula& formula : formulas()) {
    for (const TermDefinition& term : formula.terms) {
      settings.exponents.emplace(term.name, term.exponent);
      settings.parameters.emplace(term.name, term.parameters);
    }
  }
}

Field exponents_field(RewardSettings& settings) {
  return {[&settings](const Entry& entry) {
            declare_extra_terms(entry, settings);
            read_mapping(exponent_keys(settings, true), entry);
          },
          [&settings] { return mapping(exponent_keys(settings, false), YAML::EmitterStyle::Block).write(); }};
}

Field parameters_field(RewardSettings& settings) {
  return {[&settings](const Entry& entry) { parameters_of(formulas(), settings).read(entry); },
          [&settings] { return parameters_of({&formula_of(settings), 1}, settings).write(); }};
}

}  // namespace libreward
