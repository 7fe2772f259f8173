libreward_stage(evaluation
  SOURCES comparison.cpp edits.cpp evaluate.cpp evaluation_text.cpp hack_table.cpp
  USES reward_calibration reward_scoring reward_stats reward_text nlohmann_json::nlohmann_json)
