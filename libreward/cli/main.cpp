#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>
#include <limits>

#include "cli/command.h"
#include "cli/terminal.h"

namespace libreward {
namespace {

constexpr int exit_usage = 2;

void add_option(CLI::App& app, const Option& option, bool& value) {
  app.add_flag(option.names, value, option.help);
}

void add_option(CLI::App& app, const Option& option, int& value) {
  app.add_option(option.names, value, option.help)
      ->type_name(option.value_name)
      ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
}

void add_option(CLI::App& app, const Option& option, std::string& value) {
  app.add_option(option.names, value, option.help)
      ->type_name(option.value_name)
      ->required(!option.names.starts_with('-'))
      // An unset shell variable must not pass for an option left out.
      ->check([](const std::string& given) { return given.empty() ? "the value is empty" : ""; });
}

void add_option(CLI::App& app, const Option& option, std::vector<std::string>& values) {
  app.add_option(option.names, values, option.help)->type_name(option.value_name)->allow_extra_args(false);
}

// The entry point that pip installs runs these itself, so they get here only in an install without Python.
void list_python_commands(CLI::App& app) {
  for (const auto& [name, summary] :
       {std::pair("serve", "Answer trainers' requests for rewards over HTTP"),
        std::pair("generate", "Sample rollouts from a model behind an OpenAI-compatible server"),
        std::pair("report", "Turn a study into an HTML page")}) {
    app.add_subcommand(name, summary)->allow_extras()->callback([command = std::string(name)] {
      throw std::runtime_error(command + " needs the `reward` command that pip installs");
    });
  }
}

int run(int argc, char** argv) {
  CLI::App app("A process reward for reasoning traces.", "reward");
  app.set_version_flag("--version", LIBREWARD_VERSION);
  app.require_subcommand(0, 1);
  for (const Command& command : {score_command(), check_command(), references_command(), calibrate_command(),
                                 evaluate_command(), study_command()}) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.summary)->callback(command.run);
    for (const Option& option : command.options) {
      std::visit([&](auto* value) { add_option(subcommand, option, *value); }, option.value);
    }
  }
  list_python_commands(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : exit_usage;
  }
  if (!app.get_subcommands().empty()) return EXIT_SUCCESS;
  std::cerr << app.help();
  return exit_usage;
}

}  // namespace
}  // namespace libreward

int main(int argc, char** argv) try {
  std::ios::sync_with_stdio(false);  // Gives standard input a buffer.
  return libreward::run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "reward: " << libreward::printable(error.what()) << '\n';
  return EXIT_FAILURE;
}
