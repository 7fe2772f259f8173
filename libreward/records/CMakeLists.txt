find_package(nlohmann_json 3.9 REQUIRED)

libreward_stage(records
  SOURCES gold.cpp json_repair.cpp record.cpp record_reader.cpp result_json.cpp score_records.cpp
  USES reward_scoring reward_text nlohmann_json::nlohmann_json)
