find_package(Eigen3 REQUIRED CONFIG)
find_package(nlohmann_json 3.9 REQUIRED)

libreward_stage(calibration
  SOURCES attempts.cpp batch.cpp bootstrap.cpp calibrate.cpp comparison.cpp edits.cpp evaluate.cpp
          evaluation_text.cpp fitting.cpp groups.cpp hack_table.cpp masking.cpp pair_fit.cpp references.cpp
  USES reward_records reward_scoring reward_study reward_text Eigen3::Eigen nlohmann_json::nlohmann_json)
