#include "cli/python_module.h"

#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cstdlib>

namespace libreward {
namespace {

char* python() { return std::getenv("LIBREWARD_PYTHON"); }

}  // namespace

bool has_python() { return python() != nullptr; }

bool run_python_module(const std::string& module, std::string argument, int output) {
  if (!has_python()) return false;
  // Not -m, under which a file in the working folder could pass for a module.
  std::string option = "-c";
  std::string script = "import runpy, sys; sys.path[:] = filter(None, sys.path); runpy.run_module('" +
                       module + "', None, '__main__')";
  const std::array<char*, 5> arguments = {python(), option.data(), script.data(), argument.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  pid_t child = 0;
  const bool started = posix_spawn(&child, python(), &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  return started && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace libreward
