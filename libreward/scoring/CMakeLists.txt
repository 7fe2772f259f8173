# One small generated file holds the hash, so that a change to these rebuilds nothing else.
set(root ${PROJECT_SOURCE_DIR}/libreward)
set(patterns text math encoder topology alignment graph reward scoring)
list(TRANSFORM patterns REPLACE ".+" "${root}/\\0/*")
file(GLOB_RECURSE deciding_files CONFIGURE_DEPENDS RELATIVE ${root} ${patterns})
list(FILTER deciding_files INCLUDE REGEX "/[a-z][^/]*\\.(cpp|h|cu)$")
list(TRANSFORM deciding_files PREPEND ${root}/ OUTPUT_VARIABLE deciding_paths)
add_custom_command(
  OUTPUT code_hash.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DFILES=${deciding_files}" -DOUTPUT=code_hash.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/code_hash.cmake
  DEPENDS code_hash.cmake ${deciding_paths}
  VERBATIM)

libreward_stage(scoring
  SOURCES call.cpp code_hash.cpp fingerprint.cpp gold_cache.cpp grouping.cpp job.cpp scorer.cpp siblings.cpp
  USES reward_config reward_embedding reward_reward reward_text)
