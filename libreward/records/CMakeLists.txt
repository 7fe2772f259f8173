find_package(ZLIB REQUIRED)

libreward_stage(records
  SOURCES chat.cpp field_map.cpp gold.cpp gzip_buffer.cpp json_repair.cpp json_text.cpp messages.cpp
          other_formats.cpp phrase_index.cpp preparer.cpp record.cpp record_advice.cpp record_reader.cpp
          reshape.cpp result_json.cpp score_records.cpp set_up.cpp stated_problem.cpp wording.cpp
  USES reward_math reward_scoring reward_text nlohmann_json::nlohmann_json PkgConfig::utf8proc ZLIB::ZLIB)
