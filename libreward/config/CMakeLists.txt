find_package(yaml-cpp REQUIRED)

foreach(name default paper)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/${name}.yaml)
  string(TOUPPER ${name}_yaml variable)
  file(READ ${PROJECT_SOURCE_DIR}/configs/${name}.yaml ${variable})
endforeach()
configure_file(built_in_configs.h.in config/built_in_configs.h @ONLY)

libreward_stage(config
  SOURCES config.cpp term_fields.cpp
  USES reward_reward $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
target_include_directories(reward_config PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
