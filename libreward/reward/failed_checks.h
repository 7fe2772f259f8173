#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "reward/parsed_text.h"

namespace libreward {

struct FailedCheck : Span {
  std::uint32_t step = 0;
  std::optional<std::uint32_t> restated_at;  // The first later step that gives the true value.
  // Whether the trace also drops the false value, and goes on to its answer with the true one. This depends
  // on later steps.
  bool corrected = false;
};

std::vector<FailedCheck> failed_checks_of(const ParsedText& trace, const TextClaims& problem);

}  // namespace libreward
