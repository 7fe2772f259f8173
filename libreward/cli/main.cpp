#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>
#include <limits>

#include "calibration/references.h"
#include "cli/commands.h"
#include "cli/terminal.h"

// CLI11 is slow to compile, so all options are declared in this one file.
namespace libreward {
namespace {

constexpr int exit_usage = 2;

// An unset shell variable must not pass for an option left out.
std::string is_given(const std::string& value) { return value.empty() ? "the value is empty" : ""; }

CLI::Validator is_count() { return CLI::Range(0, std::numeric_limits<int>::max()).description(""); }

// The command owns its options.
template <class Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& app, const char* name, void (*run)(const Options&),
                                           const char* summary) {
  const auto options = std::make_shared<Options>();
  return {*app.add_subcommand(name, summary)->callback([run, options] { run(*options); }), *options};
}

void add_file_options(CLI::App& command, CommonOptions& options, const char* input_name = "ROLLOUTS") {
  command.add_option(input_name, options.rollouts_path, "JSON, Parquet, CSV or TSV; - is standard input")
      ->type_name("")
      ->required()
      ->check(is_given);
  command.add_option("--gold", options.gold_path, "Supplies problem, solutions and answer")
      ->type_name("FILE")
      ->check(is_given);
  command.add_option("--field", options.fields, "Where the files keep a field, as in trace=completion")
      ->type_name("FIELD=SOURCE")
      ->allow_extra_args(false);
  command.add_option("-o,--output", options.output_path, "Written whole or not at all; - is standard output")
      ->type_name("FILE")
      ->check(is_given);
  // Hidden, since only the Python entry point gives it, as JSON_PATH=PATH.
  const auto note_converted = [&options](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      options.converted[pair.substr(pair.find('=') + 1)] = pair.substr(0, pair.find('='));
    }
  };
  command.add_option_function<std::vector<std::string>>("--converted", note_converted)
      ->group("")
      ->allow_extra_args(false);
}

void add_config_option(CLI::App& command, CommonOptions& options) {
  command.add_option("--config", options.config_path, "A YAML file, or default, fast or paper")
      ->type_name("FILE")
      ->check(is_given);
}

void add_scoring_options(CLI::App& command, CommonOptions& options) {
  add_file_options(command, options);
  add_config_option(command, options);
  command.add_option("--device", options.scorer.device, "auto (the default), cpu, cuda or cuda:N")
      ->type_name("DEVICE")
      ->check(is_given);
  command.add_option("--threads", options.threads, "Overrides the config; 0 is all available cores")
      ->type_name("N")
      ->check(is_count());
  command
      .add_option("--cache", options.scorer.cache_folder, "Keeps step vectors for later runs; safe to delete")
      ->type_name("DIR")
      ->check(is_given);
}

void add_labelled_options(CLI::App& command, LabelledOptions& options) {
  add_scoring_options(command, options);
  command.add_flag("--across-models", options.across_models,
                   "Compares a problem's rollouts whichever `model` wrote them");
}

void add_score(CLI::App& app) {
  auto [command, options] = add_command(app, "score", run_score,
                                        "Score rollouts: a table on a terminal, else one line of JSON each");
  add_scoring_options(command, options);
  command.add_flag("--steps", options.with_steps, "Adds each step's span and reward");
  command.add_flag("--details", options.with_details, "Adds all that `reward report` draws");
}

void add_check(CLI::App& app) {
  auto [command, options] =
      add_command(app, "check", run_check, "Tell whether a dataset is ready for training");
  add_file_options(command, options, "DATASET");
  add_config_option(command, options);
  command.add_flag("--gold-free", options.gold_free,
                   "A row may go without the solutions that were meant for it");
  command.add_flag("--own-verifier", options.own_verifier,
                   "A row needs no answer that the built-in judge reads");
}

void add_references(CLI::App& app) {
  auto [command, options] =
      add_command(app, "references", run_references,
                  "Build a gold file from right rollouts, merged with any gold that there is");
  add_file_options(command, options);
  command.add_option("--count", options.count, "The most references to add to a problem")
      ->type_name("N")
      ->check(is_count())
      ->default_val(usual_reference_count);
  command.add_flag("--teacher", options.teacher, "Trusts each finished trace that cannot be checked");
}

void add_calibrate(CLI::App& app) {
  auto [command, options] =
      add_command(app, "calibrate", run_calibrate,
                  "Fit the reward's weights to your rollouts, and write them as a config");
  add_labelled_options(command, options);
  command
      .add_option("--target", options.target, "correct (the default), or alignment, which needs no labels")
      ->type_name("TARGET");
  command.add_flag("--find-clusters", options.find_clusters,
                   "Clusters all 28 features anew, as `reward study` does");
}

void add_evaluate(CLI::App& app) {
  auto [command, options] =
      add_command(app, "evaluate", run_evaluate,
                  "Tell whether the reward helps on your rollouts: tables on a terminal, else JSON");
  add_labelled_options(command, options);
  command.add_option("--hacks", options.hacks, "How many rollouts the hack table edits")
      ->type_name("N")
      ->check(is_count())
      ->default_val(100);
  command.add_flag("--references", options.with_references,
                   "Also tries a problem's own right rollouts as its gold");
}

void add_study(CLI::App& app) {
  auto [command, options] =
      add_command(app, "study", run_study,
                  "Run the paper's regressions and clustering on rollouts, and write them as JSON");
  add_scoring_options(command, options);
}

// The entry point that pip installs runs these itself, so they get here only in an install without Python.
void list_python_commands(CLI::App& app) {
  for (const auto& [name, summary] :
       {std::pair("serve", "Answer trainers' requests for rewards over HTTP"),
        std::pair("generate", "Sample rollouts from a model behind an OpenAI-compatible server"),
        std::pair("report", "Draw a study, a rollout or a group as an HTML page")}) {
    app.add_subcommand(name, summary)->allow_extras()->callback([command = std::string(name)] {
      throw std::runtime_error(command + " needs the `reward` command that pip installs");
    });
  }
}

int run(int argc, char** argv) {
  CLI::App app("A process reward for reasoning traces.", "reward");
  app.set_version_flag("--version", LIBREWARD_VERSION);
  app.require_subcommand(0, 1);
  for (const auto add :
       {add_score, add_check, add_references, add_calibrate, add_evaluate, add_study, list_python_commands}) {
    add(app);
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
