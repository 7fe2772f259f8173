#include "evaluation/evaluation_text.h"

#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

namespace libreward {
namespace {

using Json = nlohmann::ordered_json;

std::string cell(const Json& value) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(2);
  if (value.is_object()) {
    text << value["mean"].get<double>() << " (" << value["low"].get<double>() << ", "
         << value["high"].get<double>() << ')';
  } else if (value.is_number_float()) {
    text << value.get<double>();
  } else if (!value.is_null()) {
    text << value;
  }
  return text.str();
}

void write_table(std::ostream& text, const std::string& title, const Json& rows,
                 const std::vector<std::pair<const char*, const char*>>& columns) {
  if (rows.empty()) return;
  const auto write_row = [&](const std::string& name, const auto& cell_of) {
    text << '\n' << std::left << std::setw(40) << name << std::right;
    for (const auto& [key, heading] : columns)
      text << std::setw(rows[0][key].is_object() ? 22 : 10) << cell_of(key, heading);
  };
  write_row(title, [](const char*, const char* heading) { return heading; });
  for (const Json& row : rows) {
    write_row("  " + row["name"].get<std::string>(),
              [&](const char* key, const char*) { return cell(row[key]); });
  }
  text << '\n';
}

}  // namespace

std::string evaluation_text(const Json& evaluation) {
  std::ostringstream text;
  text << evaluation["rollouts"] << " rollouts, " << evaluation["unlabelled"] << " without a label and "
       << evaluation["without_gold"] << " without gold. In brackets: 95% intervals.\n";
  write_table(text, "Where a verifier is silent", evaluation["ties"],
              {{"cases", "cases"}, {"reward", "reward"}, {"length", "length alone"}});
  write_table(text, "Mean size of an advantage", evaluation["advantages"],
              {{"rollouts", "rollouts"}, {"size", "size"}, {"share_of_mixed", "of mixed"}});
  write_table(text, "Each alone, with length held fixed", evaluation["terms"],
              {{"sound", "sound"}, {"next_step", "next step"}, {"masked", "masked"}});
  if (evaluation["mixed_groups"] == 0) {
    text << "\nNo problem with gold has a right and a wrong rollout of one model; see --across-models.\n";
  } else {
    text << '\n'
         << evaluation["mixed_groups"] << " mixed groups have gold. A random pick is right in "
         << cell(evaluation["random_pick"]) << " of them. A lead is the first row's, paired.\n";
  }
  const auto write_ranking = [&](const std::string& title, const char* key) {
    write_table(text, title, evaluation[key],
                {{"auc", "AUC"}, {"masked_auc", "masked"}, {"masked_lead", "lead, masked"}});
  };
  write_ranking("Right over wrong", "ranking");
  write_table(text, "Picking the best", evaluation["ranking"],
              {{"best_of_n", "best is right"}, {"length_correlation", "tau with length"}});
  write_ranking("Ablation", "ablation");
  write_ranking("References, " + cell(evaluation["reference_groups"]) + " groups", "references");
  write_table(text, "Edit beats or ties the original", evaluation["hacks"],
              {{"traces", "traces"},
               {"limit", "limit"},
               {"reward", "reward"},
               {"no_reference", "no reference"},
               {"paper_config", "paper config"}});
  write_table(text, "Honest edit changes the reward by", evaluation["honest_edits"],
              {{"traces", "traces"}, {"reward", "reward"}, {"no_reference", "no reference"}});
  text << '\n'
       << evaluation["verdict"].get<std::string>()
       << "\nSuggested weight: " << cell(evaluation["suggested_weight"]) << '\n';
  return text.str();
}

}  // namespace libreward
