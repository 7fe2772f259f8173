#pragma once

#include <unistd.h>

#include <string>

namespace libreward {

// Whether the entry point that pip installs started this program, and so lends it a Python.
bool has_python();

// Runs a module as a program, to its end. False without a Python, or if the module failed, in which case
// it has said why.
bool run_python_module(const std::string& module, std::string argument, int output = STDERR_FILENO);

}  // namespace libreward
