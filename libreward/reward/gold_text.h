#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace libreward {

// The solutions in a field as wikis publish it, without figure code, HTML and signatures. A solution ends
// with the line that boxes the final answer, if a whole further one follows. Takes any bytes, in linear time.
std::vector<std::string> published_solutions(std::string_view field);

}  // namespace libreward
