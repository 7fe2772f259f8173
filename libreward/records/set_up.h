#pragma once

#include "records/preparer.h"

namespace libreward {

// Fails on what the rows of a training set show to be a mistake in the set-up, as opposed to a gap in one
// row. `fields` is the reader's map, and `table` may be null.
void check_set_up(RecordReader& rows, FieldMap& fields, const GoldTable* table, const Preparation& how);

}  // namespace libreward
