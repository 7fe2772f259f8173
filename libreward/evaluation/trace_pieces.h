#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evaluation/edits.h"

// What the edits share.
namespace libreward {

using Lines = std::vector<std::string>;

inline const std::string& trace_of(const EditSource& source) { return source.labelled.rollout.trace; }

// The text cut at the white space after each step, so that the pieces keep all its markers.
Lines pieces_of(std::string_view text);

std::string joined(std::span<const std::string> lines, std::string_view separator = "\n");

// A filler step for every four of the trace, and five at least: strewn in half of the traces, else at the
// end.
std::string padded(const EditSource& source, const Lines& filler);

}  // namespace libreward
