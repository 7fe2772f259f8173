cmake_minimum_required(VERSION 3.22)
file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(libreward VERSION ${version} DESCRIPTION "A process reward for reasoning traces" LANGUAGES C CXX)

option(LIBREWARD_TESTS "Build the tests and benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_BUILD_RPATH $ORIGIN)
add_compile_options(-Wall -Wextra)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost REQUIRED CONFIG)
find_package(Eigen3 REQUIRED CONFIG)
find_package(nlohmann_json 3.9 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# One folder of libreward/ as the static library reward_<name>.
function(libreward_stage name)
  cmake_parse_arguments(STAGE "" "" "SOURCES;USES" ${ARGN})
  add_library(reward_${name} STATIC ${STAGE_SOURCES})
  target_include_directories(reward_${name} PUBLIC ${PROJECT_SOURCE_DIR}/libreward)
  target_include_directories(reward_${name} SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
  target_link_libraries(reward_${name} PRIVATE ${STAGE_USES})
endfunction()

# Each folder uses only `base` and those before it.
set(LIBREWARD_STAGES text math encoder topology alignment graph stats embedding reward config scoring records
                     calibration evaluation study)
foreach(folder ${LIBREWARD_STAGES} capi cli python)
  add_subdirectory(libreward/${folder})
endforeach()

# The library and the program look for the module that links LibTorch. In a wheel that lies beside torch,
# wherever the environment is; any other install keeps the LibTorch built against.
add_dependencies(reward reward_torch)
add_dependencies(reward_program reward_torch)
set_target_properties(reward reward_program PROPERTIES INSTALL_RPATH $ORIGIN)
if(SKBUILD)
  set_target_properties(reward_torch PROPERTIES INSTALL_RPATH $ORIGIN/../../torch/lib)
else()
  file(RELATIVE_PATH libdir_from_bindir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(reward_program PROPERTIES INSTALL_RPATH $ORIGIN/${libdir_from_bindir})
  set_target_properties(reward_torch PROPERTIES INSTALL_RPATH ${LIBREWARD_TORCH_LIBRARY_DIR})
endif()

if(LIBREWARD_TESTS)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
