#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/hash.h"
#include "records/preparer.h"
#include "records/record_reader.h"
#include "scoring/scorer.h"

namespace libreward {

// A result, beside what a writer needs of the record that it came from.
struct ScoredRecord {
  std::string id_json;        // `null` if the record has no id.
  std::size_t input_end = 0;  // How many bytes of the input lie up to the record's end.
  std::string_view trace;     // Valid during the call of the sink.
  Result result;
  Hash input_hash{};  // Of the id, the rollout and its siblings; set only if the call has an `is_done`.
  const Rollout* rollout = nullptr;  // Valid during the call of the sink.
};

struct RecordScoring {
  const GoldTable* gold = nullptr;
  Preparation preparation{};
  bool with_details = false;
  Scorer::StopRequested stop_requested{};
  // Asked once for each rollout, in order. Those for which it is true do not reach the sink, though they
  // still serve their siblings.
  std::function<bool(const Hash&)> is_done{};
};

// Scorer::score on records. Each is parsed only when the scorer asks for it, so parsing overlaps the network.
void score_records(const Scorer& scorer, RecordReader& reader, const RecordScoring& how,
                   const std::function<void(const ScoredRecord&)>& sink);

}  // namespace libreward
