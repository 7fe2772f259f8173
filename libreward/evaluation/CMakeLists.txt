libreward_stage(evaluation
  SOURCES comparison.cpp edits.cpp evaluate.cpp evaluation_text.cpp formula_edits.cpp hack_table.cpp ties.cpp
          trace_pieces.cpp verdict.cpp
  USES reward_calibration reward_math reward_scoring reward_stats reward_text nlohmann_json::nlohmann_json)
