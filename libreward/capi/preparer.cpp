#include <libreward/reward.h>

#include "capi/arguments.h"
#include "capi/guard.h"
#include "capi/handles.h"
#include "records/result_json.h"
#include "records/set_up.h"

using namespace libreward;

namespace {

// Trainers also call the reward on validation sets, which no gold file covers.
Preparation preparation_of(const reward_preparer* preparer, const RecordOptions& how) {
  return {.must_join = false, .gold_free = required(preparer, "preparer")->gold_free, .judge = how.judge};
}

std::string scored_line(const ScoredRecord& scored, const RecordOptions& how, const CallOptions& call) {
  std::string result = result_json(scored, call.json_step_rewards);
  result.pop_back();
  return "{\"result\":" + result + ",\"outcome\":" + outcome_json(scored.rollout->outcome) +
         (how.with_rollouts ? ",\"rollout\":" + rollout_json(scored.id_json, *scored.rollout) : "") + "}\n";
}

}  // namespace

reward_status reward_preparer_create(const reward_preparer_options* options, reward_preparer** preparer) {
  return guard([&] {
    reward_preparer*& made = output(preparer, "preparer");
    made = new reward_preparer{read_gold_file(options), options->gold_free != 0};
  });
}

void reward_preparer_destroy(reward_preparer* preparer) { delete preparer; }

reward_status reward_preparer_score_json(const reward_preparer* preparer, const reward_scorer* scorer,
                                         reward_text records, const reward_record_options* how,
                                         const reward_call_options* options, char** lines) {
  return guard([&] {
    char*& made = output(lines, "lines");
    const RecordOptions reading = read_record_options(how);
    const CallOptions call = read_call_options(options);
    const Preparation preparation = preparation_of(preparer, reading);
    TextInput input(records, "records", reading.fields);
    std::string text;
    score_records(*required(scorer, "scorer"), input.records,
                  {preparer->gold(), preparation, call.details, call.stop_requested},
                  [&](const ScoredRecord& scored) { text += scored_line(scored, reading, call); });
    made = copy_for_caller(text);
  });
}

reward_status reward_preparer_read_json(const reward_preparer* preparer, reward_text records,
                                        const reward_record_options* how, char** rollouts) {
  return guard([&] {
    char*& made = output(rollouts, "rollouts");
    const RecordOptions reading = read_record_options(how);
    const Preparation preparation = preparation_of(preparer, reading);
    TextInput input(records, "records", reading.fields);
    std::string text;
    while (const std::optional<Record> record = input.records.next()) {
      text += rollout_json(record->json("id"), rollout_of(*record, preparer->gold(), preparation)) + '\n';
    }
    made = copy_for_caller(text);
  });
}

reward_status reward_preparer_prepare_json(const reward_preparer* preparer, reward_text records, int judge,
                                           char** rollouts) {
  const reward_record_options how{sizeof how, nullptr, 0, judge, 0};
  return reward_preparer_read_json(preparer, records, &how, rollouts);
}

reward_status reward_preparer_check_json(const reward_preparer* preparer, reward_text records,
                                         const reward_record_options* how) {
  return guard([&] {
    const RecordOptions reading = read_record_options(how);
    const Preparation preparation = preparation_of(preparer, reading);
    TextInput input(records, "records", reading.fields, "dataset");
    check_set_up(input.records, *reading.fields, preparer->gold(), preparation);
  });
}

reward_status reward_records_read_json(const char* name, reward_text records,
                                       const reward_record_options* how, char** lines) {
  return guard([&] {
    char*& made = output(lines, "lines");
    const std::shared_ptr<FieldMap> fields = read_record_options(how).fields;
    TextInput input(records, "records", fields, required(name, "name"));
    std::string text;
    while (const std::optional<Record> record = input.records.next()) {
      text += record_json(*record, input.records.latest_text()) + '\n';
    }
    fields->origin = MapOrigin::command_line;
    if (!text.empty()) fields->check_used();
    made = copy_for_caller(text);
  });
}
