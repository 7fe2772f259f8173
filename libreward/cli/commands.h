#pragma once

#include <string>

#include "cli/common_options.h"

// What each command takes. main.cpp declares the options, and each command has its file in commands/.
namespace libreward {

struct ScoreOptions : CommonOptions {
  bool with_steps = false;
  bool with_details = false;
};

struct CheckOptions : CommonOptions {
  bool gold_free = false;
  bool own_verifier = false;
};

struct ReferencesOptions : CommonOptions {
  std::size_t count = 0;
  bool teacher = false;
};

struct LabelledOptions : CommonOptions {
  bool across_models = false;
};

struct CalibrateOptions : LabelledOptions {
  std::string target = "correct";
  bool find_clusters = false;
};

struct EvaluateOptions : LabelledOptions {
  std::size_t hacks = 0;
  bool with_references = false;
};

void run_score(const ScoreOptions& options);
void run_check(const CheckOptions& options);
void run_references(const ReferencesOptions& options);
void run_calibrate(const CalibrateOptions& options);
void run_evaluate(const EvaluateOptions& options);
void run_study(const CommonOptions& options);

}  // namespace libreward
