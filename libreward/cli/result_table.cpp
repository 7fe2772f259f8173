#include "cli/result_table.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "cli/terminal.h"

namespace libreward {
namespace {

constexpr std::size_t id_columns = 18;
constexpr std::size_t number_columns = 6;

// Right-aligned under its column's name.
template <typename Value>
std::string cell(std::string_view column, const Value& value) {
  const auto width = static_cast<int>(std::max(column.size(), number_columns));
  std::ostringstream text;
  text << "  " << std::fixed << std::setprecision(3) << std::setw(width) << value;
  return text.str();
}

std::string heading_cell(std::string_view column) { return cell(column, column); }

std::string row_name(std::string_view id_json, std::size_t row) {
  if (id_json == "null") return std::string("#").append(std::to_string(row));
  return std::string(id_json.starts_with('"') ? id_json.substr(1, id_json.size() - 2) : id_json);
}

}  // namespace

std::string ResultTable::row(const ScoredRecord& scored) {
  const Result& result = scored.result;
  std::string text = ++rows_ == 1 ? heading(result) : "";
  text += fit(row_name(scored.id_json, rows_), id_columns) + cell("reward", result.reward) +
          cell("steps", result.steps.size());
  for (std::size_t i = 0; i < shown_terms_; ++i) text += cell(result.terms[i].name, result.terms[i].value);
  for (const Flag& flag : result.flags) {
    if (flag.raised) text.append("  ").append(flag.name);
  }
  return text + '\n' + (with_steps_ ? step_rows(scored) : "");
}

std::string ResultTable::heading(const Result& result) {
  std::string text = fit("id", id_columns) + heading_cell("reward") + heading_cell("steps");
  for (const Term& term : result.terms) {
    const std::string name = heading_cell(term.name);
    if (text.size() + name.size() + heading_cell("…").size() > columns_) return text + "  …\n";
    text += name;
    ++shown_terms_;
  }
  return text + '\n';
}

std::string ResultTable::step_rows(const ScoredRecord& scored) const {
  std::string text;
  for (const StepReward& step : scored.result.steps) {
    const std::string start = fit("", id_columns) + cell("reward", step.reward) + "  ";
    const std::size_t room = std::max(columns_, start.size() + id_columns) - start.size();
    text += start + fit(scored.trace.substr(step.start, step.end - step.start), room) + '\n';
  }
  return text;
}

}  // namespace libreward
