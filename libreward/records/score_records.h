#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "records/gold.h"
#include "records/record_reader.h"
#include "scoring/scorer.h"

namespace libreward {

// A result, beside what a writer needs of the record that it came from.
struct ScoredRecord {
  std::string id_json;        // `null` if the record has no id.
  std::size_t input_end = 0;  // How many bytes of the input lie up to the record's end.
  std::string_view trace;     // Valid during the call of the sink.
  Result result;
};

// `gold` may be null.
Rollout rollout_of(const Record& record, const GoldTable* gold);

// Scorer::score on records. Each is parsed only when the scorer asks for it, so parsing overlaps the network.
void score_records(const Scorer& scorer, RecordReader& reader, const GoldTable* gold, bool with_details,
                   const std::function<void(const ScoredRecord&)>& sink,
                   const Scorer::StopRequested& stop_requested = {});

}  // namespace libreward
