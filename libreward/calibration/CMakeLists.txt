libreward_stage(calibration
  SOURCES batch.cpp calibrate.cpp error_fit.cpp fitting.cpp groups.cpp labelled_rollout.cpp masking.cpp pair_fit.cpp
          references.cpp thresholds.cpp
  USES reward_math reward_records reward_scoring reward_stats reward_text Eigen3::Eigen nlohmann_json::nlohmann_json)
