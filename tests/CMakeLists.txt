find_package(GTest REQUIRED)

# One test program per stage, from tests/cpp/<stage>/*.cpp.
foreach(stage ${LIBREWARD_STAGES})
  file(GLOB sources CONFIGURE_DEPENDS cpp/${stage}/*.cpp)
  if(sources)
    add_executable(test_${stage} ${sources})
    target_compile_options(test_${stage} PRIVATE -O1)
    target_link_libraries(test_${stage} PRIVATE reward_${stage} GTest::gtest_main GTest::gmock)
  endif()
endforeach()

# The stages behind plain C functions, so that Python can set each beside its reference or peer.
file(GLOB probes CONFIGURE_DEPENDS probe/*.cpp)
foreach(source ${probes})
  get_filename_component(stage ${source} NAME_WE)
  add_library(probe_${stage} MODULE ${source})
  set_target_properties(probe_${stage} PROPERTIES CXX_VISIBILITY_PRESET default)
  target_link_libraries(probe_${stage} PRIVATE reward_${stage})
endforeach()
target_link_libraries(test_encoder PRIVATE reward_engines)
add_dependencies(probe_encoder reward_torch)
# Tiles are cut by the embedding stage.
target_link_libraries(probe_encoder PRIVATE reward_embedding)
add_subdirectory(bench)
add_subdirectory(fuzz)
add_subdirectory(stress)
