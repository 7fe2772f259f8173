find_package(CLI11 2.1 REQUIRED)

add_executable(reward_program
  commands/calibrate.cpp commands/check.cpp commands/evaluate.cpp commands/references.cpp commands/score.cpp
  commands/study.cpp
  common_options.cpp gold_limits.cpp input_file.cpp main.cpp output_file.cpp progress_bar.cpp
  result_table.cpp resumable_output.cpp terminal.cpp)
set_target_properties(reward_program PROPERTIES OUTPUT_NAME reward)
target_compile_definitions(reward_program PRIVATE LIBREWARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(reward_program PRIVATE
  reward_evaluation reward_study reward_records reward_scoring reward_text CLI11::CLI11 PkgConfig::utf8proc)

if(NOT SKBUILD)
  install(TARGETS reward_program)
endif()
