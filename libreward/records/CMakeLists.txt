libreward_stage(records
  SOURCES chat.cpp field_map.cpp gold.cpp json_repair.cpp messages.cpp phrase_index.cpp preparer.cpp record.cpp
          record_reader.cpp reshape.cpp result_json.cpp score_records.cpp set_up.cpp
  USES reward_scoring reward_text nlohmann_json::nlohmann_json)
