find_package(CLI11 2.1 REQUIRED)

add_executable(reward_program
  common_options.cpp input_file.cpp main.cpp output_file.cpp progress_bar.cpp result_table.cpp score.cpp
  terminal.cpp)
set_target_properties(reward_program PROPERTIES OUTPUT_NAME reward)
target_compile_definitions(reward_program PRIVATE LIBREWARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(reward_program PRIVATE
  reward_records reward_scoring reward_text CLI11::CLI11 PkgConfig::utf8proc)

if(NOT SKBUILD)
  install(TARGETS reward_program)
endif()
