find_package(Boost REQUIRED CONFIG)
find_package(SQLite3 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

foreach(name default paper)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/${name}.yaml)
  string(TOUPPER ${name}_yaml variable)
  file(READ ${PROJECT_SOURCE_DIR}/configs/${name}.yaml ${variable})
endforeach()
configure_file(built_in_configs.h.in scoring/built_in_configs.h @ONLY)

libreward_stage(scoring
  SOURCES assessment.cpp baselines.cpp best_alignment.cpp config.cpp details.cpp disk_cache.cpp embedder.cpp
          formula.cpp geometry.cpp gold_text.cpp guards.cpp memory_cache.cpp numerals.cpp progress.cpp
          reading.cpp scorer.cpp values.cpp workers.cpp worth.cpp
  USES reward_text reward_encoder reward_topology reward_alignment Boost::headers
       $<IF:$<TARGET_EXISTS:SQLite3::SQLite3>,SQLite3::SQLite3,SQLite::SQLite3>
       $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp> Threads::Threads)
target_include_directories(reward_scoring SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
