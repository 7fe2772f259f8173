cmake_minimum_required(VERSION 3.22)
project(libreward_examples LANGUAGES C CXX)

if(NOT TARGET libreward::reward)
  find_package(libreward REQUIRED)
endif()

add_executable(example_score score.c)
target_link_libraries(example_score PRIVATE libreward::reward)

# A process has room for one LibTorch, so TORCH_ROOT must be the one that libreward was built against.
if(NOT TARGET libtorch AND TORCH_ROOT)
  include(../libreward/encoder/torch.cmake)
endif()
if(TARGET libtorch)
  add_executable(example_policy_gradient policy_gradient.cpp)
  target_compile_features(example_policy_gradient PRIVATE cxx_std_20)
  target_link_libraries(example_policy_gradient PRIVATE libreward::reward libtorch)
endif()
