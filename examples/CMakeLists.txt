cmake_minimum_required(VERSION 3.22)
project(libreward_examples LANGUAGES C)

if(NOT TARGET libreward::reward)
  find_package(libreward REQUIRED)
endif()

add_executable(example_score score.c)
target_link_libraries(example_score PRIVATE libreward::reward)
