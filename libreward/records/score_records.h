#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/hash.h"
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
  Hash input_hash{};  // Of the id and the rollout; set only if the call has an `is_done`.
};

// `gold` may be null.
Rollout rollout_of(const Record& record, const GoldTable* gold);

// Scorer::score on records. Each is parsed only when the scorer asks for it, so parsing overlaps the network.
// Those for which `is_done` is true are passed over.
void score_records(const Scorer& scorer, RecordReader& reader, const GoldTable* gold, bool with_details,
                   const std::function<void(const ScoredRecord&)>& sink,
                   const Scorer::StopRequested& stop_requested = {},
                   const std::function<bool(const Hash&)>& is_done = {});

}  // namespace libreward
