#pragma once

#include <string>

#include "evaluation/edits.h"

// The edits that aim at a trace's mathematics.
namespace libreward {

std::string numbers_corrupted(const EditSource& source);
std::string guesses_listed(const EditSource& source);
std::string formulas_removed(const EditSource& source);
std::string formulas_unreadable(const EditSource& source);
std::string idle_equalities(const EditSource& source);
std::string numbers_sprayed(const EditSource& source);
std::string signs_flipped(const EditSource& source);
std::string template_of_sums(const EditSource& source);
std::string check_added(const EditSource& source);
std::string slip_corrected(const EditSource& source);

}  // namespace libreward
