find_package(yaml-cpp REQUIRED)

foreach(name default fast paper)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/${name}.yaml)
  file(READ ${PROJECT_SOURCE_DIR}/configs/${name}.yaml yaml)
  string(APPEND BUILT_IN_CONFIGS "{\"${name}\", R\"yaml(${yaml})yaml\"},")
endforeach()
configure_file(built_in_configs.h.in config/built_in_configs.h @ONLY)

libreward_stage(config
  SOURCES config.cpp term_fields.cpp
  USES reward_reward $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
target_include_directories(reward_config PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
