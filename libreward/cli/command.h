#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace libreward {

// Commands describe their options as data, so that only main.cpp pays for compiling CLI11.
struct Option {
  std::string names;       // "-o,--output"; a name without dashes is a required positional argument.
  std::string value_name;  // "FILE"
  std::string help;
  // A bool is a flag, an int may not be negative, and a vector is an option that may be repeated.
  std::variant<std::string*, int*, bool*, std::vector<std::string>*> value;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::function<void()> run;  // Owns the values that `options` point to.
};

// One file each in commands/.
Command score_command();
Command check_command();
Command references_command();
Command calibrate_command();
Command evaluate_command();
Command study_command();

}  // namespace libreward
