#include "records/preparer.h"

#include "base/error.h"
#include "records/chat.h"
#include "records/record_fields.h"
#include "text/answers.h"

namespace libreward {
namespace {

using Json = nlohmann::json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

std::string trace_of(const Record& request) {
  if (request.has("trace")) return request.text("trace");
  if (request.has("response")) return without_chat_tokens(request.text("response"));
  if (!request.has("query")) request.location().fail(request.describe_missing("trace"));
  const std::string query = request.text("query");
  const std::optional<std::string_view> response = after_prompt(query, request.text("prompt"));
  if (!response || !request.has("prompt"))
    request.location().fail("the query does not start with its prompt");
  return without_chat_tokens(*response);
}

}  // namespace

Preparer::Preparer(std::optional<GoldTable> gold, bool gold_free)
    : gold_(std::move(gold)), gold_free_(gold_free) {
  if (gold_ && !gold_free_ && !gold_->has_references()) {
    throw Error(ErrorKind::argument,
                "every solution in the gold file is empty; to go on, ask for gold-free scoring");
  }
}

Gold Preparer::gold_of(const Record& request) const {
  // An empty solution is a gap in the data, which the result flags. No field at all is a mistake in the
  // set-up.
  const bool may_stand_alone = gold_free_ || request.has("solutions");
  if (gold_ && !may_stand_alone) return gold_->complete(request);
  if (!may_stand_alone) {
    request.location().fail("no gold: give a gold file or `solutions`, or ask for gold-free scoring");
  }
  std::optional<Gold> joined = gold_ ? gold_->find(request) : std::nullopt;
  return joined ? *std::move(joined) : read_gold(request);
}

std::string Preparer::prepare(const Record& request, bool judge) const {
  const std::string trace = trace_of(request);
  const Gold gold = gold_of(request);
  std::optional<bool> outcome = request.verdict("outcome");
  std::optional<bool> correct = outcome;
  const std::optional<std::string_view> number = gold.answer ? judgeable_part(*gold.answer) : std::nullopt;
  if (!correct && number) correct = ends_in_answer(trace, *number);
  if (judge && !correct) {
    request.location().fail(
        (gold.answer ? "the answer " + shortened(*gold.answer) + " is not a number"
                     : std::string("there is no answer")) +
        ", so the built-in check cannot judge it: give a verifier. `reward check` finds such rows");
  }
  if (judge) outcome = correct;
  const Json rollout = object_of<Json>({{"id", request.fields()["id"]},
                                        {"trace", trace},
                                        {"problem", gold.problem},
                                        {"solutions", gold.solutions},
                                        {"answer", or_null(gold.answer)},
                                        {"outcome", or_null(outcome)},
                                        {"correct", or_null(correct)}});
  return rollout.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace libreward
