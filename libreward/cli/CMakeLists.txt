find_package(CLI11 2.1 REQUIRED)

# commands/NAME.cpp defines NAME_command().
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
foreach(source ${commands})
  get_filename_component(name ${source} NAME_WE)
  string(APPEND COMMAND_DECLARATIONS "Command ${name}_command();\n")
  string(APPEND COMMAND_CALLS "${name}_command(), ")
endforeach()
configure_file(command_list.h.in cli/command_list.h @ONLY)

add_executable(reward_program ${commands}
  common_options.cpp input_file.cpp main.cpp output_file.cpp progress_bar.cpp python_module.cpp
  result_table.cpp resumable_output.cpp terminal.cpp)
set_target_properties(reward_program PROPERTIES OUTPUT_NAME reward)
target_compile_definitions(reward_program PRIVATE LIBREWARD_VERSION="${PROJECT_VERSION}")
target_include_directories(reward_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(reward_program PRIVATE
  $<TARGET_NAME_IF_EXISTS:reward_study> $<TARGET_NAME_IF_EXISTS:reward_calibration>
  reward_records reward_scoring reward_text CLI11::CLI11 PkgConfig::utf8proc)

if(NOT SKBUILD)
  install(TARGETS reward_program)
endif()
