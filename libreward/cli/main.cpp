#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>
#include <limits>

#include "cli/command_list.h"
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

int run(int argc, char** argv) {
  CLI::App app("A process reward for reasoning traces.", "reward");
  app.set_version_flag("--version", LIBREWARD_VERSION);
  app.require_subcommand(0, 1);
  for (const Command& command : all_commands()) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.summary)->callback(command.run);
    for (const Option& option : command.options) {
      std::visit([&](auto* value) { add_option(subcommand, option, *value); }, option.value);
    }
  }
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
