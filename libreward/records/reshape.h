#pragma once

#include <vector>

#include "records/field_map.h"
#include "records/record.h"

namespace libreward {

enum class RecordKind { rollout, gold };

// Gives a record as found the form that the commands read: fields under our names, and lists of steps and
// chat messages as text. With a `map` from the command line, a list of responses becomes one record for each.
std::vector<Record> reshape(Record record, RecordKind kind, FieldMap* map);

}  // namespace libreward
